package io.lakeport.catalog.state.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The messages about runs. They hold no value of a table, so one that is still to be sent may outlast its run. */
public final class Outbox {
    /** From the best to the worst. */
    public enum Delivery {
        NONE,
        SENT,
        PENDING,
        ABANDONED
    }

    /** @param attempts how often it has been tried */
    public record Message(String check, long number, String destination, String report, int attempts) {}

    private static final String IS_THIS = " WHERE check_id = ? AND number = ? AND destination = ?";

    private final RunTables tables;

    Outbox(RunTables tables) {
        this.tables = tables;
    }

    static void add(Connection connection, Message message) throws SQLException {
        RunTables.update(
                connection,
                "INSERT INTO check_message VALUES (?, ?, ?, ?, 'PENDING', 0, 0) ON CONFLICT DO NOTHING",
                message.check(),
                message.number(),
                message.destination(),
                message.report());
    }

    /** A named destination gets a check's messages in order, so that no failure is told after its recovery. */
    public List<Message> due(long now, int limit) {
        return tables.query(
                "SELECT check_id, number, destination, report, attempts FROM check_message m"
                        + " WHERE delivery = 'PENDING' AND next_attempt <= ? AND (destination = '' OR NOT EXISTS ("
                        + "SELECT 1 FROM check_message e WHERE e.check_id = m.check_id AND e.number < m.number"
                        + " AND e.destination = m.destination AND e.delivery = 'PENDING')) ORDER BY attempts, number LIMIT ?",
                row -> new Message(row.getString(1), row.getLong(2), row.getString(3), row.getString(4), row.getInt(5)),
                now,
                limit);
    }

    /** Whether this attempt is the caller's to make. The next is set first, so a crash loses no message. */
    public boolean claim(Message message, long nextAttempt) {
        return tables.update(
                "UPDATE check_message SET attempts = attempts + 1, next_attempt = ?" + IS_THIS
                        + " AND attempts = ? AND delivery = 'PENDING'",
                nextAttempt,
                message.check(),
                message.number(),
                message.destination(),
                message.attempts());
    }

    public void settle(Message message, Delivery outcome) {
        tables.update(
                "UPDATE check_message SET delivery = ?, report = ''" + IS_THIS,
                outcome.name(),
                message.check(),
                message.number(),
                message.destination());
    }

    /** By the run's number, and then by destination. */
    public Map<Long, Map<String, Delivery>> deliveries(String check) {
        record Row(long number, String destination, Delivery delivery) {}
        return tables
                .query(
                        "SELECT number, destination, delivery FROM check_message WHERE check_id = ?",
                        row -> new Row(row.getLong(1), row.getString(2), Delivery.valueOf(row.getString(3))),
                        check)
                .stream()
                .collect(Collectors.groupingBy(Row::number, Collectors.toMap(Row::destination, Row::delivery)));
    }

    /** Forgets the settled messages of the runs that are gone. */
    public void sweep() {
        tables.update("DELETE FROM check_message WHERE delivery <> 'PENDING' AND NOT EXISTS (SELECT 1 FROM check_run r"
                + " WHERE r.check_id = check_message.check_id AND r.number = check_message.number)");
    }
}
