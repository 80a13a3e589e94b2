package io.lakeport.catalog.state.store;

import com.zaxxer.hikari.HikariDataSource;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The SQLite database in the state folder, which one process at a time may write. */
final class SqliteState implements StateDatabase {
    static final String FILE = "state.db";

    /** No other server commits. */
    private static final long ONLY_REVISION = 0;

    /** Closing any channel to a file drops the process's lock on it, so a second try in this process must not open one. */
    private static final Set<Path> OPEN_FOLDERS = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;
    private final HikariDataSource pool;
    private final int server = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);

    private SqliteState(Path folder, FileChannel lock, HikariDataSource pool) {
        this.folder = folder;
        this.lock = lock;
        this.pool = pool;
    }

    static SqliteState open(Path folder) {
        return open(folder, StateFormat.CURRENT);
    }

    static SqliteState open(Path given, StateFormat format) {
        try {
            Path folder = Files.createDirectories(given).toRealPath();
            FileChannel lock = lock(folder);
            SqliteState database = new SqliteState(folder, lock, pool(folder.resolve(FILE)));
            try {
                // SQLite gives its journal the same rights.
                PrivateFiles.file(folder.resolve(FILE));
                try (Connection connection = database.connect()) {
                    int found = formatOf(connection);
                    format.checkNotNewer(found);
                    if (found > 0 && found < format.version()) {
                        database.backUp(connection, "format-" + found);
                        // Earlier releases left what they deleted in free pages.
                        Transactions.execute(connection, "VACUUM");
                    }
                    migrate(connection, format);
                }
            } catch (SQLException | IOException | RuntimeException e) {
                database.close();
                throw e;
            }
            return database;
        } catch (StartException e) {
            throw e;
        } catch (SQLException | IOException | RuntimeException e) {
            throw new StartException("The state in " + given + " cannot be opened: " + e.getMessage() + ".", e);
        }
    }

    static int formatOf(Connection connection) throws SQLException {
        return (int) Transactions.number(connection, "PRAGMA user_version");
    }

    /** Takes the steps that the database lacks, all or none. */
    static void migrate(Connection connection, StateFormat format) throws SQLException {
        int found = formatOf(connection);
        if (found < format.version()) {
            Transactions.run(connection, () -> {
                for (String sql : format.stepsAfter(found)) {
                    Transactions.execute(connection, sql);
                }
                Transactions.execute(connection, "PRAGMA user_version = " + format.version());
            });
        }
    }

    @Override
    public Connection connect() throws SQLException {
        return pool.getConnection();
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public int server() {
        return server;
    }

    @Override
    public Set<Integer> servers() {
        return Set.of(server);
    }

    @Override
    public long revision() {
        return ONLY_REVISION;
    }

    @Override
    public long lock(Connection connection) {
        return ONLY_REVISION;
    }

    @Override
    public long advance(Connection connection) {
        return ONLY_REVISION;
    }

    @Override
    public String storable(String key) {
        return key;
    }

    /** Freed pages are zeroed as they are freed, but the write-ahead log still has them as they were. */
    @Override
    public void scrubRuns() throws SQLException {
        try (Connection connection = connect()) {
            if (Transactions.number(connection, "PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
                throw new SQLException("another program is reading the state");
            }
        }
    }

    /** The copy is of the whole database, but for the rows that checks have found: nothing would erase those. */
    @Override
    public Path backUp(Connection connection, String occasion) throws SQLException {
        try (PreparedStatement backup = connection.prepareStatement("VACUUM INTO ?")) {
            Path copy = PrivateFiles.file(PrivateFiles.backup(folder, occasion, ".db"));
            backup.setString(1, copy.toString());
            backup.execute();
            if (formatOf(connection) >= StateFormat.FIRST_WITH_CHECKS) {
                try (Connection copied = DriverManager.getConnection("jdbc:sqlite:" + copy.toUri())) {
                    Transactions.execute(
                            copied, "UPDATE check_run SET sample = '', body = json_set(body, '$.outcome.message', '')");
                    if (formatOf(connection) >= StateFormat.FIRST_WITH_FOUND_ROWS) {
                        Transactions.execute(copied, "UPDATE check_run SET " + RunLog.NO_ROWS);
                    }
                    Transactions.execute(copied, "VACUUM");
                }
            }
            return copy;
        } catch (IOException e) {
            throw new SQLException("its backup cannot be written: " + e, e);
        }
    }

    private static FileChannel lock(Path folder) throws IOException {
        StartException inUse = new StartException(
                "The state in " + folder + " is in use by another Lakeport. Stop that one, or give another --state.");
        if (!OPEN_FOLDERS.add(folder)) {
            throw inUse;
        }
        try {
            FileChannel channel =
                    FileChannel.open(folder.resolve("state.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw inUse;
            }
            return channel;
        } catch (IOException | OverlappingFileLockException | StartException e) {
            OPEN_FOLDERS.remove(folder);
            throw e;
        }
    }

    /** The pool connects on first use. */
    static HikariDataSource pool(Path file) {
        HikariDataSource settings = new HikariDataSource();
        settings.setPoolName("state");
        settings.setJdbcUrl("jdbc:sqlite:" + file.toUri());
        // SQLite has one writer at a time in any case.
        settings.setMaximumPoolSize(1);
        settings.addDataSourceProperty("journal_mode", "WAL");
        // A commit returns only once it is on disk.
        settings.addDataSourceProperty("synchronous", "FULL");
        settings.addDataSourceProperty("secure_delete", "true");
        settings.addDataSourceProperty("busy_timeout", "10000");
        return settings;
    }

    @Override
    public void close() {
        pool.close();
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OPEN_FOLDERS.remove(folder);
        }
    }
}
