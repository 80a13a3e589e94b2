package io.lakeport.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.config.Configuration;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.types.Collation;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lakehouse {@code ci} serves the folder of {@code lh_raw} again, with the case-insensitive collation. */
class CaseInsensitiveLakehouseTest {
    private static TestServer server;

    @BeforeAll
    static void start() {
        server = TestServer.start((settings, folder) -> settings.lakehouse(
                "ci",
                new Configuration.Lakehouse(
                        folder.resolve(TestServer.DATABASE).toString(), Collation.CASE_INSENSITIVE, null)));
        // One file for each value, so that skipping by the log's binary order would lose rows.
        server.table("w")
                .partitionedBy("p")
                .append(
                        "SELECT n::INTEGER n, s, s p FROM (VALUES (1, 'i'), (2, 'I '), (3, 'J'), (4, 'í'), (5, 'h')) v(n, s)");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            SELECT n FROM w WHERE s = 'I' ORDER BY n                                  => 1 2
            SELECT n FROM w WHERE p IN ('I', 'j') ORDER BY n                          => 1 2 3
            SELECT n FROM w WHERE p > 'i' ORDER BY n                                  => 3 4
            SELECT n FROM w WHERE s BETWEEN 'H' AND 'I' ORDER BY n                    => 1 2 5
            SELECT n FROM w WHERE s LIKE 'I%' ORDER BY n                              => 1 2
            SELECT n FROM w WHERE s LIKE '[H-I]' ORDER BY n                           => 1 2 5
            SELECT n FROM w WHERE s COLLATE Latin1_General_100_BIN2_UTF8 = 'I'        => 2
            SELECT n FROM w WHERE CASE s WHEN 'j' THEN 1 END = 1                      => 3
            SELECT n FROM w ORDER BY s, n                                             => 5 1 2 4 3
            SELECT COUNT(*) FROM w a JOIN w b ON a.s = b.p                            => 7
            SELECT COUNT(*) FROM w GROUP BY s ORDER BY MIN(n)                         => 2 1 1 1
            SELECT COUNT(DISTINCT s + '!') FROM w WHERE n <> 2 OR s <> 'i'            => 4
            SELECT COUNT(*) FROM (SELECT s FROM w UNION SELECT 'H') u                 => 4
            SELECT COUNT(*) FROM (SELECT 'a' s UNION SELECT 'A') u                    => 1
            SELECT COUNT(*) FROM (SELECT s FROM w EXCEPT SELECT 'I') u                => 3
            SELECT COUNT(*) OVER (PARTITION BY s) FROM w ORDER BY n                   => 2 2 1 1 1
            SELECT MIN(s) + MAX(s) FROM w                                             => hJ
            SELECT [I] FROM (SELECT n, s FROM w) x PIVOT (SUM(n) FOR s IN ([I])) p    => 3
            DECLARE @s varchar(1) = 'a'; SELECT IIF(@s = 'A', 1, 0)                   => 1
            SELECT n FROM lh_raw.dbo.w WHERE s = 'I'                                  => 2
            """)
    void letterCaseCountsNowhere(String sql, String rows) throws SQLException {
        try (Connection connection = server.connect("sa", TestServer.PASSWORD, "ci")) {
            assertThat(String.join(" ", ResultText.rows(connection, sql))).isEqualTo(rows);
        }
    }

    @Test
    void columnsOfTwoCollationsDoNotCompare() throws SQLException {
        try (Connection connection = server.connect()) {
            assertThatThrownBy(() -> ResultText.rows(connection, "SELECT 1 FROM w a JOIN ci.dbo.w b ON a.s = b.s"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(e.getErrorCode()).isEqualTo(468));
        }
    }
}
