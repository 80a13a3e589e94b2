package io.lakeport.catalog.state.store;

import io.lakeport.config.Configuration;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;

/** Where a state is kept: in SQLite for one server, or in PostgreSQL for any number of them. */
public interface StateDatabase extends AutoCloseable {
    /** Opens the database, making or migrating it as needed. */
    static StateDatabase open(Configuration configuration) {
        return configuration.stateIsDatabase()
                ? PostgresState.open(configuration, configuration.stateFolder(), StateFormat.CURRENT)
                : SqliteState.open(configuration.stateFolder());
    }

    Connection connect() throws SQLException;

    /** Whether other servers may be using it too. */
    boolean isShared();

    /** This server, among those that use the database or once did. Never 0. */
    int server();

    /** Those that are connected now. */
    Set<Integer> servers() throws SQLException;

    /** A mark that differs after another server's commit. It is no older than the call. */
    long revision() throws SQLException;

    /** Keeps other servers from committing until the connection's transaction ends, and returns the revision. */
    long lock(Connection connection) throws SQLException;

    /** Tells other servers of the connection's changes to entities, and returns the new revision. */
    long advance(Connection connection) throws SQLException;

    /** An entity's key in a form that the database can hold. */
    String storable(String key);

    /** Leaves nothing of removed or overwritten runs of checks in the database's own files. */
    void scrubRuns() throws SQLException;

    /** Copies the state into the folder of backups, and returns the copy. */
    Path backUp(Connection connection, String occasion) throws SQLException;

    @Override
    void close();
}
