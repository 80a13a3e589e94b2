package io.lakeport.bind.scratch;

import io.lakeport.bind.query.QueryBinder;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scope.Windows;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.Call.Ordered;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Modification.Action;
import io.lakeport.tsql.syntax.tree.Modification.Match;
import io.lakeport.tsql.syntax.tree.Modification.MergeClause;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;

/** Binds {@code MERGE}: an outer join of the target and the source, in which each row takes the first clause that fits. */
final class MergeBinder {
    private final ScratchChanges changes;
    private final BindContext context;
    private final Modification.Merge statement;
    private final ChangeTarget target;
    private final List<MergeClause> clauses;

    MergeBinder(ScratchChanges changes, Modification.Merge statement, ChangeTarget target) {
        this.changes = changes;
        this.statement = statement;
        this.target = target;
        context = changes.context();
        clauses = statement.clauses();
    }

    RowChange bind() {
        context.follow(statement.hints());
        QueryBinder.Tables stored = changes.tables(statement, target);
        QueryBinder.Tables source = new QueryBinder(context).tables(statement.with(), List.of(statement.source()));
        JoinRelType type = has(Match.NOT_MATCHED_BY_SOURCE)
                ? has(Match.NOT_MATCHED_BY_TARGET) ? JoinRelType.FULL : JoinRelType.LEFT
                : has(Match.NOT_MATCHED_BY_TARGET) ? JoinRelType.RIGHT : JoinRelType.INNER;
        Scope ofSource = source.scope()
                .over(source.scope().ranges().stream()
                        .map(range -> range.joined(Plans.width(stored.plan()), type.generatesNullsOnRight()))
                        .toList());
        Scope ofTarget = source.scope().over(stored.scope().ranges());
        Scope both = source.scope()
                .over(Stream.concat(ofTarget.ranges().stream(), ofSource.ranges().stream())
                        .toList());
        Function<MergeClause, Scope> scopes = clause -> switch (clause.match()) {
            case MATCHED -> both;
            case NOT_MATCHED_BY_TARGET -> ofSource;
            case NOT_MATCHED_BY_SOURCE -> ofTarget;
        };

        // A source row's number shows that it is there, and keeps the order in which new rows get their identity.
        Windows numbering = new Windows(context::nextId);
        numbering.number(AggregateKind.ROW_NUMBER, List.of());
        RelNode rows = Plans.join(
                stored.plan(),
                numbering.build(source.plan(), UnaryOperator.identity()),
                context.expressions(both).bind(statement.on()),
                type);
        Expr number = last(rows);
        Expr id = context.expressions(ofTarget).bind(target.column(ScratchTable.ROW_ID));

        rows = Plans.extend(
                rows,
                List.of(Logic.firstMatch(
                        clauses.stream()
                                .map(clause -> fits(clause, id, number, scopes.apply(clause)))
                                .toList(),
                        IntStream.range(0, clauses.size())
                                .mapToObj(Expr::integer)
                                .toList(),
                        Expr.constant(TsqlType.INT, null))));
        Expr taken = last(rows);
        Expr action = byClause(
                taken,
                clauses.stream().map(clause -> RowChange.code(clause.action())).toList());
        rows = changes.limited(
                oncePerTargetRow(Plans.filter(rows, Logic.not(Logic.isNull(taken))), id, action, number),
                statement.top());

        Windows newRows = new Windows(context::nextId, List.of(action));
        Expr place = newRows.number(AggregateKind.ROW_NUMBER, List.of(new Ordered(number, false)));
        rows = sorted(newRows.build(rows, UnaryOperator.identity()), number, id);
        ChangeBuilder builder = changes.builder(new QueryBinder.Tables(rows, both), target);
        List<Expr> old = builder.old().subList(1, builder.old().size());
        List<List<Expr>> values = clauses.stream()
                .map(clause -> values(clause, scopes.apply(clause), old, newRows.rewrite(place)))
                .toList();
        return builder.build(
                clauses.stream().map(MergeClause::action).collect(Collectors.toSet()),
                action,
                IntStream.range(0, old.size())
                        .mapToObj(i -> byClause(
                                taken, values.stream().map(row -> row.get(i)).toList()))
                        .toList(),
                changes.identityInsert(),
                statement.output());
    }

    private boolean has(Match match) {
        return clauses.stream().anyMatch(clause -> clause.match() == match);
    }

    /** A clause's own condition is evaluated only for the rows of its kind. */
    private Expr fits(MergeClause clause, Expr id, Expr number, Scope scope) {
        Expr matches = switch (clause.match()) {
            case MATCHED -> Logic.not(Logic.or(List.of(Logic.isNull(id), Logic.isNull(number))));
            case NOT_MATCHED_BY_TARGET -> Logic.isNull(id);
            case NOT_MATCHED_BY_SOURCE -> Logic.isNull(number);
        };
        Condition condition = clause.condition();
        return condition == null
                ? matches
                : Logic.choose(matches, context.expressions(scope).bind(condition), Expr.FALSE);
    }

    /** A row can be deleted for several source rows, but not updated. */
    private RelNode oncePerTargetRow(RelNode rows, Expr id, Expr action, Expr number) {
        if (!has(Match.MATCHED)) {
            return rows;
        }
        Windows windows = new Windows(context::nextId, List.of(id));
        Expr place = windows.number(
                AggregateKind.ROW_NUMBER, List.of(new Ordered(action, false), new Ordered(number, false)));
        RelNode numbered = windows.build(rows, UnaryOperator.identity());
        return Plans.filter(
                numbered,
                Logic.firstMatch(
                        List.of(
                                Expr.sql(TsqlType.BIT, "{0} IS NULL OR {1} = 1", id, windows.rewrite(place)),
                                Expr.sql(TsqlType.BIT, "{0} = {1}", action, RowChange.code(Action.DELETE))),
                        List.of(Expr.TRUE, Expr.FALSE),
                        Expr.failure(TsqlType.BIT, ScratchError.MERGED_TWICE.with())));
    }

    /** What the clause stores in each column, in the column's type. */
    private List<Expr> values(MergeClause clause, Scope scope, List<Expr> old, Expr place) {
        List<Expr> values = new ArrayList<>(old);
        if (clause.action() == Action.UPDATE) {
            changes.bind(changes.updated(clause.columns(), target), clause.values(), scope)
                    .forEach(values::set);
        } else if (clause.action() == Action.INSERT) {
            List<Integer> positions =
                    clause.values().isEmpty() ? List.of() : changes.positions(target.storedNames(clause.columns()));
            ScratchChanges.checkCount(clause.values().size(), positions, clause.columns(), true);
            values = changes.completed(changes.bind(positions, clause.values(), scope), () -> changes.identity(place));
        }
        return new ScratchRows(context).fitted(changes.table(), values);
    }

    private static Expr byClause(Expr taken, List<Expr> values) {
        int last = values.size() - 1;
        return Logic.firstMatch(
                IntStream.range(0, last)
                        .mapToObj(i -> Expr.sql(TsqlType.BIT, "{0} = " + i, taken))
                        .toList(),
                values.subList(0, last),
                values.get(last));
    }

    private static RelNode sorted(RelNode rows, Expr... columns) {
        List<RelFieldCollation> order = Stream.of(columns)
                .map(column -> new RelFieldCollation(((RexInputRef) column.node()).getIndex()))
                .toList();
        return Plans.sort(rows, order, 0, OptionalLong.empty());
    }

    private static Expr last(RelNode rows) {
        return Plans.columns(rows).get(Plans.width(rows) - 1);
    }
}
