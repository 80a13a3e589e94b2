package io.lakeport.execution.duckdb;

import io.lakeport.config.Limits;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.TrailingSpaces;
import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.execution.duckdb.driver.ShortNumbers;
import io.lakeport.execution.duckdb.scan.DeltaScanSql;
import io.lakeport.execution.duckdb.scan.LocalCopy;
import io.lakeport.execution.duckdb.scan.ScanFunctions;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs plans on an embedded DuckDB. Its callers need a large stack, on which DuckDB plans by recursion. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final int LONG_SQL = 20_000;

    /** A string is read as bytes, and then decoded. */
    private static final int COPIES_TO_READ = 3;

    private final DuckDatabase database;
    private final Cache cache;
    private final JavaFunctions javaFunctions = new JavaFunctions();
    private final Scans scans;
    private final MergedCopies copies;
    private final Admission admission;
    private final Retries retries = new Retries();
    private final ScratchStore scratch;
    private final ExecutorService workers = WorkerThreads.named("engine");

    /**
     * @param readable the only folders that a query can read
     * @param workFolder an empty one for merged copies, and for what does not fit in memory
     */
    public Engine(List<Path> readable, Path workFolder, Limits limits, Cache cache) throws SQLException {
        this.cache = cache;
        copies = new MergedCopies(this, cache, workFolder);
        admission = new Admission(
                Runtime.getRuntime().availableProcessors(),
                Duration.ofSeconds(2),
                limits.requests().queueLength());
        scratch = new ScratchStore(this, new ScratchQuota(limits.space().scratchPerLogin()));
        ScanFunctions scanFunctions = new ScanFunctions();
        RemoteFeeds feeds = new RemoteFeeds();
        scans = new Scans(
                new DeltaScanSql(scanFunctions, workFolder), copies, new TrailingSpaces(cache, this::run), feeds);
        database = new DuckDatabase(readable, workFolder, limits.space(), connection -> {
            scanFunctions.register(connection);
            javaFunctions.register(connection);
            ShortNumbers.register(connection);
            feeds.register(connection);
        });
        database.onRebuild(cache::clear);
    }

    /** Replaces the folders that a query can read. */
    public void allowReading(List<Path> folders) {
        database.allowReading(folders);
    }

    /** False while DuckDB is rebuilt after a fatal error. */
    public boolean isReady() {
        return database.isReady();
    }

    public long run(RelNode plan, Cancellation cancellation, Consumer<RowChunk> sink) {
        return run(plan, Job.of(cancellation), sink);
    }

    /** Fetches, emits, admits and runs. It passes the rows on as they are computed, and returns their number. */
    public long run(RelNode plan, Job job, Consumer<RowChunk> sink) {
        AtomicBoolean hasRows = new AtomicBoolean();
        return retries.run(
                job.cancellation(),
                hasRows::get,
                () -> runOnce(plan, job, chunk -> {
                    hasRows.set(true);
                    sink.accept(chunk);
                }));
    }

    private long runOnce(RelNode plan, Job job, Consumer<RowChunk> sink) {
        Cancellation cancellation = job.cancellation();
        cancellation.throwIfCancelled();
        try (StatementResources resources = new StatementResources()) {
            String sql = emitter(plan, resources, cancellation).result();
            LOG.trace("{}", sql);
            try (Admission.Turn turn = admit(job, resources);
                    StatementConnection connection = start(sql, resources, cancellation)) {
                long rows = stream(connection.result(), PlanTypes.columns(plan.getRowType()), cancellation, chunk -> {
                    turn.giveWay();
                    sink.accept(chunk);
                });
                connection.noteEnd();
                return rows;
            } catch (SQLException e) {
                throw failure(e, resources, cancellation);
            }
        }
    }

    /** What the plan would read. No file is opened. */
    public Map<Leaf, Reading> survey(RelNode plan) {
        return scans.survey(plan);
    }

    /** Writes the rows of some of a snapshot's files, and of copies that stand for others, to a new copy. */
    void export(
            Snapshot table, List<DataFile> files, List<LocalCopy> copied, LocalCopy target, Cancellation cancellation) {
        try (StatementResources resources = new StatementResources()) {
            resources.obey(cancellation);
            String query = scans.files().select(table, files, copied, target.columns(), OptionalInt.empty(), resources);
            String sql = "COPY (" + query + ") TO "
                    + DuckLiterals.quote(target.path().toString()) + " (FORMAT parquet, ROW_GROUP_SIZE 400000)";
            Admission.Turn turn = admission.enter(Job.of(cancellation), table.estimatedRowCount());
            try (turn;
                    StatementConnection connection = connect(cancellation);
                    var statement = connection.prepare(resources, sql)) {
                statement.execute();
            } catch (SQLException e) {
                throw failure(e, resources, cancellation);
            }
        }
    }

    /** Notes the statement's scans, and waits for its turn. */
    Admission.Turn admit(Job job, StatementResources resources) {
        resources.readings().values().stream()
                .map(Reading::scan)
                .filter(Objects::nonNull)
                .forEach(job.stats()::note);
        job.stats().noteFetched(resources.demand().fetched());
        Admission.Turn turn = admission.enter(job, resources.scannedRows());
        if (resources.readings().keySet().stream().anyMatch(leaf -> leaf.source() instanceof RowSource.Remote)) {
            // Nobody else is to wait for a slow source.
            turn.giveWay();
        }
        return turn;
    }

    /** What to throw for an error of DuckDB's, once what it may have broken is being mended. */
    RuntimeException failure(SQLException error, StatementResources resources, Cancellation cancellation) {
        RuntimeException translated = EngineErrors.translate(error, resources);
        if (EngineErrors.tellsOfInvalidation(error)
                || !(translated instanceof SqlException || cancellation.isCancelled())) {
            database.rebuildIfInvalid();
        } else if (translated instanceof SqlException lost && lost.is(ServerError.SCRATCH_LOST)) {
            // A partial result may have been stored just as the old database ended.
            cache.clear();
        }
        cancellation.throwIfCancelled();
        return translated;
    }

    DuckDatabase database() {
        return database;
    }

    Retries retries() {
        return retries;
    }

    Admission admission() {
        return admission;
    }

    /** The value of an expression that reads no column. */
    public Value evaluate(Expr expression, Cancellation cancellation) {
        return expression.value().orElseGet(() -> {
            List<Value> result = new ArrayList<>();
            run(
                    Plans.project(new Plans().oneRow(), List.of(expression)),
                    cancellation,
                    chunk -> result.add(
                            new Value(expression.type(), chunk.columns().get(0).valueAt(0))));
            return result.get(0);
        });
    }

    /** For work in the background: returns once no large scan has run for a while, or else after the patience. */
    public void awaitQuiet(Duration quiet, Duration patience, Cancellation cancellation) {
        long end = System.nanoTime() + patience.toNanos();
        while (!admission.isQuietFor(quiet) && end - System.nanoTime() > 0) {
            cancellation.sleep(quiet.dividedBy(4));
        }
        cancellation.throwIfCancelled();
    }

    public ScratchStore scratch() {
        return scratch;
    }

    /** Fetches the plan's files, and gives its SQL for use inside another statement. */
    String query(RelNode plan, StatementResources resources, Cancellation cancellation) {
        return emitter(plan, resources, cancellation).embedded();
    }

    private PlanEmitter emitter(RelNode plan, StatementResources resources, Cancellation cancellation) {
        RelNode tuned = scans.tune(plan, resources);
        return new PlanEmitter(tuned, resources, javaFunctions, scans.fetch(tuned, resources, cancellation));
    }

    StatementConnection connect(Cancellation cancellation) throws SQLException {
        return new StatementConnection(database.connections(cancellation), cancellation, workers);
    }

    /** DuckDB cannot be interrupted while it plans. So it plans long SQL aside, where a cancel need not wait for it. */
    private StatementConnection start(String sql, StatementResources resources, Cancellation cancellation)
            throws SQLException {
        StatementConnection connection = connect(cancellation);
        if (sql.length() < LONG_SQL) {
            return connection.start(sql, resources);
        }
        CompletableFuture<StatementConnection> started = new CompletableFuture<>();
        workers.execute(() -> {
            try {
                if (!started.complete(connection.start(sql, resources))) {
                    connection.close();
                }
            } catch (SQLException | RuntimeException | Error e) {
                started.completeExceptionally(e);
            }
        });
        Cancellation.Registration registration =
                cancellation.onCancel(() -> started.completeExceptionally(new SQLException("cancelled")));
        try (registration) {
            return started.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw e;
        }
    }

    private static long stream(
            DuckDBChunkedResult result, List<TsqlType> types, Cancellation cancellation, Consumer<RowChunk> sink)
            throws SQLException {
        long rows = 0;
        while (result.nextChunk()) {
            cancellation.throwIfCancelled();
            DuckDBDataChunkReader chunk = result.chunk();
            List<ColumnVector> columns = new ArrayList<>();
            for (TsqlType type : types) {
                columns.add(new DuckVector(type, chunk.vector(columns.size())));
            }
            RowChunk next = new RowChunk((int) chunk.rowCount(), columns);
            MemoryContext.current().needWorkspace(COPIES_TO_READ * next.longestRow());
            sink.accept(next);
            rows += chunk.rowCount();
        }
        DriverInternals.checkError(result);
        cancellation.throwIfCancelled();
        return rows;
    }

    @Override
    public void close() throws SQLException {
        scans.spaces().close();
        copies.close();
        workers.shutdown();
        database.close();
    }
}
