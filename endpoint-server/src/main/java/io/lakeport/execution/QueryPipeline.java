package io.lakeport.execution;

import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.execution.partial.PartialResults;
import io.lakeport.execution.partial.RollupAnswers;
import io.lakeport.execution.partial.Rollups;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.remote.spark.Spark;
import io.lakeport.remote.spark.SparkStatement;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.result.RowChunk;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a bound plan to its rows, whether they go to a client, a scratch table or a cursor. This class puts
 * the passes in order, and {@link Passes} says what each does.
 */
public record QueryPipeline(Engine engine, Cache cache, Rollups rollups, Optional<Spark> spark) {
    /** Passes the plan's rows on as they come, and returns their number. */
    public long run(RelNode bound, Reuse reuse, Job job, Consumer<RowChunk> sink) {
        job.cancellation().throwIfCancelled();
        Optional<RowChunk> constants = constantRow(bound);
        if (constants.isPresent()) {
            sink.accept(constants.get());
            return 1;
        }
        Passes passes = new Passes(engine, cache, spark, reuse, job);
        RelNode plan = optimize(bound, passes);
        return passes.replayOrCompute(
                plan, sink, rows -> compute(plan, passes, new Destination.Sink(engine, job, rows)));
    }

    /** For rows that the server holds already, such as a cursor's or a system procedure's. */
    public long run(RelNode plan, Cancellation cancellation, Consumer<RowChunk> sink) {
        return run(plan, Reuse.NOTHING, Job.of(cancellation), sink);
    }

    /**
     * Changes a scratch table by a plan's rows, and returns their number.
     *
     * @param check a query of that table alone, which needs no pass
     */
    public long write(ScratchStore.Write write, @Nullable RelNode check, Reuse reuse, Job job) {
        Passes passes = new Passes(engine, cache, spark, reuse, job);
        return compute(
                optimize(write.rows(), passes), passes, new Destination.Table(engine.scratch(), job, write, check));
    }

    /** The steps that {@link #run} would take now. It reads no data. */
    public PlanStep explain(RelNode bound, Reuse reuse, Job job, boolean showsCounts) {
        Passes passes = new Passes(engine, cache, spark, reuse, job);
        RelNode plan = optimize(bound, passes);
        String note = passes.hasStoredResult(plan) ? "Stored result, in place of:" : "";
        plan = narrow(plan, passes);
        Map<Leaf, Reading> readings = new HashMap<>();
        try (RollupAnswers answers = passes.rollupAnswers(rollups, false);
                PartialResults partials = passes.partialResults(false)) {
            // That a scan is large enough for a rollup, Spark or partial results tells how many rows the conditions
            // have left.
            plan = showsCounts ? passes.useRollups(plan, answers) : plan;
            Optional<SparkStatement> sent =
                    showsCounts || reuse.place() == Place.SPARK ? passes.planSpark(plan) : Optional.empty();
            if (sent.isPresent()) {
                readings.putAll(sent.get().readings());
                plan = sent.get().plan();
            } else {
                plan = passes.rewrite(plan);
                plan = showsCounts ? passes.usePartialResults(plan, partials) : plan;
            }
            readings.putAll(engine.survey(plan));
            return PlanStep.result(note, new Explanation(readings, showsCounts).steps(plan));
        }
    }

    private static RelNode optimize(RelNode bound, Passes passes) {
        return passes.planLinkedSources(passes.pushDownFilters(bound));
    }

    private static RelNode narrow(RelNode plan, Passes passes) {
        return passes.answerFromLog(passes.chooseFiles(plan));
    }

    private long compute(RelNode optimized, Passes passes, Destination destination) {
        RelNode plan = narrow(optimized, passes);
        try (RollupAnswers answers = passes.rollupAnswers(rollups, true)) {
            return passes.runOnRollups(
                    plan, answers, destination, answered -> scan(answered, passes, answers, destination));
        }
    }

    private static long scan(RelNode plan, Passes passes, RollupAnswers answers, Destination destination) {
        OptionalLong fromSpark = passes.runOnSpark(plan, destination);
        if (fromSpark.isPresent()) {
            return fromSpark.getAsLong();
        }
        try (PartialResults partials = passes.partialResults(true)) {
            long rows = passes.runLocally(passes.usePartialResults(passes.rewrite(plan), partials), destination);
            answers.noteScans();
            return rows;
        }
    }

    /** The row of a {@code SELECT} of nothing but constants, which drivers and pools send all the time. */
    private static Optional<RowChunk> constantRow(RelNode plan) {
        return Plans.constants(plan)
                .map(values -> new RowChunk(
                        1,
                        values.stream()
                                .<ColumnVector>map(value -> new BoxedVector(Collections.singletonList(value.content())))
                                .toList()));
    }
}
