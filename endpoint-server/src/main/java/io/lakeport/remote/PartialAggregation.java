package io.lakeport.remote;

import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Merges;
import io.lakeport.plan.node.Plans;
import io.lakeport.types.TsqlType;
import io.lakeport.types.TypeKind;
import java.util.ArrayList;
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
    private record Split(Term total, String merge) {}

    Optional<RelNode> plan() {
        String count = rows.dialect().count().orElse(null);
        if (count == null) {
            return Optional.empty();
        }
        ImmutableBitSet read = aggregate.getGroupSet();
        List<Term> totals = new ArrayList<>();
        List<AggregateCall> merges = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            Split split = split(call, count).orElse(null);
            if (split != null) {
                int position = rows.columns().size() + totals.size();
                merges.add(Plans.accumulate(split.merge(), PlanTypes.tsql(call.getType()), List.of(position)));
                totals.add(split.total());
            } else if (Merges.ignoresRepeats(call)) {
                merges.add(call);
                read = read.union(ImmutableBitSet.of(call.getArgList()));
            } else {
                return Optional.empty();
            }
        }
        return sourceColumns(read)
                .flatMap(columns -> grouping(columns, count))
                .map(clauses -> aggregate.copy(
                        aggregate.getTraitSet(),
                        rows.over(rows.query().endedBy(clauses, totals)),
                        aggregate.getGroupSet(),
                        aggregate.getGroupSets(),
                        merges));
    }

    private Optional<Split> split(AggregateCall call, String count) {
        String template = call.getAggregation().getName();
        // It must not fail for a row that a local filter goes on to remove.
        Optional<Term> argument = call.getArgList().stream()
                .findFirst()
                .flatMap(column -> rows.hasExactRows() ? rows.columns().get(column) : rows.safe(column));
        return switch (template) {
            case "count(*)" -> Optional.of(counting(count + "(*)"));
            case "count({0})" -> argument.map(term -> counting(count + "(" + term.sql() + ")"));
            // A sum of floats depends on the order of its terms.
            case "sum({0})" ->
                argument.filter(term -> term.type().isExactNumber()).flatMap(this::summing);
            case "min({0})", "max({0})" ->
                argument.filter(term ->
                                (term.type().isExactNumber() || term.type().isTemporal())
                                        && term.type().equals(PlanTypes.tsql(call.getType()))
                                        && rows.dialect().compares(term.type()))
                        .map(term -> new Split(
                                new Term(term.label(), template.replace("{0}", term.sql()), term.type(), true),
                                template));
            default -> Optional.empty();
        };
    }

    private static Split counting(String sql) {
        return new Split(new Term("a count", sql, TsqlType.BIGINT, true), "coalesce(sum({0}), 0)");
    }

    private Optional<Split> summing(Term term) {
        TsqlType type = term.type();
        TsqlType wider = type.isInteger() && !type.is(TypeKind.BIGINT)
                ? TsqlType.BIGINT
                : TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale());
        return rows.dialect()
                .sum(term, wider)
                .map(sql -> new Split(new Term("the sum of " + term.label(), sql, wider, true), "sum({0})"));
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
        boolean hasQuery = PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query
                && Conditions.constantsOf(query).isEmpty();
        return !hasQuery
                && call.getOperator().isDeterministic()
                && call.getOperands().stream().allMatch(PartialAggregation::isRepeatable);
    }
}
