package io.lakeport.session.statement;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scratch.RowChange;
import io.lakeport.bind.scratch.ScratchChanges;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Collation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** Runs {@code SELECT INTO} a temporary table. */
record SelectInto(Frame frame, Name target) {
    /** Returns the number of rows. */
    long run(Query query) {
        ScratchTables tables = new ScratchTables(frame);
        tables.checkFree(target);
        return frame.evaluate(execution -> {
            Relation rows = execution.binder().bind(withoutIdentityCalls(query));
            TableDefinition definition = ScratchTables.plain(columnsOf(rows));
            List<Integer> generated = new ArrayList<>();
            generatedIdentities(query)
                    .forEach((name, identity) -> generated.add(makeIdentity(definition, name, identity)));
            if (generated.isEmpty()) {
                inheritIdentity(query, definition);
            }
            List<Column> columns = execution.binder().scratchRows().columns(target.last(), definition, columnsOf(rows));
            ScratchTable table = tables.create(target, columns, definition.settled());
            try {
                RelNode limited = new ResultSender(frame).limited(rows);
                if (table.identity() < 0) {
                    return execution.write(ScratchStore.Write.insert(table.storage(), limited));
                }
                Map<Integer, Expr> values = new HashMap<>();
                Plans.columns(limited).forEach(value -> values.put(values.size(), value));
                generated.forEach(values::remove);
                RowChange change = execution
                        .binder()
                        .changesTo(table)
                        .insert(new ScratchChanges.NewRows(limited, values), List.of());
                return ChangeWriter.write(frame, execution, change, List.of(), false);
            } catch (RuntimeException e) {
                tables.drop(table);
                throw e;
            }
        });
    }

    /** The arguments of {@code IDENTITY()}: a NULL of its type, the seed and the increment. */
    private static Optional<List<Expression>> identityCall(SelectItem item) {
        return item instanceof SelectItem.Single single
                        && single.expression() instanceof Expression.Call call
                        && call.name().toString().equals("IDENTITY")
                ? Optional.of(call.arguments())
                : Optional.empty();
    }

    private static Map<String, TableDefinition.Identity> generatedIdentities(Query query) {
        Map<String, TableDefinition.Identity> identities = new HashMap<>();
        for (SelectItem item :
                query.body() instanceof QueryBody.Select select ? select.items() : List.<SelectItem>of()) {
            identityCall(item)
                    .ifPresent(arguments -> identities.put(
                            ((SelectItem.Single) item).alias(),
                            new TableDefinition.Identity(number(arguments.get(1)), number(arguments.get(2)))));
        }
        return identities;
    }

    private static long number(Expression literal) {
        return ((Number) requireNonNull(((Expression.Literal) literal).value().content())).longValue();
    }

    private static Query withoutIdentityCalls(Query query) {
        if (!(query.body() instanceof QueryBody.Select select)
                || generatedIdentities(query).isEmpty()) {
            return query;
        }
        List<SelectItem> items = select.items().stream()
                .map(item -> identityCall(item)
                        .<SelectItem>map(arguments ->
                                new SelectItem.Single(arguments.get(0), ((SelectItem.Single) item).alias()))
                        .orElse(item))
                .toList();
        QueryBody body = select.withItems(items);
        return query.withBody(body);
    }

    /** An identity column stays one if it is selected once, as it is, from the query's only table. */
    private void inheritIdentity(Query query, TableDefinition definition) {
        if (!(query.body() instanceof QueryBody.Select select
                && query.serialization() == null
                && select.groupBy().isEmpty()
                && select.from().size() == 1
                && select.from().get(0) instanceof TableSource.Table written
                && written.name().isScratch())) {
            return;
        }
        ScratchTable source = new ScratchTables(frame).defined(written.name());
        if (source.identity() < 0) {
            return;
        }
        TableDefinition.Column identity = source.definition().columns().get(source.identity());
        List<String> copies = new ArrayList<>();
        for (SelectItem item : select.items()) {
            if (item instanceof SelectItem.Star) {
                copies.add(identity.name());
            } else if (item instanceof SelectItem.Single single
                    && single.expression() instanceof Expression.ColumnReference column
                    && column.name().last().equalsIgnoreCase(identity.name())) {
                copies.add(
                        Objects.requireNonNullElse(single.alias(), column.name().last()));
            }
        }
        if (copies.size() == 1) {
            makeIdentity(definition, copies.get(0), requireNonNull(identity.identity()));
        }
    }

    /** Returns the column's position. */
    private static int makeIdentity(TableDefinition definition, String name, TableDefinition.Identity identity) {
        int position = definition.columns().stream()
                .map(TableDefinition.Column::name)
                .toList()
                .indexOf(name);
        definition.columns().set(position, new TableDefinition.Column(name, null, null, false, identity, null));
        return position;
    }

    private static List<Column> columnsOf(Relation rows) {
        if (rows.columns().stream().anyMatch(column -> column.name().isEmpty())) {
            throw ScratchError.UNNAMED_COLUMN.with();
        }
        return rows.columns().stream()
                .map(column -> new Column(
                        column.name(),
                        column.type().collated(column.type().collation(), Collation.Strength.IMPLICIT),
                        column.nullable()))
                .toList();
    }
}
