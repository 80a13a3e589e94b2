package io.lakeport.catalog.state.store;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.config.Retention;
import io.lakeport.tsql.error.server.StateError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who signed in, read, was refused and changed what. Events are written in batches, so a query never waits for the disk. */
public final class AuditLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final int BATCH = 10_000;
    private static final int SHOWN = 100_000;
    private static final Duration FLUSH_INTERVAL = Duration.ofMillis(250);

    /** An event that waits is lost if the process is killed. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final StateDatabase database;
    private final Retention.Kept kept;
    private final BlockingQueue<AuditEvent> waiting = new ArrayBlockingQueue<>(BATCH);

    /** Taken from the queue, and held until the state takes them. */
    private final List<AuditEvent> unwritten = new ArrayList<>();

    private final AtomicLong diverted = new AtomicLong();
    private final List<BackgroundJob> jobs;
    private volatile boolean isClosed;
    private boolean isFailing;

    public AuditLog(StateDatabase database, Retention.Kept kept, Supervisor supervisor) {
        this.kept = kept;
        this.database = database;
        jobs = List.of(
                supervisor.every(FLUSH_INTERVAL, "audit-writer", Duration.ofMinutes(2), this::flush),
                supervisor.nowAndEvery(Duration.ofMinutes(1), "audit-retention", Duration.ofHours(1), this::trim));
    }

    public void record(AuditEvent event) {
        while (!waiting.offer(event)) {
            flush();
        }
        if (isClosed) {
            flush();
        }
    }

    /** The number of events that the state did not take, and that went to the server's log. */
    public long diverted() {
        return diverted.get();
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
            isFailing = false;
        } catch (SQLException | RuntimeException e) {
            if (!isFailing) {
                LOG.warn("The audit log cannot be written, and its events wait: {}", e.getMessage());
                isFailing = true;
            }
            if (isClosed || unwritten.size() >= BATCH || unwritten.stream().anyMatch(AuditLog::isOverdue)) {
                divert(e);
            }
        }
    }

    private static boolean isOverdue(AuditEvent event) {
        return event.time().plus(LONGEST_WAIT).isBefore(Instant.now());
    }

    private void divert(Exception cause) {
        for (AuditEvent event : unwritten) {
            LOG.error("The audit log cannot be written ({}), so its event goes here: {}", cause.getMessage(), event);
        }
        diverted.addAndGet(unwritten.size());
        unwritten.clear();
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
        isClosed = true;
        jobs.forEach(BackgroundJob::stop);
        flush();
    }
}
