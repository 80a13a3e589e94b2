package io.lakeport.catalog.state.store;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A state that servers share. Beside the format's tables it has {@code lakeport}, whose one row holds the format's
 * version, the revision and the generated certificate. Commits take turns by locking that row.
 */
final class PostgresState implements StateDatabase {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresState.class);

    static final int ANSWER_SECONDS = 15;
    private static final int MIGRATION_SECONDS = 600;
    private static final int POOL_SIZE = 4;

    /** "Lakeport" in ASCII. */
    private static final long SETUP_LOCK = 0x4C616B65706F7274L;

    private final Path folder;
    private final int server = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    private final StateFormat format;
    private final RevisionProbe probe;
    private final HikariDataSource pool = new HikariDataSource();

    private PostgresState(Configuration configuration, Path folder, StateFormat format) {
        this.format = format;
        this.folder = folder;
        probe = new RevisionProbe(
                new PostgresConnector(configuration, RevisionProbe.ANSWER_SECONDS), format, server, this::renewPool);
        pool.setPoolName("state");
        pool.setDataSource(new PostgresConnector(configuration, ANSWER_SECONDS));
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.setMinimumIdle(0);
        pool.setInitializationFailTimeout(-1);
        pool.setConnectionTimeout(TimeUnit.SECONDS.toMillis(ANSWER_SECONDS));
    }

    /** @param folder for backups */
    static PostgresState open(Configuration configuration, Path folder, StateFormat format) {
        PostgresState database = new PostgresState(configuration, folder, format);
        try (Connection connection = new PostgresConnector(configuration, ANSWER_SECONDS).getConnection()) {
            connection.setNetworkTimeout(Runnable::run, (int) TimeUnit.SECONDS.toMillis(MIGRATION_SECONDS));
            setUp(connection, () -> database.migrate(connection));
            return database;
        } catch (SQLException e) {
            database.close();
            throw cannotOpen(e);
        }
    }

    static StartException cannotOpen(SQLException cause) {
        return new StartException("The state in PostgreSQL cannot be opened: " + cause.getMessage(), cause);
    }

    /** Does the work in a transaction, while no other server sets anything up, and once {@code lakeport} is there. */
    static void setUp(Connection connection, Transactions.Work work) throws SQLException {
        if (Transactions.number(connection, "SELECT (getdatabaseencoding() = 'UTF8')::int") == 0) {
            throw new SQLException("the database's encoding must be UTF8, or it could not hold every name");
        }
        Transactions.run(connection, () -> {
            // Writing a backup can take long.
            Transactions.execute(connection, "SET LOCAL idle_in_transaction_session_timeout = 0");
            Transactions.execute(connection, "SELECT pg_advisory_xact_lock(" + SETUP_LOCK + ")");
            if (!isSetUp(connection)) {
                Transactions.execute(
                        connection,
                        "CREATE TABLE lakeport (format INTEGER NOT NULL, revision BIGINT NOT NULL, certificate TEXT NOT NULL);"
                                + " INSERT INTO lakeport VALUES (0, 0, '')");
            }
            work.run();
        });
    }

    /** A look-up by name could answer from the session's cache, which waiting for an advisory lock does not renew. */
    static boolean isSetUp(Connection connection) throws SQLException {
        return Transactions.number(
                        connection,
                        "SELECT count(*) FROM pg_tables WHERE tablename = 'lakeport' AND schemaname = ANY (current_schemas(false))")
                > 0;
    }

    static int formatOf(Connection connection) throws SQLException {
        return isSetUp(connection) ? (int) Transactions.number(connection, "SELECT format FROM lakeport") : 0;
    }

    /** It fails once a newer Lakeport has migrated the state, whose rights this one might misread. */
    static long revision(Connection connection, StateFormat format, String locking) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("SELECT format, revision FROM lakeport" + locking);
                ResultSet row = query.executeQuery()) {
            row.next();
            format.checkNotNewer(row.getInt(1));
            return row.getLong(2);
        }
    }

    private void migrate(Connection connection) throws SQLException {
        lock(connection);
        int found = formatOf(connection);
        if (found == format.version()) {
            return;
        } else if (found > 0) {
            backUp(connection, "format-" + found);
        }
        for (String sql : format.stepsAfter(found)) {
            // SQLite numbers such a column by itself.
            Transactions.execute(
                    connection, sql.replace("INTEGER PRIMARY KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"));
        }
        Transactions.execute(connection, "UPDATE lakeport SET format = " + format.version());
        advance(connection);
    }

    /** What cut the probe's connection has likely cut the others, and the pool checks one only after it has rested. */
    private void renewPool() {
        Optional.ofNullable(pool.getHikariPoolMXBean()).ifPresent(HikariPoolMXBean::softEvictConnections);
    }

    @Override
    public Connection connect() throws SQLException {
        // This fails at once where the pool would wait.
        probe.revision();
        return pool.getConnection();
    }

    /** A plain VACUUM leaves dead rows' bytes in their pages. The table is small, and is never waited for. */
    @Override
    public void scrubRuns() throws SQLException {
        try (Connection connection = connect()) {
            Transactions.execute(connection, "VACUUM (FULL, SKIP_LOCKED) check_run");
        }
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public int server() {
        return server;
    }

    @Override
    public Set<Integer> servers() throws SQLException {
        Set<Integer> servers = new HashSet<>();
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT objid::int FROM pg_locks WHERE locktype = 'advisory'"
                        + " AND classid = 'lakeport'::regclass AND objsubid = 2"
                        + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")) {
            while (rows.next()) {
                servers.add(rows.getInt(1));
            }
        }
        return servers;
    }

    @Override
    public long revision() throws SQLException {
        return probe.revision();
    }

    @Override
    public long lock(Connection connection) throws SQLException {
        return revision(connection, format, " FOR UPDATE");
    }

    /** A count would come round again in a database that was restored from a backup. */
    @Override
    public long advance(Connection connection) throws SQLException {
        long revision = UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE;
        Transactions.execute(connection, "UPDATE lakeport SET revision = " + revision);
        return revision;
    }

    /** PostgreSQL's text holds no NUL. */
    @Override
    public String storable(String key) {
        return key.replace("\\", "\\\\").replace("\0", "\\0");
    }

    /** The copy is an export. */
    @Override
    public Path backUp(Connection connection, String occasion) throws SQLException {
        try {
            Path copy = PrivateFiles.backup(folder, occasion, ".json");
            ExportFile.of(formatOf(connection), connection).write(copy);
            return copy;
        } catch (IOException e) {
            throw new SQLException("its backup cannot be written: " + e, e);
        }
    }

    @Override
    public void close() {
        pool.close();
        try {
            probe.close();
        } catch (SQLException e) {
            LOG.debug("A connection to the state did not close cleanly: {}", e.getMessage());
        }
    }
}
