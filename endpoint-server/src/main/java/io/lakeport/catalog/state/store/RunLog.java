package io.lakeport.catalog.state.store;

import io.lakeport.catalog.state.CheckRun;
import io.lakeport.config.Retention;
import io.lakeport.tsql.error.server.StateError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The runs of checks, and their reports. Each claim is one conditional write, so of all who share the database, one
 * wins it. While a run is under way, {@code running} names its server.
 */
public final class RunLog {
    private static final Logger LOG = LoggerFactory.getLogger(RunLog.class);
    private static final int SWEPT_AT_ONCE = 1000;

    private final StateDatabase database;
    private final Retention.Kept kept;

    /** True at first, as a server may have stopped between removing and scrubbing. */
    private final AtomicBoolean hasRemains = new AtomicBoolean(true);

    public enum Delivery {
        NONE,
        PENDING,
        SENT,
        ABANDONED
    }

    public record Entry(CheckRun run, String sample, Delivery delivery) {}

    /** @param attempts how often it has been tried */
    public record Report(CheckRun run, String json, int attempts) {}

    public record Unfinished(CheckRun run, int server) {}

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public RunLog(StateDatabase database, Retention.Kept kept) {
        this.database = database;
        this.kept = kept;
    }

    public StateDatabase database() {
        return database;
    }

    public Retention.Kept kept() {
        return kept;
    }

    /** Whether the run is the caller's to make: nobody else has taken its number. */
    public boolean claim(CheckRun run) {
        return update(
                "INSERT INTO check_run VALUES (?, ?, ?, ?, '', 'NONE', '', 0, 0) ON CONFLICT DO NOTHING",
                run.check(),
                run.number(),
                database.server(),
                EntityCodec.encode(run));
    }

    /**
     * Stores the outcome together with its report, unless the run has been ended already.
     *
     * @param report empty if there is nobody to tell
     * @return whether this call ended it
     */
    public boolean finish(CheckRun run, String sample, String report) {
        boolean ended = update(
                "UPDATE check_run SET running = 0, body = ?, sample = ?, delivery = ?, report = ?"
                        + " WHERE check_id = ? AND number = ? AND running <> 0",
                EntityCodec.encode(run),
                sample,
                (report.isEmpty() ? Delivery.NONE : Delivery.PENDING).name(),
                report,
                run.check(),
                run.number());
        forgetUpTo(run.check(), run.number() - kept.count());
        return ended;
    }

    /** Forgets the runs that are past their time, but for the newest, from which the next follows. */
    public void forgetOld(String check, long now) {
        List<CheckRun> oldest = query(
                "SELECT body FROM check_run WHERE check_id = ? ORDER BY number LIMIT ?",
                RunLog::run,
                check,
                SWEPT_AT_ONCE);
        oldest.stream()
                .limit(Math.max(0, oldest.size() - 1))
                .takeWhile(run -> run.ended() < kept.since(now))
                .reduce((earlier, later) -> later)
                .ifPresent(run -> forgetUpTo(check, run.number()));
    }

    private void forgetUpTo(String check, long number) {
        remove("DELETE FROM check_run WHERE check_id = ? AND number <= ? AND delivery <> 'PENDING'", check, number);
    }

    public Optional<Unfinished> unfinished(String check) {
        return query(
                        "SELECT body, running FROM check_run WHERE check_id = ? AND running <> 0",
                        row -> new Unfinished(run(row), row.getInt(2)),
                        check)
                .stream()
                .findAny();
    }

    public boolean isConnected(int server) {
        try {
            return database.servers().contains(server);
        } catch (SQLException e) {
            throw StateError.UNAVAILABLE.with().causedBy(e);
        }
    }

    /** The newest run, which may still be running. */
    public Optional<CheckRun> latest(String check) {
        return query("SELECT body FROM check_run WHERE check_id = ? ORDER BY number DESC LIMIT 1", RunLog::run, check)
                .stream()
                .findFirst();
    }

    /** The runs that have ended, newest first. */
    public List<Entry> ended(String check, int limit) {
        return query(
                "SELECT body, sample, delivery FROM check_run WHERE check_id = ? AND running = 0"
                        + " ORDER BY number DESC LIMIT ?",
                row -> new Entry(run(row), row.getString(2), Delivery.valueOf(row.getString(3))),
                check,
                limit);
    }

    /** A report that is still to be sent outlasts its check, but its run's rows do not. */
    public void forgetDroppedChecks() {
        String isDropped = "check_id NOT IN (SELECT name FROM entity WHERE kind = 'Check')";
        query("SELECT body FROM check_run WHERE delivery = 'PENDING' AND " + isDropped, RunLog::run)
                .forEach(this::erase);
        remove("DELETE FROM check_run WHERE delivery <> 'PENDING' AND " + isDropped);
        scrub();
    }

    /** Removes all of a run that can hold a table's values: its sample, and the message of its error. */
    public void erase(CheckRun run) {
        String body = EntityCodec.encode(run.withoutValues());
        remove(
                "UPDATE check_run SET sample = '', body = ? WHERE check_id = ? AND number = ? AND (sample <> '' OR body <> ?)",
                body,
                run.check(),
                run.number(),
                body);
    }

    /** Overwrites what the database's files still hold of rows that were removed. */
    public void scrub() {
        if (hasRemains.getAndSet(false)) {
            try {
                database.scrubRuns();
            } catch (SQLException e) {
                hasRemains.set(true);
                throw StateError.NOT_STORED.with(e.getMessage()).causedBy(e);
            }
        }
    }

    private void remove(String sql, Object... values) {
        if (update(sql, values)) {
            hasRemains.set(true);
        }
    }

    public List<Report> dueReports(long now, int limit) {
        return query(
                "SELECT body, report, attempts FROM check_run WHERE delivery = 'PENDING' AND next_attempt <= ?"
                        + " ORDER BY attempts, number LIMIT ?",
                row -> new Report(run(row), row.getString(2), row.getInt(3)),
                now,
                limit);
    }

    /** Whether this attempt is the caller's to make. The next is set first, so a crash loses no report. */
    public boolean claim(Report report, long nextAttempt) {
        return update(
                "UPDATE check_run SET attempts = attempts + 1, next_attempt = ?"
                        + " WHERE check_id = ? AND number = ? AND attempts = ? AND delivery = 'PENDING'",
                nextAttempt,
                report.run().check(),
                report.run().number(),
                report.attempts());
    }

    public void settle(Report report, Delivery outcome) {
        update(
                "UPDATE check_run SET delivery = ?, report = '' WHERE check_id = ? AND number = ?",
                outcome.name(),
                report.run().check(),
                report.run().number());
    }

    private static CheckRun run(ResultSet row) throws SQLException {
        return EntityCodec.decode(CheckRun.class, row.getString(1));
    }

    private boolean update(String sql, Object... values) {
        AtomicBoolean changed = new AtomicBoolean();
        try (Connection connection = database.connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            // On its own it would have the database's default isolation, under which a lost claim can be an error.
            Transactions.run(connection, () -> changed.set(statement.executeUpdate() > 0));
            return changed.get();
        } catch (SQLException e) {
            throw StateError.NOT_STORED.with(e.getMessage()).causedBy(e);
        }
    }

    private <T> List<T> query(String sql, RowReader<T> reader, Object... values) {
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
