package io.lakeport.catalog.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.types.Collation;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Rows that a filter keeps back would make each of these queries fail. The answers must be as if they were not there. */
class FilteredErrorsTest {
    private static final String VISIBLE = "(1, 'ann', '10', 5, '2024-01-01'), (3, 'ann', '30', 7, '2024-01-03')";
    private static final String HIDDEN =
            "(2, 'bob', 'hidden', 0, 'never'), (4, 'bob', 'hidden, and longer than its column', 2147483647, 'never')";

    private static final List<String> TRAPS = List.of(
            "100 / d.units",
            "100 % d.units",
            "CAST(d.amount AS int)",
            "d.amount + 1",
            "d.units + 1",
            "d.units * d.units",
            "CAST(d.units AS tinyint)",
            "CAST(LOG(d.units) AS int)",
            "DAY(CAST(d.due AS date))",
            "CAST(SQRT(d.units - 1) AS int)",
            "LEN(LEFT('abc', d.units - 1))",
            "DAY(DATEFROMPARTS(2024, d.units, 1))",
            "dbo.inverse(d.units)",
            "(SELECT n FROM (VALUES (1), (2)) v(n) WHERE n = 1 OR d.units = 0)",
            "CASE WHEN d.rep = 'bob' THEN 1 / (d.id - d.id) ELSE 1 END");

    private static final List<String> SHAPES = List.of(
            "SELECT d.id FROM $ d WHERE ? > 0",
            "SELECT d.id FROM $ d WHERE d.id = 2 AND ? > 0",
            "SELECT d.id FROM $ d WHERE d.rep = 'bob' OR ? > 0",
            "SELECT SUM(x) FROM (SELECT ? AS x FROM $ d) s",
            "SELECT d.id FROM $ d JOIN (VALUES (1), (10), (20)) k(n) ON k.n = ?",
            "SELECT k.n FROM (VALUES (1), (2)) k(n) LEFT JOIN $ d ON d.id = k.n AND ? > 0",
            "SELECT k.n FROM (VALUES (1), (2)) k(n) WHERE EXISTS (SELECT 1 FROM $ d WHERE d.id = k.n AND ? > 0)",
            "SELECT k.n FROM (VALUES (1), (2)) k(n) WHERE k.n NOT IN (SELECT ? FROM $ d)",
            "SELECT x FROM (SELECT ? AS x FROM $ d UNION ALL SELECT 0) u WHERE x > 1",
            "SELECT TOP 1 d.id FROM $ d ORDER BY ? DESC, d.id",
            "SELECT d.id FROM $ d GROUP BY d.id, d.units, d.amount, d.due, d.rep HAVING ? > 0",
            "SELECT r FROM (SELECT RANK() OVER (ORDER BY ?) AS r FROM $ d) w WHERE r = 1",
            "SELECT k.n, (SELECT COUNT(*) FROM $ d WHERE k.n > 1) FROM (VALUES (1), (2)) k(n)",
            "SELECT k.n, (SELECT MAX(d.id) FROM $ d WHERE d.id < k.n AND ? > 0) FROM (VALUES (1), (5)) k(n)",
            "SELECT e.id FROM $ e WHERE NOT EXISTS (SELECT 1 FROM $ d WHERE d.id = e.id + 1 AND ? > 0)",
            "SELECT k.n FROM (VALUES (1), (2)) k(n) LEFT JOIN (VALUES (1), (2)) j(n) ON j.n = k.n AND j.n IN (SELECT d.id FROM $ d WHERE ? > 0)",
            "SELECT k.n, a.id FROM (VALUES (1), (2)) k(n) OUTER APPLY (SELECT TOP 1 d.id FROM $ d WHERE d.id >= k.n ORDER BY ?, d.id) a",
            "WITH r AS (SELECT 0 AS n UNION ALL SELECT d.id FROM r JOIN $ d ON d.id = r.n + 1 WHERE ? > 0) SELECT n FROM r",
            "SELECT d.id INTO #kept FROM $ d WHERE EXISTS (SELECT 1 FROM $ e WHERE e.id = d.id) AND ? > 0; SELECT * FROM #kept; DROP TABLE #kept",
            "WITH c AS (SELECT * FROM $) SELECT d.id FROM c d JOIN c e ON e.id = d.id WHERE ? > 0",
            "SELECT a.x FROM (VALUES (1), (2)) k(n) CROSS APPLY (SELECT ? AS x FROM $ d WHERE d.id = k.n) a");

    private static TestServer server;
    private static Sql sa;
    private static Sql ann;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start((settings, folder) -> settings.lakehouse(
                TestServer.DATABASE,
                new Configuration.Lakehouse(folder.resolve(TestServer.DATABASE).toString(), Collation.BINARY, 20)));
        server.table("unfiltered").append(rows(VISIBLE));
        server.table("teams").append("SELECT 'ann' AS member, 'ann' AS rep");
        for (String table : List.of("plain", "joined")) {
            server.table(table).append(rows(VISIBLE + ", " + HIDDEN));
        }
        server.table("faulty").append("SELECT 1 AS id, 'hidden' AS amount");
        server.table("parted").partitionedBy("units").append(rows(VISIBLE + ", " + HIDDEN));
        sa = Sql.asAdministrator(server);
        sa.addLogin("ann");
        sa.run(
                "GRANT SELECT, EXECUTE TO ann",
                "CREATE FUNCTION inverse(@n int) RETURNS int AS BEGIN RETURN 100 / @n END",
                "CREATE FUNCTION own(@rep sysname) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @rep = USER_NAME()",
                "CREATE FUNCTION team(@rep sysname) RETURNS TABLE AS RETURN SELECT 1 AS ok FROM dbo.teams WHERE rep = @rep AND member = USER_NAME()",
                "CREATE FUNCTION small(@n int) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @n < 50",
                "CREATE VIEW viewed AS SELECT * FROM joined",
                "CREATE SECURITY POLICY reps ADD FILTER PREDICATE dbo.own(rep) ON plain, ADD FILTER PREDICATE dbo.own(rep) ON parted,"
                        + " ADD FILTER PREDICATE dbo.team(rep) ON joined, ADD FILTER PREDICATE dbo.small(amount) ON faulty");
        ann = Sql.as("ann", server);
    }

    @AfterAll
    static void stop() throws SQLException {
        ann.close();
        sa.close();
        server.close();
    }

    @Test
    void noExpressionMeetsAFilteredRow() throws SQLException {
        Random random = new Random(3);
        SoftAssertions softly = new SoftAssertions();
        for (String shape : SHAPES) {
            for (String table : List.of("plain", "joined", "parted", "viewed")) {
                for (int round = 0; round < 2; round++) {
                    String query = shape.replace("?", TRAPS.get(random.nextInt(TRAPS.size())));
                    List<String> expected = ann.rows(query.replace("$", "unfiltered"));
                    softly.assertThatCode(() -> assertThat(ann.rows(query.replace("$", table)))
                                    .containsExactlyInAnyOrderElementsOf(expected))
                            .as(table + ": " + query)
                            .doesNotThrowAnyException();
                }
            }
        }
        softly.assertAll();
    }

    @Test
    void aVisibleValueThatIsTooLongIsStillAnError() throws SQLException {
        server.table("wordy").append("SELECT 'ann' AS rep, repeat('x', 21) AS words");
        sa.run("ALTER SECURITY POLICY reps ADD FILTER PREDICATE dbo.own(rep) ON wordy");
        assertThat(ann.rows("SELECT rep FROM wordy")).containsExactly("ann");
        ann.fails(2628, "SELECT words FROM wordy");
    }

    @Test
    void theFiltersOwnErrorQuotesNoValue() {
        assertThat(ann.fails(245, "SELECT id FROM faulty").getMessage())
                .contains("security predicate")
                .doesNotContain("hidden");
    }

    @Test
    void aFiltersArgumentsHoldNothingThatAReaderCouldRedefine() {
        for (String argument : List.of("(SELECT MAX(rep) FROM teams)", "dbo.inverse(id)", "@who")) {
            sa.fails(
                    40517,
                    "DECLARE @who sysname; CREATE SECURITY POLICY loose ADD FILTER PREDICATE dbo.own(" + argument
                            + ") ON unfiltered");
        }
    }

    private static String rows(String values) {
        return "SELECT * FROM (VALUES " + values + ") t(id, rep, amount, units, due)";
    }
}
