package io.lakeport.catalog.state.store;

import io.lakeport.catalog.state.CheckRun;
import io.lakeport.config.Retention;
import io.lakeport.tsql.error.server.StateError;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The runs of checks. Each claim is one conditional write, so of all who share the database, one
 * wins it. While a run is under way, {@code running} names its server.
 */
public final class RunLog {
    static final String NO_ROWS = "kept_rows = -1, found_rows = ''";

    private static final Duration ROWS_KEPT_FOR = Duration.ofDays(30);
    private static final int FAILURES_WITH_ROWS = 10;
    private static final int SWEPT_AT_ONCE = 1000;

    private final StateDatabase database;
    private final RunTables tables;
    private final Retention.Kept kept;

    /** True at first, as a server may have stopped between removing and scrubbing. */
    private final AtomicBoolean hasRemains = new AtomicBoolean(true);

    /** @param keptRows how many of its rows are stored; -1 if not even their columns are */
    public record Entry(CheckRun run, String sample, int keptRows) {}

    /** What a run stores of its result. */
    public record Found(String sample, int keptRows, String rows) {
        public static final Found NOTHING = new Found("", -1, "");
    }

    public record Unfinished(CheckRun run, int server) {}

    public RunLog(StateDatabase database, Retention.Kept kept) {
        this.database = database;
        this.kept = kept;
        tables = new RunTables(database);
    }

    public StateDatabase database() {
        return database;
    }

    public Outbox outbox() {
        return new Outbox(tables);
    }

    public Retention.Kept kept() {
        return kept;
    }

    /** Whether the run is the caller's to make: nobody else has taken its number. */
    public boolean claim(CheckRun run) {
        return tables.update(
                "INSERT INTO check_run VALUES (?, ?, ?, ?, '', -1, '') ON CONFLICT DO NOTHING",
                run.check(),
                run.number(),
                database.server(),
                EntityCodec.encode(run));
    }

    /**
     * Stores the outcome together with its messages, unless the run has been ended already.
     *
     * @return whether this call ended it
     */
    public boolean finish(CheckRun run, Found found, List<Outbox.Message> messages) {
        boolean ended = tables.change(connection -> {
            if (!RunTables.update(
                    connection,
                    "UPDATE check_run SET running = 0, body = ?, sample = ?, kept_rows = ?, found_rows = ?"
                            + " WHERE check_id = ? AND number = ? AND running <> 0",
                    EntityCodec.encode(run),
                    found.sample(),
                    found.keptRows(),
                    found.rows(),
                    run.check(),
                    run.number())) {
                return false;
            }
            for (Outbox.Message message : messages) {
                Outbox.add(connection, message);
            }
            return true;
        });
        forgetUpTo(run.check(), run.number() - kept.count());
        if (found.keptRows() > 0) {
            remove(
                    "UPDATE check_run SET " + NO_ROWS + " WHERE check_id = ? AND kept_rows > 0 AND number NOT IN"
                            + " (SELECT number FROM check_run WHERE check_id = ? AND kept_rows > 0 ORDER BY number DESC LIMIT ?)",
                    run.check(),
                    run.check(),
                    FAILURES_WITH_ROWS);
        }
        return ended;
    }

    /** The stored form of a run's rows, while they are kept. */
    public Optional<String> rows(String check, long number) {
        return tables
                .query(
                        "SELECT found_rows FROM check_run WHERE check_id = ? AND number = ? AND kept_rows >= 0",
                        row -> row.getString(1),
                        check,
                        number)
                .stream()
                .findAny();
    }

    /** Forgets the runs that are past their time, but for the newest, from which the next follows, and old rows. */
    public void forgetOld(String check, long now) {
        List<CheckRun> oldest = tables.query(
                "SELECT body FROM check_run WHERE check_id = ? ORDER BY number LIMIT ?",
                RunLog::run,
                check,
                SWEPT_AT_ONCE);
        oldest.stream()
                .limit(Math.max(0, oldest.size() - 1))
                .takeWhile(run -> run.ended() < kept.since(now))
                .reduce((earlier, later) -> later)
                .ifPresent(run -> forgetUpTo(check, run.number()));
        tables.query("SELECT body FROM check_run WHERE check_id = ? AND kept_rows > 0", RunLog::run, check).stream()
                .filter(run -> run.ended() < now - ROWS_KEPT_FOR.toMillis())
                .forEach(run -> remove(
                        "UPDATE check_run SET " + NO_ROWS + " WHERE check_id = ? AND number = ?", check, run.number()));
    }

    private void forgetUpTo(String check, long number) {
        remove("DELETE FROM check_run WHERE check_id = ? AND number <= ?", check, number);
    }

    public Optional<Unfinished> unfinished(String check) {
        return tables
                .query(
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
        return tables
                .query("SELECT body FROM check_run WHERE check_id = ? ORDER BY number DESC LIMIT 1", RunLog::run, check)
                .stream()
                .findFirst();
    }

    /** The runs that have ended, newest first. */
    public List<Entry> ended(String check, int limit) {
        return tables.query(
                "SELECT body, sample, kept_rows FROM check_run WHERE check_id = ? AND running = 0"
                        + " ORDER BY number DESC LIMIT ?",
                row -> new Entry(run(row), row.getString(2), row.getInt(3)),
                check,
                limit);
    }

    public void forgetDroppedChecks() {
        remove("DELETE FROM check_run WHERE check_id NOT IN (SELECT name FROM entity WHERE kind = 'Check')");
        scrub();
    }

    /** Removes all of a run that can hold a table's values: its rows, its sample, and the message of its error. */
    public void erase(CheckRun run) {
        String body = EntityCodec.encode(run.withoutValues());
        remove(
                "UPDATE check_run SET " + NO_ROWS + ", sample = '', body = ?"
                        + " WHERE check_id = ? AND number = ? AND (sample <> '' OR body <> ?)",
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
        if (tables.update(sql, values)) {
            hasRemains.set(true);
        }
    }

    private static CheckRun run(ResultSet row) throws SQLException {
        return EntityCodec.decode(CheckRun.class, row.getString(1));
    }
}
