package io.lakeport.catalog.state.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/**
 * Transactions by their SQL. SQLite rolls back by itself when the disk is full, and a driver that was told to stop
 * committing each statement does not notice: it would store the next transaction piece by piece.
 */
final class Transactions {
    interface Work {
        void run() throws SQLException;
    }

    /** All the work was done, and then the commit was not confirmed. */
    static final class CommitFailed extends SQLException {
        private static final long serialVersionUID = 1L;

        CommitFailed(SQLException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private Transactions() {}

    static void run(Connection connection, Work work) throws SQLException {
        try {
            execute(connection, connection.isWrapperFor(PGConnection.class) ? PostgresConnector.BEGIN : "BEGIN");
            work.run();
            commit(connection);
        } catch (SQLException | RuntimeException | Error e) {
            try {
                execute(connection, "ROLLBACK");
            } catch (SQLException alreadyOver) {
                e.addSuppressed(alreadyOver);
            }
            throw e;
        }
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first value of a query that gives one row. */
    static long number(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        }
    }

    private static void commit(Connection connection) throws CommitFailed {
        try {
            execute(connection, "COMMIT");
        } catch (SQLException e) {
            throw new CommitFailed(e);
        }
    }
}
