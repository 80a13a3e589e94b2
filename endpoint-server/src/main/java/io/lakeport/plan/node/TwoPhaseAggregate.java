package io.lakeport.plan.node;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An aggregate as two: a partial one that can be run on any part of the rows, and a final one that merges what the
 * parts gave. Whoever computes the parts, be it DuckDB, the log, a cache or a linked source, splits through this class.
 * A call that is not computed in parts must ignore repeats, and the partial phase groups by its arguments too.
 */
public final class TwoPhaseAggregate {
    private final Aggregate whole;
    private final List<Integer> keys;
    private final List<AggregateCall> inParts;

    private TwoPhaseAggregate(Aggregate whole, List<Integer> keys, List<AggregateCall> inParts) {
        this.whole = whole;
        this.keys = keys;
        this.inParts = inParts;
    }

    /** Computes all calls in parts that can be. Empty unless the aggregate's keys are its input's first columns. */
    public static Optional<TwoPhaseAggregate> of(Aggregate whole) {
        boolean keysLead = whole.getGroupSet().equals(ImmutableBitSet.range(whole.getGroupCount()));
        return of(whole, call -> true)
                .filter(phases -> keysLead && !(phases.keys.isEmpty() && phases.inParts.isEmpty()));
    }

    /** @param isWanted picks the calls to compute in parts, among those that can be */
    public static Optional<TwoPhaseAggregate> of(Aggregate whole, Predicate<AggregateCall> isWanted) {
        ImmutableBitSet.Builder keys = whole.getGroupSet().rebuild();
        List<AggregateCall> inParts = new ArrayList<>();
        for (AggregateCall call : whole.getAggCallList()) {
            AggregateFunction function = AggregateOperator.of(call);
            if (function.merge().isPresent() && isWanted.test(call)) {
                inParts.add(call);
            } else if (function.ignoresRepeats()) {
                keys.addAll(call.getArgList());
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new TwoPhaseAggregate(whole, keys.build().asList(), inParts));
    }

    public Aggregate whole() {
        return whole;
    }

    /** The input columns by which the partial phase groups. */
    public List<Integer> keys() {
        return keys;
    }

    /** Those of the aggregate's own calls that are computed in parts. */
    public List<AggregateCall> inParts() {
        return inParts;
    }

    /** The calls of the partial phase. */
    public List<AggregateCall> partials() {
        return inParts.stream().map(TwoPhaseAggregate::widened).toList();
    }

    /** The partial phase, over rows like those of the aggregate's input. It gives the keys, and then the partials. */
    public RelNode partial(RelNode rows) {
        return LogicalAggregate.create(rows, List.of(), ImmutableBitSet.of(keys), null, partials());
    }

    /** Several partial results as one. */
    public RelNode combined(List<RelNode> parts) {
        List<AggregateCall> calls = IntStream.range(0, inParts.size())
                .mapToObj(i -> merging(widened(inParts.get(i)), keys.size() + i))
                .toList();
        return parts.size() == 1
                ? parts.get(0)
                : Plans.aggregate(
                        Plans.unionAll(parts), keys.size(), List.of(ImmutableBitSet.range(keys.size())), calls);
    }

    /** The aggregate's own rows, from partial results. */
    public RelNode finished(List<RelNode> parts) {
        return Plans.aggregate(
                Plans.unionAll(parts),
                whole.getGroupCount(),
                whole.getGroupSets(),
                finalCalls(keys::indexOf, keys.size()));
    }

    /** The aggregate's own rows, from rows that have its input's columns and then the partials. */
    public RelNode finishedInPlace(RelNode rows) {
        return whole.copy(
                whole.getTraitSet(),
                rows,
                whole.getGroupSet(),
                whole.getGroupSets(),
                finalCalls(IntUnaryOperator.identity(), Plans.width(whole.getInput())));
    }

    /** @param position where each of the keys stands in the rows that the final phase reads */
    public List<AggregateCall> finalCalls(IntUnaryOperator position, int firstPartial) {
        List<AggregateCall> calls = new ArrayList<>();
        int next = 0;
        for (AggregateCall call : whole.getAggCallList()) {
            calls.add(
                    next < inParts.size() && inParts.get(next).equals(call)
                            ? merging(call, firstPartial + next++)
                            : call.withArgList(call.getArgList().stream()
                                    .map(position::applyAsInt)
                                    .toList()));
        }
        return calls;
    }

    /** A part's sum may pass the range of the result although the total does not. */
    private static AggregateCall widened(AggregateCall call) {
        AggregateFunction function = AggregateOperator.of(call);
        TsqlType type = PlanTypes.tsql(call.getType());
        if (AggregateOperator.isNarrowSum(call)) {
            type = type.is(TypeKind.INT) ? TsqlType.BIGINT : TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale());
        } else if (type.isInteger() && !function.ignoresRepeats()) {
            type = TsqlType.BIGINT;
        }
        return Plans.accumulate(function, type, call.getArgList());
    }

    private static AggregateCall merging(AggregateCall call, int column) {
        return Plans.accumulate(
                AggregateOperator.of(call).merge().orElseThrow(), PlanTypes.tsql(call.getType()), List.of(column));
    }
}
