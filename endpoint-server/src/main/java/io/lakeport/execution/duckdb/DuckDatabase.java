package io.lakeport.execution.duckdb;

import io.lakeport.config.Limits;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.tsql.result.Cancellation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The embedded DuckDB, in its sandbox. After a fatal error it refuses everything, and is then made anew. */
final class DuckDatabase implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDatabase.class);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    private volatile List<Path> readable;
    private List<Path> served;
    private volatile List<String> unlocked = List.of();
    private final Path workFolder;
    private final Limits.Space space;
    private final Functions functions;
    private final List<Runnable> rebuildListeners = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Connections> current;

    interface Functions {
        void register(DuckDBConnection connection) throws SQLException;
    }

    DuckDatabase(List<Path> readable, Path workFolder, Limits.Space space, Functions functions) throws SQLException {
        this.readable = Stream.concat(readable.stream(), Stream.of(workFolder)).toList();
        served = readable;
        this.workFolder = workFolder;
        this.space = space;
        this.functions = functions;
        current = CompletableFuture.completedFuture(open());
    }

    /** During a rebuild it waits. */
    Connections connections(Cancellation cancellation) {
        CompletableFuture<Connections> database = current;
        while (!database.isDone()) {
            cancellation.sleep(Duration.ofMillis(20));
        }
        return database.join();
    }

    boolean isReady() {
        return current.isDone();
    }

    /** The listener runs when all tables are gone, before anything else can use the new database. */
    void onRebuild(Runnable listener) {
        rebuildListeners.add(listener);
    }

    /** Starts a rebuild if one is needed. A message is no proof of that, as it can quote what a user wrote. */
    synchronized void rebuildIfInvalid() {
        Connections old = current.getNow(null);
        if (old == null) {
            return;
        }
        try (Connection probe = old.take();
                Statement statement = probe.createStatement()) {
            statement.execute("SELECT 1");
        } catch (SQLException e) {
            if (EngineErrors.tellsOfInvalidation(e)) {
                LOG.error("DuckDB had a fatal error, and is made anew. Scratch tables are lost.", e);
                startRebuild();
            }
        }
    }

    /** DuckDB's folders are frozen, so a new one needs a new DuckDB. The last ones stay, so that switching back is free. */
    synchronized void allowReading(List<Path> folders) {
        if (!current.isCancelled()
                && !folders.stream().allMatch(folder -> readable.stream().anyMatch(folder::startsWith))) {
            LOG.warn(
                    "DuckDB is made anew, as a link now leads to a folder that it may not read. Scratch tables are lost.");
            readable = Stream.of(folders, served, List.of(workFolder))
                    .flatMap(List::stream)
                    .distinct()
                    .toList();
            startRebuild();
        }
        served = folders;
    }

    /** Makes DuckDB anew with these settings left open. Only a test does so, to cause a real fatal error. */
    synchronized void unlock(List<String> settings) {
        unlocked = settings;
        startRebuild();
    }

    private void startRebuild() {
        CompletableFuture<Connections> old = current;
        CompletableFuture<Connections> next = new CompletableFuture<>();
        current = next;
        WorkerThreads.factory("rebuild")
                .newThread(() -> rebuild(old.join(), next))
                .start();
    }

    private void rebuild(Connections old, CompletableFuture<Connections> next) {
        while (!next.isDone()) {
            try {
                // It lives on until the last statement that uses it has ended.
                old.close();
                rebuildListeners.forEach(Runnable::run);
                Connections made = open();
                if (!next.complete(made)) {
                    made.close();
                }
            } catch (SQLException | RuntimeException e) {
                LOG.error("DuckDB could not be made anew, which is tried again", e);
                LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
            }
        }
    }

    private Connections open() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        DuckDBConnection database =
                new DuckDBDriver().connect("jdbc:duckdb:", properties).unwrap(DuckDBConnection.class);
        try (Statement statement = database.createStatement()) {
            functions.register(database);
            for (String setting : settings()) {
                statement.execute("SET GLOBAL " + setting);
            }
            return new Connections(database);
        } catch (SQLException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    private List<String> settings() {
        return List.of(
                "TimeZone = 'UTC'",
                "default_null_order = 'nulls_first_on_asc_last_on_desc'",
                // Otherwise a float divided by zero is infinity.
                "ieee_floating_point_ops = false",
                // The parser and the binder have their own, lower limits, on what the user wrote.
                "max_expression_depth = 10000",
                // As CTEs, correlated subqueries take twice as long to plan for each one more.
                "delim_join_as_cte = false",
                // It ends in an internal error for TOP over a filter on file_index, as one on a partition value is.
                "disabled_optimizers = 'late_materialization'",
                // A column that only a GeoParquet key marks stays the binary value that it is.
                "enable_geoparquet_conversion = false",
                // It keeps nothing of local files, and still costs something for each.
                "enable_external_file_cache = false",
                "temp_directory = "
                        + DuckLiterals.quote(
                                workFolder.resolve("spill-" + UUID.randomUUID()).toString()),
                "max_temp_directory_size = '" + space.spillOrDefault(workFolder) + " bytes'",
                "memory_limit = '" + space.memoryOrDefault() + " bytes'",
                readable.stream()
                        .map(folder -> DuckLiterals.quote(folder.toString()))
                        .collect(Collectors.joining(", ", "allowed_directories = [", "]")),
                "enable_external_access = false",
                unlocked.stream()
                        .map(DuckLiterals::quote)
                        .collect(Collectors.joining(", ", "allowed_configs = [", "]")),
                "lock_configuration = true");
    }

    @Override
    public synchronized void close() throws SQLException {
        if (!current.cancel(false)) {
            current.join().close();
        }
    }
}
