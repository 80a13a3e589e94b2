package io.lakeport.execution.duckdb;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.duckdb.DuckDBConnection;

/** The connections to one DuckDB. A few are kept between statements, as a new one costs most of a millisecond. */
final class Connections implements AutoCloseable {
    private static final int MOST_KEPT = 8;

    private final DuckDBConnection first;
    private final Deque<DuckDBConnection> kept = new ArrayDeque<>();
    private boolean isClosed;

    Connections(DuckDBConnection first) {
        this.first = first;
    }

    DuckDBConnection take() throws SQLException {
        synchronized (this) {
            if (!kept.isEmpty()) {
                return kept.pop();
            }
        }
        return first.duplicate();
    }

    /** Only for one that is as good as new. */
    void giveBack(DuckDBConnection connection) throws SQLException {
        synchronized (this) {
            if (!isClosed && kept.size() < MOST_KEPT) {
                kept.push(connection);
                return;
            }
        }
        connection.close();
    }

    @Override
    public synchronized void close() throws SQLException {
        isClosed = true;
        try (first) {
            while (!kept.isEmpty()) {
                kept.pop().close();
            }
        }
    }
}
