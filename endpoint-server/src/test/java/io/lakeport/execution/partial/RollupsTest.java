package io.lakeport.execution.partial;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.testing.Patience;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rollup must not change, where random queries would seldom look. */
class RollupsTest {
    private static final String SALES =
            "SELECT (i %% 50)::INT AS shop, (i %% 7 + %d)::INT AS quantity, %s AS kind, %s AS code FROM range(%d) r(i)";

    private static final String OFF = " OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))";

    private TestServer server;
    private Sql sa;

    @BeforeEach
    void start() throws Exception {
        server = TestServer.start();
        sales().append(SALES.formatted(1, "'number'", "(i % 9)::VARCHAR", 200_000));
        sales().append(SALES.formatted(1, "'word'", "'x'", 200_000));
        server.table("secret_shops").append("SELECT i::INT AS id, (i % 3)::INT AS grade FROM range(50) r(i)");
        sa = Sql.asAdministrator(server);
    }

    @AfterEach
    void stop() throws SQLException {
        sa.close();
        server.close();
    }

    @Test
    void nobodyLearnsOfADimensionThatOthersHaveAskedFor() throws Exception {
        teach("SELECT SUM(quantity) FROM sold JOIN secret_shops ON id = shop WHERE grade <> %d");
        sales().append(SALES.formatted(1, "'word'", "'x'", 7));
        sa.addLogin("ann");
        sa.run("GRANT SELECT ON sold TO ann; GRANT SHOWPLAN TO ann");
        try (Sql ann = Sql.as("ann", server)) {
            ann.run("SET SHOWPLAN_TEXT ON");
            assertThat(ResultText.results(ann.connection(), "SELECT SUM(quantity) FROM sold")
                            .toString())
                    .contains("Rollup")
                    .doesNotContain("secret_shops");
            ann.run("SET SHOWPLAN_TEXT OFF");
            // 1 to 7 add up to 28, and 200,000 rows hold 28,571 such runs and 1, 2 and 3.
            assertThat(ann.rows("SELECT SUM(quantity) FROM sold"))
                    .containsExactly(String.valueOf(2 * (28_571 * 28 + 6) + 28));
            assertThat(
                            ann.rows(
                                    "SELECT TOP 1 files_read, work_reused FROM queryinsights.exec_requests_history ORDER BY start_time DESC"))
                    .containsExactly("1 | rollup");
        }
    }

    @Test
    void aConditionFailsOnNoRowOfAFileThatItSkips() throws Exception {
        teach("SELECT COUNT(*) FROM sold WHERE code <> '%d' AND kind <> 'other'");
        String count = "SELECT COUNT(*) FROM sold WHERE CAST(code AS int) > 7 AND kind = 'number'";
        assertThat(sa.rows(count)).containsExactly("22222");
        assertThat(sa.rows("SELECT shop FROM sold UNION ALL " + count)).hasSize(400_001);
    }

    @Test
    void aMeasureThatFailsOnANewRowLosesItsRollup() throws Exception {
        teach("SELECT SUM(420 / quantity) FROM sold WHERE quantity > 0 AND shop <> %d");
        sales().append(SALES.formatted(0, "'word'", "'x'", 1));
        String query = "SELECT SUM(420 / quantity) FROM sold WHERE quantity > 0";
        assertThat(sa.rows(query)).isEqualTo(sa.rows(query + OFF));
        assertThat(sa.rows("SELECT measures FROM sys.rollups")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sold JOIN towns", "sold LEFT JOIN towns", "towns RIGHT JOIN sold", "towns JOIN sold"})
    void aDimensionIsNotJoinedAgainUnlessItRepeatsAKey(String tables) throws Exception {
        // The shops from 40 on are missing, and 99 has sold nothing.
        server.table("towns")
                .append(
                        "SELECT i::INT AS id, 't' || i % 3 || repeat(' ', (i % 2)::INT) AS town, nullif(i % 4, 0)::INT AS size FROM range(40) r(i) UNION ALL SELECT 99, 't9', 9");
        String query = "SELECT RTRIM(town), MAX(size), SUM(quantity) FROM " + tables
                + " ON id = shop WHERE (size <> %d OR size IS NULL) GROUP BY town ORDER BY 1";
        teach(query);
        assertThat(planOfSameRows(query.formatted(7))).contains("Rollup").doesNotContain("towns");

        sa.fails(8134, query.replace("(size <> %d OR size IS NULL)", "1 / (size - 3) < 1"));

        server.table("towns").append("SELECT 1 AS id, 't2' AS town, 3 AS size");
        for (int value = 10; value < 20; value++) {
            sa.rows(query.formatted(value));
            awaitBuilding();
        }
        assertThat(planOfSameRows(query.formatted(8))).contains("Rollup", "towns");
    }

    private String planOfSameRows(String query) throws SQLException {
        String plan = String.join("\n", sa.rows("EXPLAIN " + query));
        assertThat(sa.rows(query)).isEqualTo(sa.rows(query + OFF));
        return plan;
    }

    private DeltaWriter sales() {
        return server.table("sold").partitionedBy("kind");
    }

    private void teach(String query) throws Exception {
        for (int value = 0; value < 3; value++) {
            sa.rows(query.formatted(value));
        }
        Patience.until(() -> !sa.rows("SELECT keys FROM sys.rollups").isEmpty());
        awaitBuilding();
    }

    private void awaitBuilding() throws Exception {
        Patience.until(() -> !server.server().services().pipeline().rollups().isBuilding());
    }
}
