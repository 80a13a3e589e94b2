package io.lakeport.execution.partial;

import static java.util.Objects.requireNonNull;

import io.lakeport.catalog.activity.RollupInfo;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.Sources;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's rollups. It learns from the aggregates that had to scan, and builds in the background. */
public final class Rollups implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Rollups.class);

    /** A rollup is built in this many steps, and queries go first between them. */
    private static final int STEPS = 6;

    /** The parts of a new rollup stay apart while they have fewer rows than this, so that a delete costs only one. */
    private static final long ROWS_KEPT_APART = 20_000;

    private static final Duration QUIET = Duration.ofMillis(300);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Engine engine;
    private final Cache cache;
    private final RollupFolder folder;
    private final Denormalization denormalization;
    private final Future<?> restoring;
    private final Set<Key> pending = ConcurrentHashMap.newKeySet();
    private final Cancellation stop = new Cancellation();
    private final ScheduledThreadPoolExecutor builder = new ScheduledThreadPoolExecutor(
            1, WorkerThreads.factory("rollups"), new ThreadPoolExecutor.DiscardPolicy());

    /** Under this key the cache has a table's {@link Workload}, and a {@link Built} for each of its rollups. */
    record Key(TableKey table, String settings) {
        static Key of(Leaf table, String settings) {
            return new Key(TableKey.of((RowSource.Delta) table.source()), settings);
        }
    }

    /**
     * The rows themselves are {@link StoredPartials}. The sizes are those at the time of building.
     *
     * @param mayDenormalize false while a {@link DenormalizedRollup} is due, and for good once one could not be made
     */
    record Built(
            Rollup rollup,
            Leaf table,
            String settings,
            long rows,
            long bytes,
            LongAdder uses,
            AtomicBoolean mayDenormalize,
            long memory,
            Sources sources)
            implements Cache.Item {}

    public Rollups(Engine engine, Cache cache, RollupFolder folder) {
        this.engine = engine;
        this.cache = cache;
        this.folder = folder;
        denormalization = new Denormalization(this, engine.scratch(), stop);
        builder.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        restoring = builder.submit(() -> {
            folder.restore(this, engine.scratch());
            cache.all(Built.class).forEach(built -> denormalization.now(built, built.table()));
        });
    }

    /** @param computes false to use only what is there, and leave the rest to the plan */
    public RollupAnswers forStatement(Job job, String settings, boolean computes) {
        return new RollupAnswers(this, cache, job, settings, computes);
    }

    public List<RollupInfo> list() {
        return cache.all(Built.class).stream().map(RollupDescription::of).toList();
    }

    public boolean isBuilding() {
        return !pending.isEmpty() || !restoring.isDone();
    }

    Optional<StoredPartials> open(Rollup rollup, Leaf table, Job job, String settings) {
        Aggregate definition = rollup.over(table);
        return DrivingTable.of(definition.getInput())
                .filter(driving -> driving.leaf().equals(table))
                .flatMap(driving -> StoredPartials.open(
                        engine,
                        cache,
                        job,
                        settings,
                        TwoPhaseAggregate.of(definition).orElseThrow(),
                        driving));
    }

    void learn(Key key, StarQuery query, long scannedRows) {
        Workload workload = cache.get(key, Workload.class).orElseGet(() -> {
            Workload first = new Workload(query.facts().leaf());
            cache.put(key, first);
            return first;
        });
        if (workload.add(query, scannedRows) && !stop.isCancelled() && pending.add(key)) {
            builder.execute(() -> {
                try {
                    buildAll(key, workload);
                } finally {
                    pending.remove(key);
                }
            });
        }
    }

    private void buildAll(Key key, Workload workload) {
        int scans = 0;
        try {
            giveWay();
            Leaf table = workload.moveToLatest(folder.lakehouses()::latest).orElse(null);
            if (table == null) {
                return;
            }
            RollupAdvisor advisor = new RollupAdvisor(table, this::count);
            List<Rollup> advised = advisor.advise(workload.asked());
            scans = advisor.scans() + advised.size();
            for (Rollup wanted : advised) {
                try {
                    build(key, wanted, table, advisor.mostRows());
                } catch (SqlException e) {
                    LOG.debug(
                            "A rollup of {} was not built: error {}",
                            workload.snapshot().tableName(),
                            e.number());
                }
            }
            try (Cache.Loan loan = cache.borrow(key)) {
                loan.items(Built.class).forEach(built -> denormalization.now(built, table));
            }
        } catch (SqlException | LakehouseException stopped) {
            LOG.debug("No rollups of {} were built", workload.snapshot().tableName());
        } finally {
            workload.noteBuilt(scans);
        }
    }

    /** A rollup that includes the wanted one is brought up to date in its place. */
    private void build(Key key, Rollup wanted, Leaf table, long mostRows) {
        Snapshot snapshot = ((RowSource.Delta) table.source()).snapshot();
        Rollup rollup;
        try (Cache.Loan loan = cache.borrow(key)) {
            rollup = loan.items(Built.class).stream()
                    .map(Built::rollup)
                    .filter(built -> built.replaces(wanted))
                    .findAny()
                    .orElse(wanted);
        }
        try (StoredPartials stored =
                open(rollup, table, Job.of(stop), key.settings()).orElse(null)) {
            if (stored != null) {
                publish(rollup, table, key.settings(), stored, fill(stored, snapshot.files(), mostRows));
            }
        }
    }

    /** Lets statements find a rollup, in place of those that it includes. */
    void publish(Rollup rollup, Leaf table, String settings, StoredPartials stored, List<StoredPartials.Part> parts) {
        if (parts.isEmpty()) {
            return;
        }
        try (Cache.Loan loan = cache.borrow(Key.of(table, settings))) {
            Predicate<Cache.Item> isIncluded = item -> item instanceof Built old && rollup.replaces(old.rollup());
            LongAdder uses = new LongAdder();
            loan.items(Built.class).stream()
                    .filter(isIncluded)
                    .forEach(old -> uses.add(old.uses().sum()));
            long bytes = parts.stream().mapToLong(StoredPartials.Part::memory).sum();
            loan.add(
                    new Built(
                            rollup,
                            table,
                            settings,
                            rows(parts),
                            bytes,
                            uses,
                            new AtomicBoolean(true),
                            stored.keyMemory(),
                            stored.definition()),
                    isIncluded);
        }
    }

    /** After a commit, the rest of the report's page goes first. */
    @SuppressWarnings("FutureReturnValueIgnored") // After a failure the rollup keeps its joins.
    void denormalizeSoon(Built built, Leaf table) {
        if (built.mayDenormalize().getAndSet(false)) {
            builder.schedule(() -> built.mayDenormalize().set(denormalization.now(built, table)), 2, TimeUnit.SECONDS);
        }
    }

    /** Parts for all the files, or none if they turn out too large. */
    private List<StoredPartials.Part> fill(StoredPartials stored, List<DataFile> files, long mostRows) {
        Cover<StoredPartials.Part> cover = stored.cover(files);
        List<StoredPartials.Part> parts = new ArrayList<>(cover.pieces());
        int step = Math.max(1, (files.size() + STEPS - 1) / STEPS);
        for (int start = 0; start < cover.rest().size(); start += step) {
            giveWay();
            int end = Math.min(cover.rest().size(), start + step);
            boolean merges =
                    rows(parts) > Math.min(ROWS_KEPT_APART, mostRows) || parts.size() >= StoredPartials.MOST_PARTS;
            StoredPartials.Part part = stored.store(cover.rest().subList(start, end), merges ? parts : List.of());
            if (part.rows() > mostRows || isTooLarge(part)) {
                stored.loan().drop(item -> true);
                return List.of();
            } else if (merges) {
                parts.clear();
            }
            parts.add(part);
        }
        return parts;
    }

    boolean isTooLarge(StoredPartials.Part part) {
        return part.memory() > cache.memoryBudget() / StoredPartials.MOST_PARTS;
    }

    static long rows(List<StoredPartials.Part> parts) {
        return parts.stream().mapToLong(StoredPartials.Part::rows).sum();
    }

    private long count(RelNode plan) {
        giveWay();
        long[] number = {0};
        engine.run(
                plan,
                stop,
                chunk ->
                        number[0] = (Long) requireNonNull(chunk.columns().get(0).valueAt(0)));
        return number[0];
    }

    private void giveWay() {
        engine.awaitQuiet(QUIET, PATIENCE, stop);
    }

    @Override
    public void close() {
        stop.cancel();
        WorkerThreads.stop(builder, "building of rollups");
        List<Built> all = cache.all(Built.class).stream()
                .filter(built -> SavedRollup.canHold(built.rollup()))
                .toList();
        if (!all.isEmpty() && cache.diskBudget() > 0) {
            folder.save(this, all, engine.scratch());
        }
    }
}
