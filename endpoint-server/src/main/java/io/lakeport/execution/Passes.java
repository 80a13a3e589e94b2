package io.lakeport.execution;

import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.PlanKey;
import io.lakeport.execution.cache.Sources;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.partial.PartialResults;
import io.lakeport.execution.partial.RollupAnswers;
import io.lakeport.execution.partial.Rollups;
import io.lakeport.plan.Expr;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.node.ColumnUsage;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.plan.rewrite.FileSelection;
import io.lakeport.plan.rewrite.FilterPushDown;
import io.lakeport.remote.RemotePlanner;
import io.lakeport.remote.spark.Spark;
import io.lakeport.remote.spark.SparkStatement;
import io.lakeport.storage.Demand;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Value;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Union;

/** The passes of the {@link QueryPipeline} for one statement, in the order in which they run. */
record Passes(Engine engine, Cache cache, Optional<Spark> spark, Reuse reuse, Job job) {
    /** A plan takes about this many times the memory of its key. */
    private static final int PLAN_SIZE = 8;

    private record StoredPlan(RelNode plan, long memory, Sources sources) implements Cache.Item {}

    RelNode pushDownFilters(RelNode plan) {
        return SubQueryPlans.inEachQuery(plan, query -> FilterPushDown.isWorthwhile(query) ? pushedDown(query) : query);
    }

    /** Only the rewriting is spared. Each statement is bound anew, as that is where rights are checked. */
    private RelNode pushedDown(RelNode query) {
        Optional<PlanKey> key = reuse.key(query);
        Optional<StoredPlan> stored = key.flatMap(found -> cache.get(found, StoredPlan.class));
        if (stored.isPresent()) {
            job.stats().note(QueryStats.Saving.PLAN);
            return stored.get().plan();
        }
        RelNode plan = SharedFilters.pushDown(query, reuse);
        key.ifPresent(found -> cache.put(found, new StoredPlan(plan, found.memory() * PLAN_SIZE, found.sources())));
        return plan;
    }

    /** Hands each linked source what it can compute. */
    RelNode planLinkedSources(RelNode plan) {
        return ColumnUsage.ofSources(plan).keySet().stream().anyMatch(leaf -> leaf.source() instanceof RowSource.Remote)
                ? SubQueryPlans.inEachQuery(plan, query -> new RemotePlanner(this::evaluate).apply(query))
                : plan;
    }

    boolean hasStoredResult(RelNode plan) {
        return resultKey(plan)
                .flatMap(key -> cache.get(key, StoredResult.class))
                .isPresent();
    }

    /** Gives the sink the stored result, or else what is computed, which is then stored. */
    long replayOrCompute(RelNode plan, Consumer<RowChunk> sink, ToLongFunction<Consumer<RowChunk>> compute) {
        PlanKey key = resultKey(plan).orElse(null);
        if (key == null) {
            return compute.applyAsLong(sink);
        }
        Optional<StoredResult> stored = cache.get(key, StoredResult.class);
        if (stored.isPresent()) {
            job.stats().note(QueryStats.Saving.RESULT);
            return stored.get().replay(sink);
        }
        StoredResult.Recorder recorder = new StoredResult.Recorder(key, cache);
        long rows = compute.applyAsLong(sink.andThen(recorder));
        recorder.result().ifPresent(result -> {
            cache.put(key, result);
            job.stats().note(QueryStats.Saving.RESULT_STORED);
        });
        return rows;
    }

    private Optional<PlanKey> resultKey(RelNode plan) {
        return reuse.mustScan() ? Optional.empty() : reuse.key(plan);
    }

    RelNode chooseFiles(RelNode plan) {
        return FileSelection.apply(plan, this::evaluate, (paths, sink) -> engine.run(paths, job.cancellation(), sink));
    }

    RelNode answerFromLog(RelNode plan) {
        if (!reuse.maySpareScans()) {
            return plan;
        }
        return Aggregates.replace(plan, aggregate -> {
            Optional<RelNode> answer = LogAnswers.answer(aggregate, new Demand(job.cancellation()::isCancelled));
            answer.ifPresent(found -> job.stats().note(QueryStats.Saving.LOG));
            return answer;
        });
    }

    /** @param computes false to use only what is there */
    RollupAnswers rollupAnswers(Rollups rollups, boolean computes) {
        return rollups.forStatement(job, reuse.settings(), computes);
    }

    RelNode useRollups(RelNode plan, RollupAnswers answers) {
        return mayUseStoredAggregates()
                ? Aggregates.replace(plan, aggregate -> answers.apply(aggregate, !streamsBranches(plan)))
                : plan;
    }

    /** Whether one branch of a union can give the client rows before another has run. */
    private static boolean streamsBranches(RelNode node) {
        return node instanceof Union
                || (!(node instanceof Aggregate) && node.getInputs().stream().anyMatch(Passes::streamsBranches));
    }

    /**
     * Has the later passes run the plan over rollups. Those hold rows that the query skips, on which its conditions can
     * fail, so it is the plan without them that decides on any error.
     */
    long runOnRollups(RelNode plan, RollupAnswers answers, Destination destination, ToLongFunction<RelNode> run) {
        try {
            RelNode answered = useRollups(plan, answers);
            if (!answered.equals(plan)) {
                return run.applyAsLong(answered);
            }
        } catch (SqlException e) {
            job.cancellation().throwIfCancelled();
            if (destination.hasRows() || isOutage(e) || e.is(LimitError.QUEUE_FULL)) {
                throw e;
            }
        }
        return run.applyAsLong(plan);
    }

    private boolean mayUseStoredAggregates() {
        return reuse.maySpareScans() && cache.memoryBudget() > 0;
    }

    Optional<SparkStatement> planSpark(RelNode plan) {
        boolean isHinted = reuse.place() == Place.SPARK;
        if (isHinted && spark.isEmpty()) {
            throw LinkError.NO_SPARK.with();
        }
        return spark.filter(cluster -> reuse.place() != Place.LOCAL)
                .flatMap(cluster -> cluster.plan(plan, isHinted, engine::survey, this::evaluate, job.stats()));
    }

    /** Empty if the plan is to run locally: nothing of it is sent, or Spark has failed a statement without a hint. */
    OptionalLong runOnSpark(RelNode plan, Destination destination) {
        SparkStatement sent = planSpark(plan).orElse(null);
        if (sent == null) {
            return OptionalLong.empty();
        }
        try {
            return OptionalLong.of(destination.fill(sent.plan()));
        } catch (SqlException e) {
            job.cancellation().throwIfCancelled();
            if (!sent.hasFailed() || reuse.place() == Place.SPARK || destination.hasRows()) {
                throw e;
            }
            return OptionalLong.empty();
        }
    }

    /** The rewrites that only make DuckDB faster. */
    RelNode rewrite(RelNode plan) {
        return Aggregates.replace(Aggregates.replace(FirstRows.apply(plan), NarrowSums::apply), DaysFirst::apply);
    }

    /** @param computes false to use only those that are there */
    PartialResults partialResults(boolean computes) {
        return new PartialResults(engine, cache, job, reuse.settings(), computes);
    }

    RelNode usePartialResults(RelNode plan, PartialResults partials) {
        try {
            return mayUseStoredAggregates() ? Aggregates.replace(plan, partials::apply) : plan;
        } catch (SqlException e) {
            // The whole plan may never ask for the rows that a part has failed on. If it does, it fails too.
            job.cancellation().throwIfCancelled();
            if (isOutage(e)) {
                throw e;
            }
            return plan;
        }
    }

    /** Has the {@link Engine} run the plan: whole, or in batches if its files do not fit in the file cache. */
    long runLocally(RelNode plan, Destination destination) {
        try {
            return destination.fill(SharedSubplans.apply(plan, reuse));
        } catch (SqlException e) {
            if (destination.hasRows()) {
                throw e;
            }
            Optional<RelNode> spared = UntakenArms.spared(plan, e, engine, job);
            if (spared.isPresent()) {
                return destination.fill(spared.get());
            } else if (!Batches.areNeededAfter(e) || !reuse.isRepeatable()) {
                throw e;
            }
        }
        try (Batches batches = new Batches(engine, job)) {
            return batches.run(plan, destination);
        }
    }

    private Value evaluate(Expr closed) {
        return engine.evaluate(closed, job.cancellation());
    }

    private static boolean isOutage(SqlException failure) {
        return failure.getCause() instanceof LakehouseException cause && cause.isOutage();
    }
}
