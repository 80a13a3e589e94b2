package io.lakeport.execution;

import io.lakeport.cache.Cache;
import io.lakeport.cache.PlanKey;
import io.lakeport.cache.Sources;
import io.lakeport.engine.Effort;
import io.lakeport.engine.Engine;
import io.lakeport.engine.Job;
import io.lakeport.engine.ScratchStore;
import io.lakeport.error.LinkError;
import io.lakeport.error.SqlException;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.rewrite.FilterPushDown;
import io.lakeport.result.BoxedVector;
import io.lakeport.result.ColumnVector;
import io.lakeport.result.RowChunk;
import io.lakeport.spark.Spark;
import io.lakeport.spark.SparkStatement;
import io.lakeport.storage.Demand;
import io.lakeport.storage.LakehouseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Answers a plan with the least work: from a stored result, from the log, on Spark, from partial results, or by a scan. */
public final class Queries {
    /** A plan takes about this many times the memory of its key. */
    private static final int PLAN_SIZE = 8;

    private final Engine engine;
    private final Cache cache;
    private final Optional<Spark> spark;

    private record StoredPlan(RelNode plan, long memory, Sources sources) implements Cache.Item {}

    public Queries(Engine engine, Cache cache, Optional<Spark> spark) {
        this.spark = spark;
        this.engine = engine;
        this.cache = cache;
    }

    /** Only the rewriting is spared. Each statement is bound anew, as that is where rights are checked. */
    public RelNode optimized(RelNode bound, Reuse reuse, Effort effort) {
        if (!FilterPushDown.isWorthwhile(bound)) {
            return bound;
        }
        PlanKey key = reuse.key(bound).orElse(null);
        Optional<StoredPlan> stored = key == null ? Optional.empty() : cache.get(key, StoredPlan.class);
        if (stored.isPresent()) {
            effort.note(Effort.Saving.PLAN);
            return stored.get().plan();
        }
        RelNode plan = FilterPushDown.rewrite(bound);
        if (key != null) {
            cache.put(key, new StoredPlan(plan, key.memory() * PLAN_SIZE, key.sources()));
        }
        return plan;
    }

    /** Passes the plan's rows on as they come, and returns their number. */
    public long run(RelNode plan, Reuse reuse, Job job, Consumer<RowChunk> sink) {
        job.cancellation().throwIfCancelled();
        Optional<RowChunk> constants = constantRow(plan);
        if (constants.isPresent()) {
            sink.accept(constants.get());
            return 1;
        }
        PlanKey key = reuse.mustScan() ? null : reuse.key(plan).orElse(null);
        if (key == null) {
            return compute(plan, reuse, job, sink);
        }
        Optional<StoredResult> stored = cache.get(key, StoredResult.class);
        if (stored.isPresent()) {
            job.effort().note(Effort.Saving.RESULT);
            return stored.get().replay(sink);
        }
        StoredResult.Recorder recorder = new StoredResult.Recorder(key, cache);
        long rows = compute(plan, reuse, job, sink.andThen(recorder));
        recorder.result().ifPresent(result -> {
            cache.put(key, result);
            job.effort().note(Effort.Saving.RESULT_STORED);
        });
        return rows;
    }

    /** Changes a scratch table by a plan's rows, and returns their number. */
    public long write(ScratchStore.Write write, @Nullable RelNode check, Reuse reuse, Job job) {
        ToLongFunction<RelNode> change = rows -> engine.scratch().write(write.withRows(rows), check, job);
        return runOnSpark(write.rows(), reuse, job, change, () -> true)
                .orElseGet(() -> change.applyAsLong(write.rows()));
    }

    /** The steps that {@link #run} would take now, a line each. It reads no data. */
    public List<String> explain(RelNode plan, Reuse reuse, Job job, boolean showsCounts) {
        List<String> lines = new ArrayList<>();
        if (!reuse.mustScan()
                && reuse.key(plan)
                        .flatMap(key -> cache.get(key, StoredResult.class))
                        .isPresent()) {
            lines.add("Stored result, in place of:");
        }
        RelNode answered = withLogAnswers(plan, reuse, job);
        // That a scan is large enough for Spark tells how many rows the conditions have left.
        Optional<SparkStatement> sent =
                showsCounts || reuse.place() == Place.SPARK ? onSpark(answered, reuse, job) : Optional.empty();
        if (sent.isPresent()) {
            Map<Leaf, Engine.Reading> readings = new HashMap<>(sent.get().readings());
            readings.putAll(engine.survey(sent.get().plan(), job.cancellation()));
            lines.addAll(new Explanation(readings, showsCounts).lines(sent.get().plan()));
            return lines;
        }
        try (PartialResults partials = new PartialResults(engine, cache, job, reuse.settings(), false)) {
            RelNode shortened = shortened(answered);
            // That there are partial results tells how many rows the conditions have left.
            RelNode rewritten = showsCounts ? withPartials(shortened, reuse, partials) : shortened;
            lines.addAll(new Explanation(engine.survey(rewritten, job.cancellation()), showsCounts).lines(rewritten));
        }
        return lines;
    }

    private long compute(RelNode plan, Reuse reuse, Job job, Consumer<RowChunk> sink) {
        RelNode answered = withLogAnswers(plan, reuse, job);
        AtomicBoolean hasPassedRows = new AtomicBoolean();
        Consumer<RowChunk> noting = chunk -> {
            hasPassedRows.set(true);
            sink.accept(chunk);
        };
        return runOnSpark(answered, reuse, job, sent -> engine.run(sent, job, noting), () -> !hasPassedRows.get())
                .orElseGet(() -> computeLocally(answered, reuse, job, sink));
    }

    /** Empty if the plan is to run locally: nothing of it is sent, or Spark has failed a statement without a hint. */
    private OptionalLong runOnSpark(
            RelNode plan, Reuse reuse, Job job, ToLongFunction<RelNode> run, BooleanSupplier canStartAgain) {
        SparkStatement sent = onSpark(plan, reuse, job).orElse(null);
        try {
            return sent == null ? OptionalLong.empty() : OptionalLong.of(run.applyAsLong(sent.plan()));
        } catch (SqlException e) {
            job.cancellation().throwIfCancelled();
            if (sent == null || !sent.hasFailed() || reuse.place() == Place.SPARK || !canStartAgain.getAsBoolean()) {
                throw e;
            }
            return OptionalLong.empty();
        }
    }

    private Optional<SparkStatement> onSpark(RelNode plan, Reuse reuse, Job job) {
        if (reuse.place() == Place.SPARK && spark.isEmpty()) {
            throw LinkError.NO_SPARK.with();
        }
        return spark.filter(cluster -> reuse.place() != Place.LOCAL)
                .flatMap(cluster -> cluster.plan(plan, reuse.place() == Place.SPARK, engine, job));
    }

    private long computeLocally(RelNode plan, Reuse reuse, Job job, Consumer<RowChunk> sink) {
        try (PartialResults partials = new PartialResults(engine, cache, job, reuse.settings(), true)) {
            RelNode rewritten = shortened(plan);
            try {
                rewritten = withPartials(rewritten, reuse, partials);
            } catch (SqlException e) {
                // The whole plan may never ask for the rows that a part has failed on. If it does, it fails too.
                job.cancellation().throwIfCancelled();
                if (e.getCause() instanceof LakehouseException cause && cause.isOutage()) {
                    throw e;
                }
            }
            try {
                return engine.run(SharedAggregates.apply(rewritten, reuse), job, sink);
            } catch (SqlException e) {
                if (!Batches.areNeededAfter(e) || !reuse.isRepeatable()) {
                    throw e;
                }
            }
            try (Batches batches = new Batches(engine, job)) {
                return batches.run(rewritten, sink);
            }
        }
    }

    private RelNode withLogAnswers(RelNode plan, Reuse reuse, Job job) {
        if (reuse.mustScan() || !reuse.isRepeatable()) {
            return plan;
        }
        return Aggregates.replace(plan, aggregate -> {
            Optional<RelNode> answer = LogAnswers.answer(
                    aggregate, engine.skipping(job.cancellation()), new Demand(job.cancellation()::isCancelled));
            answer.ifPresent(found -> job.effort().note(Effort.Saving.LOG));
            return answer;
        });
    }

    private static RelNode shortened(RelNode plan) {
        return Aggregates.replace(Aggregates.replace(FirstRows.apply(plan), NarrowSums::apply), DaysFirst::apply);
    }

    private RelNode withPartials(RelNode plan, Reuse reuse, PartialResults partials) {
        return reuse.mustScan() || !reuse.isRepeatable() || cache.memoryBudget() == 0
                ? plan
                : Aggregates.replace(plan, partials::apply);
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
