package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.Aggregation;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.GroupingSets;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/** Makes values fit to be stored in a scratch table: converted, computed, and checked against its constraints. */
public final class ScratchRows {

    private final BindContext context;
    private final Scope root;

    public ScratchRows(BindContext context) {
        this.context = context;
        root = context.root();
    }

    /** The columns that a definition gives. */
    public List<Column> columns(String table, TableDefinition definition) {
        // These expressions run in whichever statement stores a row, perhaps by the rights of a procedure's owner.
        if (!definition.findAll(Query.class).isEmpty()
                || !definition.findAll(Expression.Variable.class).isEmpty()
                || definition.findAll(Expression.Call.class).stream()
                        .anyMatch(call -> call.name().size() > 1)) {
            throw ScratchError.NOT_SELF_CONTAINED.with();
        }
        List<Column> stored = definition.columns().stream()
                .filter(column -> column.computed() == null)
                .map(this::declared)
                .toList();
        Scope scope = over(
                table,
                new Relation(
                        context.plans()
                                .rows(
                                        List.of(),
                                        stored.stream().map(Column::type).toList()),
                        stored));
        List<Column> columns = new ArrayList<>();
        for (TableDefinition.Column column : definition.columns()) {
            Expression computed = column.computed();
            if (columns.stream().anyMatch(earlier -> earlier.name().equalsIgnoreCase(column.name()))) {
                throw ScratchError.DUPLICATE_COLUMN.with(column.name(), table);
            }
            columns.add(
                    computed == null
                            ? declared(column)
                            : new Column(
                                    column.name(),
                                    context.expressions(scope).bind(computed).type(),
                                    true));
        }
        return columns;
    }

    /** A query that fails if two of the table's rows have the same key; none, if it has no keys. */
    public Optional<RelNode> uniqueness(ScratchTable table) {
        List<RelNode> checks = new ArrayList<>();
        for (TableDefinition.Key key : table.definition().keys()) {
            checks.add(duplicates(
                    table,
                    key.columns(),
                    ScratchError.DUPLICATE_KEY.with(key.primary() ? "PRIMARY KEY" : "UNIQUE KEY", table.name())));
        }
        table.uniqueIndexes()
                .forEach(columns ->
                        checks.add(duplicates(table, columns, ScratchError.DUPLICATE_IN_INDEX.with(table.name()))));
        return checks.isEmpty() ? Optional.empty() : Optional.of(Plans.unionAll(checks));
    }

    static int position(ScratchTable table, String name) {
        List<Column> found = Names.match(name, table.columns(), Column::name);
        if (found.isEmpty()) {
            throw QueryError.UNKNOWN_COLUMN.with(name);
        }
        return table.columns().indexOf(found.get(0));
    }

    /**
     * The rows as they are to be stored.
     *
     * @param values one for each of the table's columns, over the input; those of computed columns are not used
     * @param leading what stands before them in the result
     */
    RelNode stored(ScratchTable table, RelNode input, List<Expr> leading, List<Expr> values) {
        List<Expr> converted = new ArrayList<>(IntStream.range(0, values.size())
                .mapToObj(i -> fitted(table, i, values.get(i)))
                .toList());
        converted.addAll(leading);
        RelNode rows = Plans.project(input, converted);
        Scope scope = over(table.name(), new Relation(rows, table.columns()));
        List<Expr> all = Plans.columns(rows);
        List<Expr> result = new ArrayList<>(all.subList(values.size(), all.size()));
        for (int i = 0; i < values.size(); i++) {
            Column column = table.columns().get(i);
            Expression computed =
                    isDefined(table) ? table.definition().columns().get(i).computed() : null;
            Expr value = computed == null
                    ? all.get(i)
                    : context.expressions(scope).bind(computed).retyped(column.type());
            Expr refusal = Expr.failure(column.type(), ScratchError.NULL_NOT_ALLOWED.with(column.name(), table.name()));
            result.add(column.nullable() ? value : Expr.sql(column.type(), "coalesce({0}, {1})", value, refusal));
        }
        for (Condition check : table.definition().checks()) {
            Expr last = result.get(result.size() - 1);
            Expr refusal = Expr.failure(last.type(), ScratchError.CHECK_FAILED.with(table.name()));
            result.set(
                    result.size() - 1,
                    Logic.choose(Logic.not(context.expressions(scope).bind(check)), refusal, last));
        }
        return Plans.project(rows, result);
    }

    /** A table that {@code SELECT INTO} made has columns, but no definition of them. */
    static boolean isDefined(ScratchTable table) {
        return !table.definition().columns().isEmpty();
    }

    /** Unlike a cast, storing never cuts a value short by more than trailing spaces. */
    private Expr fitted(ScratchTable table, int position, Expr value) {
        Column column = table.columns().get(position);
        TsqlType type = column.type();
        Expr converted = context.casts().implicit(value, type);
        boolean mayBeCut = !type.isMax()
                && ((type.isString() && value.type().isString())
                        || (type.isBytes() && value.type().isBytes()));
        if (!mayBeCut) {
            return converted;
        }
        Expr refusal = Expr.failure(type, ScratchError.TRUNCATED.with(table.name(), column.name()));
        String isCut =
                type.isString() ? "strlen({0}) < strlen(rtrim({1}, ' '))" : "octet_length({0}) < octet_length({1})";
        return Expr.sql(type, "CASE WHEN " + isCut + " THEN {2} ELSE {0} END", converted, value, refusal);
    }

    private RelNode duplicates(ScratchTable table, List<String> columns, SqlException error) {
        Relation rows = table.scan(context.plans(), false);
        List<Expr> keys = columns.stream()
                .map(name -> Keys.equality(rows.column(position(table, name))))
                .toList();
        Aggregation aggregation = new Aggregation(context::nextId, GroupingSets.of(keys));
        Expr count = aggregation.add(TsqlType.BIGINT, AggregateKind.COUNT_ROWS, List.of());
        RelNode groups = aggregation.build(rows.plan());
        RelNode repeated = Plans.filter(groups, Expr.sql(TsqlType.BIT, "{0} > 1", aggregation.rewrite(count)));
        return Plans.project(repeated, List.of(Expr.failure(TsqlType.INT, error)));
    }

    private Column declared(TableDefinition.Column column) {
        var written = Objects.requireNonNull(column.type());
        String collation = column.collation();
        TsqlType type = written.declared()
                .collated(
                        context.expressions(root).collation(collation == null ? "DATABASE_DEFAULT" : collation),
                        Strength.IMPLICIT);
        return new Column(column.name(), type, column.nullable() && column.identity() == null);
    }

    private Scope over(String table, Relation rows) {
        return root.over(List.of(new Range(Name.of(table, 0), rows, 0, false)));
    }
}
