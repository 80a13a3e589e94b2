package io.lakeport.benchmarks.soak;

import io.lakeport.benchmarks.data.Workload;
import io.lakeport.benchmarks.systems.RunningServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One connection that asks all kinds of questions, and checks each answer. */
final class Analyst implements AutoCloseable {
    private static final String TOTALS = "SELECT MAX(batch), COUNT_BIG(*), SUM(id) FROM ";
    private static final String CANCELLED = "HY008";

    private final RunningServer server;
    private final String login;
    private final Random random;
    private final ScheduledExecutorService timer;
    private Connection connection;

    Analyst(RunningServer server, String login, Random random, ScheduledExecutorService timer) throws SQLException {
        this.server = server;
        this.login = login;
        this.random = random;
        this.timer = timer;
        connection = server.connect(login);
    }

    void ask(List<Ledger> ledgers) throws SQLException {
        Ledger ledger = ledgers.get(random.nextInt(ledgers.size()));
        long oldest = ledger.committed();
        String totals = TOTALS + ledger.name();
        List<Long> answer = switch (random.nextInt(20)) {
            case 0 -> afterReconnecting(totals);
            case 1 -> afterCancelling(ledger, totals);
            case 2 -> throughTemporaryTable(ledger);
            case 3, 4 -> fetched(ledger);
            case 5, 6, 7 -> prepared(totals);
            case 8, 9, 10, 11 -> row(totals + Workload.NO_CACHE);
            default -> row(totals);
        };
        ledger.check(answer, oldest);
    }

    void askTotals(Ledger ledger) throws SQLException {
        long oldest = ledger.committed();
        ledger.check(row(TOTALS + ledger.name()), oldest);
    }

    private List<Long> afterReconnecting(String query) throws SQLException {
        connection.close();
        connection = server.connect(login);
        return row(query);
    }

    private List<Long> afterCancelling(Ledger ledger, String query) throws SQLException {
        String endless = "SELECT MAX(a.id * b.id % (c.id + 1)) FROM " + ledger.name() + " AS a, " + ledger.name()
                + " AS b, " + ledger.name() + " AS c";
        try (Statement statement = connection.createStatement()) {
            // Again and again, as the first may come before the statement has begun.
            Future<?> cancels = timer.scheduleWithFixedDelay(
                    () -> cancel(statement), random.nextInt(200), 200, TimeUnit.MILLISECONDS);
            try {
                statement.executeQuery(endless).next();
                throw new IllegalStateException("A cancelled query ran to its end");
            } catch (SQLException e) {
                if (!CANCELLED.equals(e.getSQLState())) {
                    throw e;
                }
            } finally {
                cancels.cancel(false);
            }
        }
        return row(query);
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException closedMeanwhile) {
            // An earlier cancel has worked.
        }
    }

    private List<Long> throughTemporaryTable(Ledger ledger) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("DROP TABLE IF EXISTS #copy");
            statement.execute("SELECT id, batch INTO #copy FROM " + ledger.name());
        }
        return row(TOTALS + "#copy");
    }

    private List<Long> fetched(Ledger ledger) throws SQLException {
        long batch = -1;
        long count = 0;
        long sum = 0;
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id, batch, note FROM " + ledger.name())) {
            for (; rows.next(); count++) {
                long id = rows.getLong(1);
                sum += id;
                batch = Math.max(batch, rows.getLong(2));
                if (!rows.getString(3).equals("entry " + id)) {
                    throw new IllegalStateException("Row " + id + " has the note of another");
                }
            }
        }
        return List.of(batch, count, sum);
    }

    /** The parameter keeps every row, and is seldom the same, so that the caches keep getting new entries. */
    private List<Long> prepared(String query) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query + " WHERE id >= ?")) {
            statement.setLong(1, -random.nextInt(1000));
            return first(statement.executeQuery());
        }
    }

    private List<Long> row(String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return first(statement.executeQuery(query));
        }
    }

    private static List<Long> first(ResultSet rows) throws SQLException {
        rows.next();
        return List.of(rows.getLong(1), rows.getLong(2), rows.getLong(3));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
