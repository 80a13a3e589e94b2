package io.lakeport.execution.partial;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An aggregate over a large table, and over whatever is joined to that, in the terms of rollups.
 *
 * @param measures one for each call that is computed in parts
 *
 */
record StarQuery(
        TwoPhaseAggregate phases, DrivingTable facts, List<Measure> measures, Grain grain, List<DimensionJoin> joins) {
    static Optional<StarQuery> of(Aggregate aggregate) {
        return DrivingTable.of(aggregate.getInput())
                .filter(facts -> facts.source().snapshot().isWhole()
                        && Cover.rows(facts.source().files()) >= PartialResults.FEWEST_ROWS
                        && PlanKey.of(aggregate, "").isPresent())
                .flatMap(facts -> TwoPhaseAggregate.of(
                                aggregate, call -> measure(call, facts).isPresent())
                        .map(phases -> of(phases, facts)))
                .filter(StarQuery::groupsExactly);
    }

    private static StarQuery of(TwoPhaseAggregate phases, DrivingTable facts) {
        GrainAnalysis analysis = GrainAnalysis.of(facts, ImmutableBitSet.of(phases.keys()));
        return new StarQuery(
                phases,
                facts,
                phases.inParts().stream()
                        .map(call -> measure(call, facts).orElseThrow())
                        .toList(),
                analysis.grain(),
                analysis.joins());
    }

    /** The part of the grain that its conditions need. */
    Grain slicers() {
        return GrainAnalysis.of(facts, ImmutableBitSet.of()).grain();
    }

    boolean skipsFiles() {
        return facts.source().files().size() < facts.source().snapshot().files().size();
    }

    /** The fact table with all its files. */
    Leaf wholeTable() {
        return facts.leaf()
                .withSource(new RowSource.Delta(
                        facts.source().snapshot(), facts.source().stringLength()));
    }

    /** The smallest rollup that answers it. */
    Rollup need() {
        return new Rollup(grain, measures);
    }

    /** The aggregate's rows, from those of a rollup that includes its {@link #need}. */
    RelNode answeredFrom(Rollup rollup, RelNode stored) {
        return phases.finishedInPlace(facts.over(rollup.asFacts(stored, facts.leaf(), measures), measures.size()));
    }

    /** The same from the rows of a {@link DenormalizedRollup}, with only those joins that it cannot stand in for. */
    RelNode answeredWithoutJoins(Rollup rollup, RelNode denormalized) {
        Map<Dimension, ImmutableBitSet> dimensions = rollup.grain().dimensions();
        Map<Dimension, Integer> fromEnd = new HashMap<>();
        int left = Plans.width(denormalized) - rollup.width();
        int added = measures.size() + left;
        for (Map.Entry<Dimension, ImmutableBitSet> dimension : dimensions.entrySet()) {
            fromEnd.put(dimension.getKey(), left);
            left -= 1 + dimension.getValue().cardinality();
        }
        RelNode rows = rollup.asFacts(denormalized, facts.leaf(), measures);
        for (DrivingTable.Step step : Lists.reverse(facts.path())) {
            DimensionJoin join = joins.stream()
                    .filter(found -> found.step().equals(step)
                            && fromEnd.containsKey(found.dimension())
                            && found.canBeLeftOut(facts.path()))
                    .findAny()
                    .orElse(null);
            rows = join == null
                    ? step.over(rows, added)
                    : join.over(
                            rows,
                            added,
                            requireNonNull(fromEnd.get(join.dimension())),
                            requireNonNull(dimensions.get(join.dimension())));
        }
        return phases.finishedInPlace(rows);
    }

    /** A rollup is built over hidden rows too, and an expression that failed on one of those would tell of it. */
    private static Optional<Measure> measure(AggregateCall call, DrivingTable facts) {
        List<RexNode> arguments = call.getArgList().stream()
                .flatMap(column -> GrainAnalysis.overTable(facts.path(), column, facts.leaf()).stream())
                .toList();
        AggregateKind kind = AggregateOperator.of(call).kind();
        boolean counts = kind == AggregateKind.COUNT_ROWS || kind == AggregateKind.COUNT;
        boolean isFiltered = facts.path().stream().anyMatch(step -> step.node() instanceof Barrier);
        return Optional.of(new Measure(kind, counts ? TsqlType.BIGINT : PlanTypes.tsql(call.getType()), arguments))
                .filter(measure -> kind != AggregateKind.FIRST
                        && arguments.size() == call.getArgList().size()
                        && !(isFiltered && measure.isComputed()));
    }

    /** DuckDB puts the floats 0 and -0 in one group, though their text differs. */
    private boolean groupsExactly() {
        return areExact(grain.columns(), PlanTypes.columns(facts.leaf().getRowType()))
                && areExact(grain.foreignKeys(), PlanTypes.columns(facts.leaf().getRowType()))
                && grain.dimensions().entrySet().stream()
                        .allMatch(
                                join -> areExact(join.getValue(), join.getKey().types()));
    }

    private static boolean areExact(ImmutableBitSet columns, List<TsqlType> types) {
        return columns.asList().stream().noneMatch(column -> types.get(column).family() == TypeKind.Family.FLOAT);
    }
}
