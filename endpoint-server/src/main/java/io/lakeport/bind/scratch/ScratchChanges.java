package io.lakeport.bind.scratch;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.query.QueryBinder;
import io.lakeport.bind.query.RowLimit;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scope.Windows;
import io.lakeport.bind.table.TableBinder;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Action;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code INSERT}, {@code UPDATE} and {@code DELETE} on a scratch table.
 *
 * @param rowLimit that of {@code SET ROWCOUNT}, or 0
 * @param identityInsert whether the statement is to give the identity column's values
 */
public record ScratchChanges(BindContext context, ScratchTable table, long rowLimit, boolean identityInsert) {
    private static final Expression NULL = new Expression.Literal(new Value(TsqlType.NULL, null));

    /**
     * Rows to insert.
     *
     * @param plan null for one row, whose values read no column
     * @param values by the position of the table's column that each goes into
     */
    public record NewRows(@Nullable RelNode plan, Map<Integer, Expr> values) {
        public static NewRows of(Relation rows, List<Integer> positions) {
            return new NewRows(rows.plan(), byPosition(positions, Plans.columns(rows.plan())));
        }
    }

    public ScratchChanges(BindContext context, ScratchTable table) {
        this(context, table, 0, false);
    }

    public ScratchChanges under(long limit, boolean givesIdentity) {
        return new ScratchChanges(context, table, limit, givesIdentity);
    }

    /** The positions of the columns that an {@code INSERT} gives values for. */
    public List<Integer> positions(List<String> listed) {
        List<Integer> positions = new ArrayList<>();
        for (int i = 0; listed.isEmpty() && i < table.columns().size(); i++) {
            if (definition(i).identity() == null && definition(i).computed() == null) {
                positions.add(i);
            }
        }
        listed.forEach(name -> positions.add(assignable(name, positions)));
        if (positions.contains(table.identity()) != identityInsert) {
            throw (identityInsert ? ScratchError.IDENTITY_NEEDED : ScratchError.IDENTITY_INSERT).with(table.name());
        }
        return positions;
    }

    public NewRows rows(Modification.Insert statement, @Nullable Function<Plans, Relation> executed) {
        Query query = statement.query();
        if (query == null && executed == null) {
            return new NewRows(null, Map.of());
        }
        List<Integer> positions = positions(statement.columns());
        boolean isValues = query != null && query.body() instanceof QueryBody.Values;
        if (query != null
                && query.body() instanceof QueryBody.Values values
                && values.rows().size() == 1
                && query.with().isEmpty()
                && query.hints().equals(Query.Hints.NONE)
                && statement.top() == null) {
            checkCount(values.rows().get(0).size(), positions, statement.columns(), true);
            return new NewRows(null, bind(positions, values.rows().get(0), context.root()));
        }
        Relation rows = executed != null
                ? executed.apply(context.plans())
                : new QueryBinder(context).stored(withDefaults(requireNonNull(query), positions));
        checkCount(rows.columns().size(), positions, query == null ? List.of() : statement.columns(), isValues);
        RelNode plan = limited(rows.plan(), statement.top());
        return Plans.constants(plan)
                .map(row -> new NewRows(
                        null,
                        byPosition(positions, row.stream().map(Expr::constant).toList())))
                .orElseGet(() -> new NewRows(plan, byPosition(positions, Plans.columns(plan))));
    }

    /** The rows of another statement's {@code OUTPUT}. */
    public NewRows rows(Relation output, List<String> listed) {
        List<Integer> positions = positions(listed);
        checkCount(output.columns().size(), positions, listed, false);
        return NewRows.of(output, positions);
    }

    /** The one row as it is to be stored, if that is known without the engine and breaks no rule but perhaps a key. */
    public Optional<List<Value>> knownRow(NewRows rows) {
        return rows.plan() != null || identityInsert
                ? Optional.empty()
                : new ScratchRows(context)
                        .known(
                                table,
                                completed(
                                        rows.values(),
                                        () -> Expr.constant(
                                                TsqlType.BIGINT, table.counter().next())));
    }

    public RowChange insert(NewRows rows, List<Modification.Output> output) {
        Windows windows = new Windows(context::nextId);
        List<Expr> values =
                completed(rows.values(), () -> identity(windows.number(AggregateKind.ROW_NUMBER, List.of())));
        RelNode numbered = windows.build(
                Objects.requireNonNullElseGet(rows.plan(), context.plans()::oneRow), UnaryOperator.identity());
        values.replaceAll(windows::rewrite);
        return new ChangeBuilder(context, table, numbered)
                .build(
                        Set.of(Action.INSERT),
                        RowChange.code(Action.INSERT),
                        values,
                        rows.values().containsKey(table.identity()),
                        output);
    }

    public RowChange update(Modification.Update statement, ChangeTarget target) {
        QueryBinder.Tables found = matching(statement, target, statement.where(), statement.top());
        List<Integer> positions = updated(
                statement.assignments().stream().map(set -> set.column().last()).toList(), target);
        for (Modification.SetColumn assignment : statement.assignments()) {
            if (assignment.findAll(Expression.Call.class, node -> !(node instanceof Query)).stream()
                    .anyMatch(call -> call.over() == null && context.needsRows(call))) {
                throw ScratchError.AGGREGATE_IN_UPDATE.with();
            }
        }
        List<Expression> values = statement.assignments().stream()
                .map(Modification.SetColumn::value)
                .toList();
        return changing(
                builder(found, target), Action.UPDATE, bind(positions, values, found.scope()), statement.output());
    }

    /** @param computed for each row its id, and then the values of the statement's columns, but for {@code DEFAULT} */
    public RowChange update(
            Modification.Update statement, ChangeTarget target, List<List<Value>> computed, List<TsqlType> types) {
        int width = table.columns().size();
        RelNode stored = table.scan(context.plans(), true).plan();
        List<Expr> old = Plans.columns(stored);
        Collections.rotate(old, 1);
        Expr isSame = new Comparisons(context.casts())
                .compare(Comparator.EQUAL, old.get(0), Expr.column(width + 1, TsqlType.BIGINT, false));
        RelNode joined = Plans.join(stored, context.plans().rows(computed, types), isSame, JoinRelType.INNER);
        Iterator<Expr> next = Plans.columns(joined).listIterator(width + 2);
        List<Integer> positions = updated(
                statement.assignments().stream().map(set -> set.column().last()).toList(), target);
        Map<Integer, Expr> values = new HashMap<>();
        for (int i = 0; i < positions.size(); i++) {
            boolean isDefault = statement.assignments().get(i).value() instanceof Expression.Default;
            values.put(
                    positions.get(i),
                    isDefault
                            ? defaultOf(positions.get(i))
                            : computed.isEmpty() ? old.get(positions.get(i) + 1) : next.next());
        }
        return changing(
                new ChangeBuilder(context, table, joined, old, List.of()), Action.UPDATE, values, statement.output());
    }

    public RowChange delete(Modification.Delete statement, ChangeTarget target) {
        QueryBinder.Tables found = matching(statement, target, statement.where(), statement.top());
        return changing(builder(found, target), Action.DELETE, Map.of(), statement.output());
    }

    public RowChange merge(Modification.Merge statement, ChangeTarget target) {
        return new MergeBinder(this, statement, target).bind();
    }

    /** A query in which the target has the ids of its rows. */
    public Relation select(Query query, ChangeTarget target) {
        context.changeRowsOf(target.stored());
        return new QueryBinder(context).stored(query);
    }

    private RowChange changing(
            ChangeBuilder builder, Action action, Map<Integer, Expr> assigned, List<Modification.Output> output) {
        List<Expr> values =
                new ArrayList<>(builder.old().subList(1, builder.old().size()));
        assigned.forEach(values::set);
        return builder.build(Set.of(action), RowChange.code(action), values, false, output);
    }

    /** The rows that an {@code UPDATE} or {@code DELETE} finds. Of several for one row of the target, any one counts. */
    private QueryBinder.Tables matching(
            Node statement, ChangeTarget target, @Nullable Condition where, QueryBody.@Nullable Top top) {
        QueryBinder.Tables tables = tables(statement, target);
        Scope scope = tables.scope();
        RelNode rows = where == null
                ? tables.plan()
                : Plans.filter(tables.plan(), context.expressions(scope).bind(where));
        if (scope.ranges().size() > 1) {
            Expr id = context.expressions(scope).bind(target.column(ScratchTable.ROW_ID));
            Windows windows = new Windows(context::nextId, List.of(id));
            Expr place = windows.number(AggregateKind.ROW_NUMBER, List.of());
            rows = Plans.filter(
                    windows.build(rows, UnaryOperator.identity()),
                    Expr.sql(TsqlType.BIT, "{0} = 1 AND {1} IS NOT NULL", windows.rewrite(place), id));
        }
        return new QueryBinder.Tables(limited(rows, top), scope);
    }

    QueryBinder.Tables tables(Node statement, ChangeTarget target) {
        new TableBinder(context, context.root()).prefetch(statement);
        context.changeRowsOf(target.stored());
        return new QueryBinder(context).tables(target.exposing(table), target.from());
    }

    ChangeBuilder builder(QueryBinder.Tables found, ChangeTarget target) {
        List<Expr> old = Stream.concat(
                        Stream.of(ScratchTable.ROW_ID), table.columns().stream().map(Column::name))
                .map(name -> context.expressions(found.scope()).bind(target.column(name)))
                .toList();
        List<Range> others = found.scope().ranges().stream()
                .filter(range -> !range.name().last().equals(target.alias()))
                .toList();
        return new ChangeBuilder(context, table, found.plan(), old, others);
    }

    /** The rows that {@code TOP} and {@code SET ROWCOUNT} let through. */
    RelNode limited(RelNode rows, QueryBody.@Nullable Top top) {
        RelNode limited = rows;
        if (top != null) {
            RowLimit.Slice slice = new RowLimit(context, context.root())
                    .top(rows, List.of(), top, Query.of(new QueryBody.Values(List.of())));
            limited = Plans.sort(slice.rows(), List.of(), 0, slice.count());
        }
        return rowLimit == 0 ? limited : Plans.sort(limited, List.of(), 0, OptionalLong.of(rowLimit));
    }

    /** The positions of the columns that a {@code SET} names. */
    List<Integer> updated(List<String> names, ChangeTarget target) {
        List<Integer> positions = new ArrayList<>();
        for (String name : names) {
            positions.add(assignable(target.storedName(name), positions));
            if (positions.contains(table.identity())) {
                throw ScratchError.IDENTITY_UPDATE.with(name);
            }
        }
        return positions;
    }

    Map<Integer, Expr> bind(List<Integer> positions, List<Expression> values, Scope scope) {
        Map<Integer, Expr> bound = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            Expression value = values.get(i);
            bound.put(
                    positions.get(i),
                    value instanceof Expression.Default
                            ? defaultOf(positions.get(i))
                            : context.expressions(scope).bind(value));
        }
        return bound;
    }

    /** A value for each column of a new row. */
    List<Expr> completed(Map<Integer, Expr> given, Supplier<Expr> identity) {
        List<Expr> values = new ArrayList<>();
        for (int i = 0; i < table.columns().size(); i++) {
            Expr value = given.get(i);
            values.add(value != null ? value : definition(i).identity() != null ? identity.get() : defaultOf(i));
        }
        return values;
    }

    /** The identity of the new row with this number, from 1. */
    Expr identity(Expr number) {
        return Expr.sql(
                TsqlType.BIGINT,
                "{0} + ({1} - 1) * {2}",
                Expr.constant(TsqlType.BIGINT, table.counter().next()),
                number,
                Expr.constant(TsqlType.BIGINT, table.counter().increment()));
    }

    static void checkCount(int count, List<Integer> positions, List<String> listed, boolean isValues) {
        boolean tooFew = count < positions.size();
        if (count == positions.size()) {
            return;
        } else if (listed.isEmpty()) {
            throw ScratchError.VALUE_COUNT.with();
        } else if (isValues) {
            throw (tooFew ? ScratchError.TOO_FEW_VALUES : ScratchError.TOO_MANY_VALUES).with();
        }
        throw (tooFew ? ScratchError.TOO_FEW_SELECTED : ScratchError.TOO_MANY_SELECTED).with();
    }

    private int assignable(String name, List<Integer> earlier) {
        int position = table.position(name);
        if (earlier.contains(position)) {
            throw ScratchError.COLUMN_LISTED_TWICE.with(name);
        } else if (definition(position).computed() != null) {
            throw ScratchError.COMPUTED_COLUMN.with(name);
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
                        .mapToObj(i -> row.get(i) instanceof Expression.Default
                                ? writtenDefault(positions.get(i))
                                : row.get(i))
                        .toList())
                .toList();
        return new Query(query.with(), new QueryBody.Values(rows), List.of(), null, null, null, query.hints());
    }

    private Expr defaultOf(int position) {
        return context.expressions(context.root()).bind(writtenDefault(position));
    }

    private Expression writtenDefault(int position) {
        return table.definition().defaultOf(definition(position).name()).orElse(NULL);
    }

    private TableDefinition.Column definition(int position) {
        return table.definition().columns().get(position);
    }

    private static Map<Integer, Expr> byPosition(List<Integer> positions, List<Expr> values) {
        return IntStream.range(0, positions.size()).boxed().collect(Collectors.toMap(positions::get, values::get));
    }
}
