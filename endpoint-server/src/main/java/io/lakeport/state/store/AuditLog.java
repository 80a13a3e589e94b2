package io.lakeport.state.store;

import io.lakeport.config.Retention;
import io.lakeport.error.StateError;
import io.lakeport.storage.Daemons;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who signed in, read, was refused and changed what. Events are written in batches, so a query never waits for the disk. */
public final class AuditLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final int BATCH = 10_000;
    private static final int SHOWN = 100_000;
    private static final int FLUSH_MILLIS = 250;

    private final StateDatabase database;
    private final Retention.Kept kept;
    private final BlockingQueue<AuditEvent> waiting = new ArrayBlockingQueue<>(BATCH);

    /** Taken from the queue, and held until the state takes them. */
    private final List<AuditEvent> unwritten = new ArrayList<>();

    private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor(Daemons.named("audit"));

    @SuppressWarnings("FutureReturnValueIgnored") // Both report their own failures.
    public AuditLog(StateDatabase database, Retention.Kept kept) {
        this.kept = kept;
        this.database = database;
        writer.scheduleWithFixedDelay(this::flush, FLUSH_MILLIS, FLUSH_MILLIS, TimeUnit.MILLISECONDS);
        writer.scheduleWithFixedDelay(this::trim, 0, 1, TimeUnit.MINUTES);
    }

    public void record(AuditEvent event) {
        while (!waiting.offer(event)) {
            flush();
        }
    }

    /** The newest events, oldest first. */
    public List<AuditEvent> newest() {
        flush();
        List<AuditEvent> events = new ArrayList<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM audit WHERE id > (SELECT max(id) FROM audit) - "
                        + SHOWN + " ORDER BY happened, id")) {
            while (rows.next()) {
                events.add(new AuditEvent(
                        Instant.ofEpochMilli(rows.getLong("happened")),
                        AuditEvent.Action.valueOf(rows.getString("action")),
                        rows.getString("login_name"),
                        rows.getString("acting_as"),
                        rows.getString("address"),
                        rows.getString("database_name"),
                        rows.getString("detail")));
            }
        } catch (SQLException e) {
            LOG.error("The audit log cannot be read: {}", e.getMessage());
            throw StateError.UNAVAILABLE.with().causedBy(e);
        }
        return events;
    }

    static void insert(Connection connection, List<AuditEvent> events) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO audit (happened, action, login_name, acting_as, address, database_name, detail)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?)")) {
            for (AuditEvent event : events) {
                insert.setLong(1, event.time().toEpochMilli());
                List<String> texts = List.of(
                        event.action().name(),
                        event.login(),
                        event.actingAs(),
                        event.address(),
                        event.database(),
                        event.detail());
                for (int i = 0; i < texts.size(); i++) {
                    // PostgreSQL would refuse a NUL, and with it the whole batch.
                    insert.setString(i + 2, texts.get(i).replace("\0", "\\0"));
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private synchronized void flush() {
        waiting.drainTo(unwritten);
        if (unwritten.isEmpty()) {
            return;
        }
        try (Connection connection = database.connect()) {
            Transactions.run(connection, () -> insert(connection, unwritten));
            unwritten.clear();
        } catch (SQLException e) {
            if (unwritten.size() >= BATCH || writer.isShutdown()) {
                LOG.error("The audit log cannot be written ({}), so its events go here: {}", e.getMessage(), unwritten);
                unwritten.clear();
            }
        }
    }

    /** A batch at a time, so that no commit waits long. */
    private void trim() {
        int deleted;
        do {
            try (Connection connection = database.connect();
                    PreparedStatement delete =
                            connection.prepareStatement("DELETE FROM audit WHERE id IN (SELECT id FROM"
                                    + " (SELECT id, happened FROM audit ORDER BY id LIMIT " + BATCH + ") oldest"
                                    + " WHERE happened < ? OR id <= (SELECT max(id) FROM audit) - ?)")) {
                delete.setLong(1, kept.since(System.currentTimeMillis()));
                delete.setLong(2, kept.count());
                deleted = delete.executeUpdate();
            } catch (SQLException e) {
                LOG.debug("Old events stay in the audit log until the next try: {}", e.getMessage());
                return;
            }
        } while (deleted > 0);
    }

    @Override
    public void close() {
        writer.shutdown();
        flush();
    }
}
