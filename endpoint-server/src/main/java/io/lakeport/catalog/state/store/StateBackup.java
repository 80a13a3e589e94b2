package io.lakeport.catalog.state.store;

import com.zaxxer.hikari.HikariDataSource;
import io.lakeport.catalog.state.Counter;
import io.lakeport.catalog.state.Entity;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Copies the definitions, principals and rights of a state to a file, and back. */
public final class StateBackup {
    /** @param earlier the copy of the state that was there before, if there was one */
    public record Imported(int entries, Optional<Path> earlier) {}

    private StateBackup() {}

    /** Exports one moment of a state, which a server may be using, and returns the number of entries. */
    public static int export(Configuration configuration, Path file) {
        try {
            ExportFile export =
                    configuration.stateIsDatabase() ? ofPostgres(configuration) : ofFolder(configuration.stateFolder());
            export.write(file);
            return export.entries().size();
        } catch (SQLException | IOException e) {
            throw new StartException("The state cannot be exported: " + cause(e) + ".", e);
        }
    }

    private static ExportFile ofFolder(Path folder) throws SQLException {
        Path database = folder.resolve(SqliteState.FILE);
        if (!Files.isRegularFile(database)) {
            throw new StartException("There is no state in " + folder + ". Name its folder with --state.");
        }
        try (HikariDataSource pool = SqliteState.pool(database);
                Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            return ofFormat(SqliteState.formatOf(connection), connection);
        }
    }

    private static ExportFile ofPostgres(Configuration configuration) throws SQLException {
        try (Connection connection =
                new PostgresConnector(configuration, PostgresState.ANSWER_SECONDS).getConnection()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            return ofFormat(PostgresState.formatOf(connection), connection);
        }
    }

    private static ExportFile ofFormat(int format, Connection connection) throws SQLException {
        if (format == 0) {
            throw new SQLException("no server has used that database");
        }
        StateFormat.CURRENT.checkNotNewer(format);
        return ExportFile.of(format, connection);
    }

    /** Replaces a state that no server is using. The audit log stays. */
    public static Imported restore(Path file, Configuration configuration) {
        return restore(file, StateFormat.CURRENT, () -> StateDatabase.open(configuration));
    }

    static Imported restore(Path file, StateFormat format, Supplier<StateDatabase> opener) {
        try {
            List<Entity> entities = migrated(ExportFile.read(file), format);
            try (StateDatabase database = opener.get()) {
                // An open session knows its login by an id, which the import may give to someone else.
                if (database.servers().size() > 1) {
                    throw new SQLException("the state is in use by another Lakeport. Stop all its servers first");
                }
                return new Imported(entities.size(), replace(database, entities));
            }
        } catch (SQLException | IOException e) {
            throw new StartException(file + " cannot be imported: " + cause(e) + ".", e);
        }
    }

    private static Optional<Path> replace(StateDatabase database, List<Entity> entities) throws SQLException {
        StateStore store = new StateStore(database);
        List<Entity> before;
        Optional<Path> earlier = Optional.empty();
        try (Connection connection = database.connect()) {
            before = StateStore.read(connection);
            if (!before.isEmpty()) {
                earlier = Optional.of(database.backUp(connection, "before-import"));
            }
        }
        // No id that either state has given out is given out again.
        Optional<Counter> ids = Stream.concat(before.stream(), entities.stream())
                .filter(Counter.class::isInstance)
                .map(Counter.class::cast)
                .max(Comparator.comparingInt(Counter::last));
        store.commit(
                draft -> {
                    draft.removeAll(before);
                    draft.putAll(entities);
                    ids.ifPresent(draft::put);
                },
                List.of(new AuditEvent(Instant.now(), AuditEvent.Action.CHANGE, "", "", "", "", "state import")));
        return earlier;
    }

    /** An export goes through the same steps as a database of its format would. */
    private static List<Entity> migrated(ExportFile export, StateFormat format) throws SQLException {
        format.checkNotNewer(export.format());
        try (Connection scratch = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            SqliteState.migrate(scratch, new StateFormat(format.steps().subList(0, export.format())));
            try (PreparedStatement insert =
                    scratch.prepareStatement("INSERT INTO entity (kind, name, body) VALUES (?, ?, ?)")) {
                for (ExportFile.Entry entry : export.entries()) {
                    insert.setString(1, entry.kind());
                    insert.setString(2, entry.key());
                    insert.setString(3, entry.value().toString());
                    insert.executeUpdate();
                }
            }
            SqliteState.migrate(scratch, format);
            return StateStore.read(scratch);
        }
    }

    /** The message of a file system's exception is often just the path. */
    private static String cause(Exception e) {
        if (e instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist";
        } else if (e instanceof AccessDeniedException denied) {
            return "access to " + denied.getFile() + " is denied";
        }
        return String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
    }
}
