package io.lakeport.catalog.state.store;

import java.sql.SQLException;
import java.util.List;

/**
 * The layout of the state's database, as the steps that lead to it from nothing. A released step never changes; a new
 * format adds one, in SQL that both SQLite and PostgreSQL take.
 */
record StateFormat(List<List<String>> steps) {
    static final int FIRST_WITH_CHECKS = 2;
    static final int FIRST_WITH_FOUND_ROWS = 3;

    static final StateFormat CURRENT = new StateFormat(List.of(
            List.of(
                    "CREATE TABLE entity (kind TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, name))",
                    "CREATE TABLE audit (id INTEGER PRIMARY KEY, happened BIGINT NOT NULL, action TEXT NOT NULL,"
                            + " login_name TEXT NOT NULL, acting_as TEXT NOT NULL, address TEXT NOT NULL,"
                            + " database_name TEXT NOT NULL, detail TEXT NOT NULL)"),
            // Format 2 also has more kinds of entity.
            List.of(
                    "CREATE TABLE check_run (check_id TEXT NOT NULL, number BIGINT NOT NULL, running INTEGER NOT NULL,"
                            + " body TEXT NOT NULL, sample TEXT NOT NULL, delivery TEXT NOT NULL, report TEXT NOT NULL,"
                            + " attempts INTEGER NOT NULL, next_attempt BIGINT NOT NULL, PRIMARY KEY (check_id, number))",
                    "CREATE INDEX pending_report ON check_run (next_attempt) WHERE delivery = 'PENDING'"),
            // Format 3 also has more kinds of entity and of audit event.
            List.of(
                    "CREATE TABLE check_message (check_id TEXT NOT NULL, number BIGINT NOT NULL, destination TEXT NOT NULL,"
                            + " report TEXT NOT NULL, delivery TEXT NOT NULL, attempts INTEGER NOT NULL,"
                            + " next_attempt BIGINT NOT NULL, PRIMARY KEY (check_id, number, destination))",
                    "INSERT INTO check_message SELECT check_id, number, '', report, delivery, attempts, next_attempt"
                            + " FROM check_run WHERE delivery <> 'NONE'",
                    "DROP INDEX pending_report",
                    "CREATE INDEX pending_message ON check_message (next_attempt) WHERE delivery = 'PENDING'",
                    "ALTER TABLE check_run DROP COLUMN report",
                    "ALTER TABLE check_run DROP COLUMN delivery",
                    "ALTER TABLE check_run DROP COLUMN attempts",
                    "ALTER TABLE check_run DROP COLUMN next_attempt",
                    "ALTER TABLE check_run ADD COLUMN kept_rows INTEGER NOT NULL DEFAULT -1",
                    "ALTER TABLE check_run ADD COLUMN found_rows TEXT NOT NULL DEFAULT ''")));

    int version() {
        return steps.size();
    }

    List<String> stepsAfter(int found) {
        return steps.subList(found, version()).stream().flatMap(List::stream).toList();
    }

    void checkNotNewer(int found) throws SQLException {
        if (found > version()) {
            throw new SQLException("its format is " + found + ", and this Lakeport reads formats up to " + version()
                    + ". Use a newer Lakeport");
        }
    }
}
