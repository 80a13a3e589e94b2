package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The lives of rows, and differences between versions that columns choose. */
class RowHistoryTest {
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start();
        sa = Sql.asAdministrator(server);
        server.table("t").append("FROM (VALUES (1, 'a'), (2, 'b'), (2, 'b')) v(id, s)");
        server.table("t").overwrite("FROM (VALUES (1, 'a '), (2, 'b')) v(id, s)");
        server.table("t").append("FROM (VALUES (1, 'a'), (3, NULL)) v(id, s)");
        server.table("t").overwrite("FROM (VALUES (1, 'a'), (2, 'b')) v(id, s)");
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
    }

    @Test
    void eachLifeHasItsCommits() throws SQLException {
        assertThat(
                        sa.rows(
                                "SELECT id, '<' + s + '>', _start_version, _end_version FROM t FOR SYSTEM_TIME ALL AS x ORDER BY 1, 3, 4"))
                .containsExactly(
                        "1 | <a> | 0 | 1",
                        "1 | <a > | 1 | 3",
                        "1 | <a> | 2 | NULL",
                        "2 | <b> | 0 | NULL",
                        "2 | <b> | 0 | 1",
                        "3 | NULL | 2 | 3");
        sa.run("CREATE VIEW lives AS SELECT * FROM t FOR SYSTEM_TIME ALL");
        assertThat(
                        sa.rows(
                                "SELECT h.version FROM lives JOIN sys.table_history('t') h ON h.version = _end_version AND h.timestamp = _end_timestamp WHERE id = 3"))
                .containsExactly("3");
    }

    @Test
    void livesShowOnlyWhatTheCallerMaySee() throws SQLException {
        sa.addLogin("ann");
        sa.run("GRANT SELECT ON t TO ann; DENY SELECT ON t (s) TO ann");
        try (Sql ann = Sql.as("ann", server)) {
            ann.fails(229, "SELECT id FROM t FOR SYSTEM_TIME ALL");
            sa.run("GRANT VIEW HISTORY ON t TO ann");
            ann.fails(230, "SELECT s FROM t FOR SYSTEM_TIME ALL");
            assertThat(ann.rows(
                            "SELECT _start_version, _end_version FROM t FOR SYSTEM_TIME ALL WHERE id = 1 ORDER BY 1"))
                    .containsExactly("0 | 3", "2 | NULL");
        }
    }

    @Test
    void columnsChooseTheVersionsOfADiff() throws SQLException {
        String shown = "SELECT id, s + '>', _change_type FROM ";
        List<String> expected = new ArrayList<>();
        for (int pair = 0; pair < 16; pair++) {
            String versions = pair / 4 + " | " + pair % 4 + " | ";
            sa.rows(shown + "sys.table_diff('t', " + pair / 4 + ", " + pair % 4 + ")")
                    .forEach(row -> expected.add(versions + row));
        }
        assertThat(
                        sa.rows(
                                "SELECT a.value, b.value, id, s + '>', _change_type FROM GENERATE_SERIES(0, 3) a CROSS JOIN GENERATE_SERIES(0, 3) b CROSS APPLY sys.table_diff('t', a.value, b.value)"))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(
                        sa.rows(
                                "SELECT h.version, COUNT(*) FROM sys.table_history('t') h CROSS APPLY sys.table_diff('t', h.version - 1, h.version) d GROUP BY h.version ORDER BY 1"))
                .containsExactly("0 | 3", "1 | 3", "2 | 2", "3 | 2");
        sa.fails(22441, "SELECT * FROM GENERATE_SERIES(3, 4) CROSS APPLY sys.table_diff('t', value)");
    }

    @Test
    @Tag("long")
    void fiveHundredVersionsAreTheMost() throws SQLException {
        for (int version = 0; version < 500; version++) {
            server.table("many").overwrite("SELECT " + version / 2 + " AS n");
        }
        assertThat(sa.rows("SELECT COUNT(*), SUM(_end_version - _start_version) FROM many FOR SYSTEM_TIME ALL"))
                .containsExactly("250 | 498");
        server.table("many").append("SELECT 0 AS n");
        sa.fails(22441, "SELECT * FROM many FOR SYSTEM_TIME ALL");
    }
}
