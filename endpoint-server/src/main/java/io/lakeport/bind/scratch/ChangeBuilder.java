package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Action;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * Finishes the binding of a statement whose rows have been found.
 *
 * @param old over the input: the id of the target's row, and then its values; NULL where there is none
 * @param others the statement's other tables, which {@code OUTPUT} may read
 */
record ChangeBuilder(BindContext context, ScratchTable table, RelNode input, List<Expr> old, List<Range> others) {
    private static final String ACTION = "$action";

    /** For rows that are all new. */
    ChangeBuilder(BindContext context, ScratchTable table, RelNode input) {
        this(
                context,
                table,
                input,
                Stream.concat(Stream.of(TsqlType.BIGINT), table.types().stream())
                        .map(type -> Expr.constant(type, null))
                        .toList(),
                List.of());
    }

    /** @param values one for each of the table's columns, over the input */
    RowChange build(
            Set<Action> actions,
            Expr action,
            List<Expr> values,
            boolean givesIdentity,
            List<Modification.Output> clauses) {
        int carried = clauses.isEmpty() ? 0 : Plans.width(input);
        List<Expr> leading = new ArrayList<>(Plans.columns(input).subList(0, carried));
        leading.addAll(List.of(action, old.get(0)));
        RelNode rows = actions.equals(Set.of(Action.DELETE))
                ? Plans.project(
                        input, Stream.concat(leading.stream(), values.stream()).toList())
                : new ScratchRows(context).stored(table, input, leading, values);
        List<Expr> result = new ArrayList<>(Plans.columns(rows).subList(carried, Plans.width(rows)));
        List<List<Column>> outputs = new ArrayList<>();
        if (!clauses.isEmpty()) {
            Scope scope = context.root().over(ranges(actions, Plans.width(rows)));
            rows = Plans.extend(rows, pseudoColumns(result));
            clauses.forEach(clause -> outputs.add(output(clause, scope, result)));
            rows = Plans.project(rows, result);
        }
        context.narrow(rows);
        return new RowChange(table, rows, actions, givesIdentity, outputs);
    }

    /** Those of {@code inserted} and {@code deleted}, and then {@code $action}. */
    private List<Expr> pseudoColumns(List<Expr> change) {
        Expr isDelete = is(change.get(0), Action.DELETE);
        List<Expr> columns = new ArrayList<>();
        change.subList(2, change.size())
                .forEach(value -> columns.add(Logic.choose(isDelete, Expr.constant(value.type(), null), value)));
        columns.addAll(old.subList(1, old.size()));
        columns.add(Logic.firstMatch(
                List.of(isDelete, is(change.get(0), Action.UPDATE)),
                List.of(word(Action.DELETE), word(Action.UPDATE)),
                word(Action.INSERT)));
        return columns;
    }

    private List<Range> ranges(Set<Action> actions, int offset) {
        Relation shape = table.scan(context.plans(), false);
        int width = table.columns().size();
        List<Range> ranges = new ArrayList<>(others);
        // A MERGE, which always has another table, has both whatever it does.
        if (!actions.equals(Set.of(Action.DELETE)) || !others.isEmpty()) {
            ranges.add(new Range(Name.of("inserted", 0), shape, offset, actions.contains(Action.DELETE)));
        }
        if (!actions.equals(Set.of(Action.INSERT)) || !others.isEmpty()) {
            ranges.add(new Range(Name.of("deleted", 0), shape, offset + width, actions.contains(Action.INSERT)));
        }
        TsqlType type = word(Action.INSERT).type();
        Relation action =
                new Relation(context.plans().rows(List.of(), List.of(type)), List.of(new Column(ACTION, type, false)));
        ranges.add(new Range(Name.of(ACTION, 0), action, offset + 2 * width, false));
        return ranges;
    }

    /** @param result is given the values */
    private List<Column> output(Modification.Output clause, Scope scope, List<Expr> result) {
        List<Column> columns = new ArrayList<>();
        BiConsumer<String, Expr> adding = (name, value) -> {
            result.add(value);
            columns.add(new Column(name, value.type(), value.nullable()));
        };
        for (SelectItem item : clause.items()) {
            if (item instanceof SelectItem.Single single) {
                String name = single.expression() instanceof Expression.ColumnReference column
                        ? column.name().last()
                        : "";
                adding.accept(
                        Objects.requireNonNullElse(single.alias(), name),
                        context.expressions(scope).bind(single.expression()));
            } else if (item instanceof SelectItem.Star star) {
                Range range = scope.rangesCalled(star.qualifier()).stream()
                        .filter(found -> star.qualifier().size() > 0)
                        .findFirst()
                        .orElseThrow(() -> QueryError.UNKNOWN_PREFIX.with(star.qualifier()));
                for (int i = 0; i < range.columns().size(); i++) {
                    adding.accept(range.columns().get(i).name(), range.read(i));
                }
            }
        }
        return columns;
    }

    private static Expr is(Expr action, Action which) {
        return Expr.sql(TsqlType.BIT, "{0} = {1}", action, RowChange.code(which));
    }

    private Expr word(Action action) {
        return context.expressions(context.root()).collated(Expr.constant(TsqlType.nvarchar(10), action.name()));
    }
}
