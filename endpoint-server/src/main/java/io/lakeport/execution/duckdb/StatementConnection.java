package io.lakeport.execution.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.tsql.result.Cancellation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** A connection of one statement's own, as each has only one open result; cancelling the request interrupts it. */
final class StatementConnection implements AutoCloseable {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Connections source;
    private final DuckDBConnection connection;
    private final Cancellation cancellation;
    private final Cancellation.Registration registration;
    private @Nullable DuckDBChunkedResult result;
    private @Nullable DuckDBPreparedStatement query;
    private boolean hasTemporaryObjects;
    private boolean isReusable;
    private boolean closed;

    /** @param interrupter a thread that may block, which the one that cancels may not */
    StatementConnection(Connections source, Cancellation cancellation, Executor interrupter) throws SQLException {
        this.source = source;
        this.cancellation = cancellation;
        connection = source.take();
        registration = cancellation.onCancel(() -> interrupter.execute(this::interruptUntilClosed));
    }

    /** Starts the query, or else closes the connection. */
    StatementConnection start(String sql, StatementResources resources) throws SQLException {
        try {
            hasTemporaryObjects = !resources.setUp().isEmpty();
            query = prepare(resources, resources.plannedOnce(sql));
            result = query.query();
            return this;
        } finally {
            if (result == null) {
                close();
            }
        }
    }

    DuckDBPreparedStatement prepare(StatementResources resources, String sql) throws SQLException {
        execute(resources.setUp());
        DuckDBPreparedStatement statement = connection.prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
        for (int i = 0; i < resources.parameters().size(); i++) {
            statement.setString(i + 1, resources.parameters().get(i));
        }
        return statement;
    }

    void execute(List<String> statements) throws SQLException {
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }
    }

    /** The one row of a query that gives whole numbers. */
    long[] numbers(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            long[] numbers = new long[row.getMetaData().getColumnCount()];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = row.getLong(i + 1);
            }
            return numbers;
        }
    }

    DuckDBChunkedResult result() {
        return requireNonNull(result);
    }

    /** The query's last row was read without an error. */
    void noteEnd() {
        isReusable = !hasTemporaryObjects;
    }

    /** DuckDB forgets an interrupt that comes before its query starts. */
    private void interruptUntilClosed() {
        while (interrupt()) {
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }

    private synchronized boolean interrupt() {
        if (!closed) {
            DriverInternals.interrupt(connection);
        }
        return !closed;
    }

    @Override
    public void close() throws SQLException {
        registration.close();
        synchronized (this) {
            closed = true;
        }
        boolean isKept = false;
        try {
            if (result != null) {
                result.close();
            }
            if (query != null && isReusable && !cancellation.isCancelled()) {
                query.close();
                isKept = true;
            }
        } finally {
            if (isKept) {
                source.giveBack(connection);
            } else {
                connection.close();
            }
        }
    }
}
