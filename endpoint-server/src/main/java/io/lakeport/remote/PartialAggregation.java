package io.lakeport.remote;

import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Splits an aggregate in two. The source groups by the identical values of every column that the local keys and
 * filters read, and counts and sums in wide types. Those groups are merged locally. So collations, overflow and the
 * division of an average never depend on the source.
 */
record PartialAggregation(Aggregate aggregate, Fragment rows) {

    Optional<RelNode> plan() {
        String count = rows.dialect().count().orElse(null);
        if (count == null) {
            return Optional.empty();
        }
        TwoPhaseAggregate phases = TwoPhaseAggregate.of(
                        aggregate, call -> total(call, count).isPresent())
                .orElse(null);
        if (phases == null) {
            return Optional.empty();
        }
        List<Term> totals = phases.partials().stream()
                .map(call -> total(call, count).orElseThrow())
                .toList();
        return sourceColumns(ImmutableBitSet.of(phases.keys()))
                .flatMap(columns -> grouping(columns, count))
                .map(clauses -> phases.finishedInPlace(rows.over(rows.query().endedBy(clauses, totals))));
    }

    private Optional<Term> total(AggregateCall call, String count) {
        // It must not fail for a row that a local filter goes on to remove.
        Optional<Term> argument = call.getArgList().stream()
                .findFirst()
                .flatMap(column -> rows.hasExactRows() ? rows.columns().get(column) : rows.safe(column));
        return switch (AggregateOperator.of(call).kind()) {
            case COUNT_ROWS -> Optional.of(counting(count + "(*)"));
            case COUNT -> argument.map(term -> counting(count + "(" + term.sql() + ")"));
            // A sum of floats depends on the order of its terms.
            case SUM -> argument.filter(term -> term.type().isExactNumber()).flatMap(this::summing);
            case MIN -> argument.flatMap(term -> extreme("min", term, call));
            case MAX -> argument.flatMap(term -> extreme("max", term, call));
            default -> Optional.empty();
        };
    }

    private static Term counting(String sql) {
        return new Term("a count", sql, TsqlType.BIGINT, true);
    }

    private Optional<Term> summing(Term term) {
        TsqlType type = term.type();
        TsqlType wider = type.isInteger() && !type.is(TypeKind.BIGINT)
                ? TsqlType.BIGINT
                : TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale());
        return rows.dialect().sum(term, wider).map(sql -> new Term("the sum of " + term.label(), sql, wider, true));
    }

    private Optional<Term> extreme(String function, Term term, AggregateCall call) {
        TsqlType type = term.type();
        return (type.isExactNumber() || type.isTemporal())
                        && type.equals(PlanTypes.tsql(call.getType()))
                        && rows.dialect().compares(type)
                ? Optional.of(new Term(term.label(), function + "(" + term.sql() + ")", type, true))
                : Optional.empty();
    }

    /** The source's columns that the local steps read, unless a step could tell two equal rows apart. */
    private Optional<ImmutableBitSet> sourceColumns(ImmutableBitSet atTop) {
        ImmutableBitSet read = atTop;
        for (int i = rows.steps().size() - 1; i >= 0; i--) {
            RelNode step = rows.steps().get(i);
            List<RexNode> computed = step instanceof Project project
                    ? read.asList().stream().map(project.getProjects()::get).toList()
                    : List.of(((Filter) step).getCondition());
            if (!computed.stream().allMatch(PartialAggregation::isRepeatable)) {
                return Optional.empty();
            }
            ImmutableBitSet used = RelOptUtil.InputFinder.bits(computed, null);
            read = step instanceof Project ? used : used.union(read);
        }
        return Optional.of(read);
    }

    private Optional<String> grouping(ImmutableBitSet columns, String count) {
        if (columns.isEmpty()) {
            // Like any other group, the only one must not exist without rows.
            return Optional.of(" HAVING " + count + "(*) > 0");
        }
        List<String> keys = columns.asList().stream()
                .map(rows.query().columns()::get)
                .filter(Term::faithful)
                .flatMap(term -> rows.dialect().groupKey(term).stream())
                .toList();
        return keys.size() == columns.cardinality()
                ? Optional.of(" GROUP BY " + String.join(", ", keys))
                : Optional.empty();
    }

    /** Whether equal rows give equal values. */
    static boolean isRepeatable(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return true;
        }
        boolean hasQuery = PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery;
        return !hasQuery
                && call.getOperator().isDeterministic()
                && call.getOperands().stream().allMatch(PartialAggregation::isRepeatable);
    }
}
