package io.lakeport.remote;

import static java.util.Objects.requireNonNull;

import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Windowed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The steps that need all their rows, for a source that has just those rows and computes the step to its end. */
record WholeSteps(Fragment rows, ComputingDialect dialect) {
    static Optional<WholeSteps> over(Fragment rows) {
        return rows.dialect() instanceof ComputingDialect dialect && rows.hasExactRows()
                ? Optional.of(new WholeSteps(rows, dialect))
                : Optional.empty();
    }

    /** A key must not fail: a source may move a later condition on it down beside a security predicate. */
    Optional<Fragment> aggregate(Aggregate aggregate, String alias) {
        List<Term> keys = aggregate.getGroupSet().asList().stream()
                .flatMap(key -> rows.safe(key).stream())
                .toList();
        List<Term> list = new ArrayList<>(keys);
        aggregate.getAggCallList().forEach(call -> total(call).ifPresent(list::add));
        if (aggregate.getGroupType() != Aggregate.Group.SIMPLE
                || list.isEmpty()
                || list.size() < Plans.width(aggregate)) {
            return Optional.empty();
        }
        String grouping =
                keys.isEmpty() ? "" : keys.stream().map(Term::sql).collect(Collectors.joining(", ", " GROUP BY ", ""));
        return Optional.of(Fragment.of(
                rows.cluster(), rows.query().endedBy(grouping, List.of()).derived(list, alias), rows.products()));
    }

    /** Every column needs a term, as no local step can stay below the window. */
    Optional<Fragment> window(Windowed windowed, Terms terms, String alias) {
        List<Term> list = IntStream.range(0, rows.columns().size())
                .mapToObj(rows::safe)
                .flatMap(Optional::stream)
                .collect(Collectors.toCollection(ArrayList::new));
        windowed.calls()
                .forEach(call -> terms.call((RexCall) call, dialect, 0)
                        .filter(term -> !term.mayFail())
                        .ifPresent(list::add));
        return list.size() < Plans.width(windowed)
                ? Optional.empty()
                : Optional.of(Fragment.of(rows.cluster(), rows.query().derived(list, alias), rows.products()));
    }

    /** The source picks the first rows. They are sorted again here, as rows keep no order on their way. */
    Optional<RelNode> top(Sort sort) {
        List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
        List<String> order = keys.stream()
                .flatMap(key -> rows.safe(key.getFieldIndex()).stream()
                        .map(term -> term.sql() + (key.getDirection().isDescending() ? " DESC" : "")))
                .toList();
        long count = Math.min(count(sort.fetch), Integer.MAX_VALUE) + Math.min(count(sort.offset), Integer.MAX_VALUE);
        if (sort.fetch == null || order.size() < keys.size() || count >= Integer.MAX_VALUE) {
            return Optional.empty();
        }
        String clauses = (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order)) + " LIMIT " + count;
        return Optional.of(sort.copy(
                sort.getTraitSet(), List.of(rows.over(rows.query().endedBy(clauses, List.of())))));
    }

    private Optional<Term> total(AggregateCall call) {
        List<Term> arguments = call.getArgList().stream()
                .flatMap(column -> rows.columns().get(column).stream())
                .toList();
        String label = arguments.isEmpty() ? "a count" : arguments.get(0).label();
        return arguments.size() < call.getArgList().size()
                ? Optional.empty()
                : dialect.total(call, arguments).map(sql -> new Term(label, sql, PlanTypes.tsql(call.getType()), true));
    }

    private static long count(@Nullable RexNode rows) {
        return rows instanceof RexLiteral literal ? requireNonNull(literal.getValueAs(Long.class)) : 0;
    }
}
