package io.lakeport.execution.partial;

import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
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
 * @param slicers the part of the grain that its conditions need
 */
record StarQuery(TwoPhaseAggregate phases, DrivingTable facts, List<Measure> measures, Grain grain, Grain slicers) {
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
        return new StarQuery(
                phases,
                facts,
                phases.inParts().stream()
                        .map(call -> measure(call, facts).orElseThrow())
                        .toList(),
                GrainAnalysis.of(facts, ImmutableBitSet.of(phases.keys())),
                GrainAnalysis.of(facts, ImmutableBitSet.of()));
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
