package io.lakeport.bind.scratch;

import io.lakeport.bind.query.QueryBinder;
import io.lakeport.bind.query.RowLimit;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scope.Windows;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Binds {@code INSERT}, {@code UPDATE} and {@code DELETE} on a scratch table, as the rows that they store or remove. */
public record ScratchChanges(BindContext context, ScratchTable table) {
    private static final Expression NULL = new Expression.Literal(new Value(TsqlType.NULL, null));

    /** The positions of the columns that an {@code INSERT} gives values for. */
    public List<Integer> positions(List<String> listed) {
        if (listed.isEmpty()) {
            return IntStream.range(0, table.columns().size())
                    .filter(i -> definition(i)
                            .filter(column -> column.identity() != null || column.computed() != null)
                            .isEmpty())
                    .boxed()
                    .toList();
        }
        List<Integer> positions = new ArrayList<>();
        listed.forEach(
                name -> positions.add(assignable(name, positions, ScratchError.IDENTITY_INSERT.with(table.name()))));
        return positions;
    }

    public RelNode insert(Modification.Insert statement, @Nullable Function<Plans, Relation> executed) {
        Query query = statement.query();
        if (query == null && executed == null) {
            return insert(new Relation(context.plans().oneRow(), List.of()), List.of());
        }
        List<Integer> positions = positions(statement.columns());
        Relation rows = executed != null
                ? executed.apply(context.plans())
                : new QueryBinder(context).stored(withDefaults(Objects.requireNonNull(query), positions));
        if (rows.columns().size() != positions.size()) {
            throw mismatch(statement, rows.columns().size() < positions.size());
        }
        QueryBody.Top top = statement.top();
        if (top != null) {
            Scope scope = context.root();
            RowLimit.Slice slice = new RowLimit(context, scope)
                    .top(rows.plan(), List.of(), top, Query.of(new QueryBody.Values(List.of())));
            OptionalLong count = slice.count();
            rows = new Relation(Plans.sort(slice.rows(), List.of(), 0, count), rows.columns());
        }
        return insert(rows, positions);
    }

    /** @param positions for each column of the rows, the table's column that it goes into */
    public RelNode insert(Relation rows, List<Integer> positions) {
        Windows windows = new Windows(context::nextId);
        List<Expr> values = new ArrayList<>();
        for (int i = 0; i < table.columns().size(); i++) {
            TableDefinition.Identity identity =
                    definition(i).map(TableDefinition.Column::identity).orElse(null);
            if (identity != null) {
                Expr number = windows.number(AggregateKind.ROW_NUMBER, List.of());
                values.add(Expr.sql(
                        TsqlType.BIGINT,
                        "{0} + ({1} - 1) * {2}",
                        whole(table.nextIdentity()),
                        number,
                        whole(identity.increment())));
            } else {
                values.add(
                        positions.contains(i)
                                ? rows.column(positions.indexOf(i))
                                : context.expressions(context.root()).bind(defaultOf(i)));
            }
        }
        RelNode numbered = windows.build(rows.plan(), UnaryOperator.identity());
        values.replaceAll(windows::rewrite);
        return new ScratchRows(context).stored(table, numbered, List.of(), values);
    }

    /** Each row's id, then all its values. */
    public RelNode update(Modification.Update statement, ChangeTarget target) {
        List<Expression> values = new ArrayList<>(table.columns().stream()
                .map(column -> target.column(column.name()))
                .toList());
        List<Integer> assigned = new ArrayList<>();
        for (Modification.SetColumn assignment : statement.assignments()) {
            String name = target.storedName(assignment.column().last());
            if (assignment.findAll(Expression.Call.class, node -> !(node instanceof Query)).stream()
                    .anyMatch(call -> call.over() == null && context.needsRows(call))) {
                throw ScratchError.AGGREGATE_IN_UPDATE.with();
            }
            int position = assignable(name, assigned, ScratchError.IDENTITY_UPDATE.with(name));
            assigned.add(position);
            values.set(
                    position,
                    assignment.value() instanceof Expression.Default ? defaultOf(position) : assignment.value());
        }
        Relation rows =
                matching(statement.with(), statement.top(), values, statement.from(), statement.where(), target);
        List<Expr> columns = Plans.columns(rows.plan());
        return new ScratchRows(context)
                .stored(table, rows.plan(), columns.subList(0, 1), columns.subList(1, columns.size()));
    }

    /** The rows' ids. */
    public RelNode delete(Modification.Delete statement, ChangeTarget target) {
        return matching(statement.with(), statement.top(), List.of(), statement.from(), statement.where(), target)
                .plan();
    }

    private Relation matching(
            List<Query.CommonTable> with,
            QueryBody.@Nullable Top top,
            List<Expression> values,
            List<TableSource> from,
            @Nullable Condition where,
            ChangeTarget target) {
        List<SelectItem> items =
                new ArrayList<>(List.of(new SelectItem.Single(target.column(ScratchTable.ROW_ID), null)));
        values.forEach(value -> items.add(new SelectItem.Single(value, null)));
        List<TableSource> sources = new ArrayList<>(from);
        context.changeRowsOf(target.stored());
        if (!target.isInFrom()) {
            sources.add(0, target.written());
        }
        QueryBody select = QueryBody.Select.plain(top, items, sources, where);
        return new QueryBinder(context)
                .stored(new Query(target.exposing(table, with), select, List.of(), null, null, null, Query.Hints.NONE));
    }

    private int assignable(String name, List<Integer> earlier, SqlException isIdentity) {
        int position = ScratchRows.position(table, name);
        if (earlier.contains(position)) {
            throw ScratchError.COLUMN_LISTED_TWICE.with(name);
        } else if (definition(position).map(TableDefinition.Column::computed).isPresent()) {
            throw ScratchError.COMPUTED_COLUMN.with(name);
        } else if (definition(position).map(TableDefinition.Column::identity).isPresent()) {
            throw isIdentity;
        }
        return position;
    }

    private Query withDefaults(Query query, List<Integer> positions) {
        if (!(query.body() instanceof QueryBody.Values values)
                || values.rows().get(0).size() != positions.size()) {
            return query;
        }
        List<List<Expression>> rows = values.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i ->
                                row.get(i) instanceof Expression.Default ? defaultOf(positions.get(i)) : row.get(i))
                        .toList())
                .toList();
        return new Query(query.with(), new QueryBody.Values(rows), List.of(), null, null, null, query.hints());
    }

    private static SqlException mismatch(Modification.Insert statement, boolean tooFew) {
        Query query = statement.query();
        if (statement.columns().isEmpty() || query == null) {
            return ScratchError.VALUE_COUNT.with();
        } else if (query.body() instanceof QueryBody.Values) {
            return (tooFew ? ScratchError.TOO_FEW_VALUES : ScratchError.TOO_MANY_VALUES).with();
        }
        return (tooFew ? ScratchError.TOO_FEW_SELECTED : ScratchError.TOO_MANY_SELECTED).with();
    }

    private Expression defaultOf(int position) {
        return definition(position).map(TableDefinition.Column::defaultValue).orElse(NULL);
    }

    private Optional<TableDefinition.Column> definition(int position) {
        return ScratchRows.isDefined(table)
                ? Optional.of(table.definition().columns().get(position))
                : Optional.empty();
    }

    private static Expr whole(long number) {
        return Expr.constant(TsqlType.BIGINT, number);
    }
}
