package io.lakeport.catalog.state.store;

import io.lakeport.tsql.error.server.StateError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs SQL on the tables that hold the runs of checks and their messages. */
record RunTables(StateDatabase database) {
    private static final Logger LOG = LoggerFactory.getLogger(RunTables.class);

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    interface Change {
        boolean make(Connection connection) throws SQLException;
    }

    /** Returns whether a row changed. */
    boolean update(String sql, Object... values) {
        return change(connection -> update(connection, sql, values));
    }

    boolean change(Change change) {
        AtomicBoolean changed = new AtomicBoolean();
        try (Connection connection = database.connect()) {
            // On its own it would have the database's default isolation, under which a lost claim can be an error.
            Transactions.run(connection, () -> changed.set(change.make(connection)));
            return changed.get();
        } catch (SQLException e) {
            throw StateError.NOT_STORED.with(e.getMessage()).causedBy(e);
        }
    }

    static boolean update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate() > 0;
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, Object... values) {
        List<T> found = new ArrayList<>();
        try (Connection connection = database.connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    found.add(reader.read(rows));
                }
            }
        } catch (SQLException e) {
            LOG.debug("The runs of checks cannot be read: {}", e.getMessage());
            throw StateError.UNAVAILABLE.with().causedBy(e);
        }
        return found;
    }

    private static void bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }
}
