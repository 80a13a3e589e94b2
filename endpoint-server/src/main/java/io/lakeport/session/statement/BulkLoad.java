package io.lakeport.session.statement;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.execution.duckdb.ScratchStore.Write;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.api.BulkRows;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Stores the rows that follow an {@code INSERT BULK}. They gather in a table variable, from which an ordinary {@code
 * INSERT} takes them, so that they are converted and checked as any others, and arrive all or not at all.
 */
public record BulkLoad(Frame frame) {
    private static final Name ARRIVED = Name.of("@bulk", 1);
    private static final int VALUES_AT_A_TIME = 100_000;

    public void run(BulkRows arriving) {
        Modification.InsertBulk statement = frame.session().status().bulkLoad;
        frame.session().status().bulkLoad = null;
        if (statement == null) {
            throw ServerError.DATA_IS_READ_ONLY.with("A bulk load", "any table");
        } else if (statement.columns().size() != arriving.types().size()) {
            throw ScratchError.VALUE_COUNT.with();
        }
        ScratchTables tables = new ScratchTables(frame);
        Modification.Insert insert = insert(statement, tables.get(statement.target()));
        // The frame drops its table variables when this ends.
        frame.interpreter().runAll(List.of(), nothing -> {
            gather(arriving, tables);
            return new BatchInterpreter(frame).run(insert);
        });
    }

    private void gather(BulkRows arriving, ScratchTables tables) {
        List<TsqlType> types = arriving.types();
        List<Column> columns = IntStream.range(0, types.size())
                .mapToObj(i -> new Column("c" + i, types.get(i), true))
                .toList();
        String storage = tables.create(ARRIVED, columns).storage();
        while (arriving.rows().hasNext()) {
            List<List<Value>> rows = new ArrayList<>();
            while (arriving.rows().hasNext() && rows.size() * types.size() < VALUES_AT_A_TIME) {
                rows.add(arriving.rows().next());
            }
            Write write = Write.insert(storage, new Plans().rows(rows, types));
            frame.evaluate(execution -> execution.write(write));
        }
    }

    private static Modification.Insert insert(Modification.InsertBulk statement, ScratchTable table) {
        List<SelectItem> items = new ArrayList<>();
        for (String name : statement.columns()) {
            Expression value = new Expression.ColumnReference(Name.of("c" + items.size(), 1));
            items.add(new SelectItem.Single(
                    table.definition().columns().stream()
                            .filter(column ->
                                    !statement.keepNulls() && column.name().equalsIgnoreCase(name))
                            .findFirst()
                            .map(column -> orDefault(value, column, table))
                            .orElse(value),
                    null));
        }
        QueryBody select =
                QueryBody.Select.plain(null, items, List.of(new TableSource.Table(ARRIVED, null, null)), null);
        return new Modification.Insert(
                1, statement.target(), null, statement.columns(), Query.of(select), null, List.of());
    }

    /** Text and bytes keep their full length, so that storing them can tell a value that is too long. */
    private static Expression orDefault(Expression value, TableDefinition.Column column, ScratchTable table) {
        Expression fallback = table.definition().defaultOf(column.name()).orElse(null);
        TypeName type = column.type();
        if (fallback == null || type == null) {
            return value;
        }
        TsqlType declared = type.declared();
        TypeName whole = declared.isString() || declared.isBytes()
                ? new TypeName(declared.isString() ? "nvarchar" : "varbinary", List.of(TsqlType.MAX))
                : type;
        return Expression.call("ISNULL", 1, List.of(new Expression.Cast(value, whole, null, false), fallback));
    }
}
