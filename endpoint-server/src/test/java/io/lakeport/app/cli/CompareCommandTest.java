package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Links;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.types.Collation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The rules themselves are in {@code sql/compare}. */
@Timeout(120)
class CompareCommandTest {
    private static final String NEW =
            "SELECT * FROM (VALUES (7, 'Leeds', 10.25), (8, 'York', 20.50)) t(id, town, total) ORDER BY id;";

    @Test
    void findsWhatPostgresCountsTwice(@TempDir Path folder) throws Exception {
        String url = Postgres.shared()
                .newDatabase(
                        "CREATE TABLE sales (store char(5), town text, amount numeric)",
                        "INSERT INTO sales VALUES ('007', 'Leeds', 10), ('007', 'Leeds', 0.25), ('008', 'York', 20.5),"
                                + " ('008', 'York', 20.5), (NULL, '=Hull', 1)");
        Path old = Files.writeString(
                folder.resolve("old.sql"),
                "\uFEFFSELECT store, town, SUM(amount)\r\nFROM $(db).public.sales GROUP BY store, town -- old\r\nGO\r\n",
                StandardCharsets.UTF_16LE);
        try (TestServer server =
                linkedTo(Links.settings(url, Postgres.USER, Postgres.PASSWORD) + ", numericScale: 2")) {
            Run run = Run.on(
                    server,
                    "compare",
                    "--left-file",
                    old.toString(),
                    "-vdb=old",
                    "--right",
                    NEW,
                    "--key=store",
                    "--format=csv");

            assertThat(run.lines(1))
                    .containsExactly(
                            "status,store,town_left,town_right,total_left,total_right,total_difference,total_ratio,differs_in,left_rows,right_rows",
                            "only left,,'=Hull,,1.00,,,,,1,0",
                            "different,\"008  \",York,York,41.00,20.50,20.50,2.0,total,1,1");
            assertThat(run.err()).contains("1 different, 1 only left", "3 on the left, 2 on the right");
        }
    }

    @Test
    void caseCountsBesideACaseInsensitiveServerUnlessIgnored() throws Exception {
        try (TestServer old = TestServer.start((builder, folder) -> builder.lakehouse(
                        TestServer.DATABASE,
                        new Configuration.Lakehouse(
                                folder.resolve(TestServer.DATABASE).toString(), Collation.CASE_INSENSITIVE, null)));
                TestServer server =
                        linkedTo(Links.settings(old.url() + ";databaseName=lh_raw", "sa", TestServer.PASSWORD))) {
            Run.on(
                            old,
                            "query",
                            "CREATE VIEW dbo.totals AS SELECT CAST(t AS char(9)) AS Town, CAST(m AS money) AS Total, Id"
                                    + " FROM (VALUES ('LEEDS', 10.25, 7), ('York', 20.5001, 8)) v(t, m, Id)")
                    .lines(0);
            String left = "--left=SELECT * FROM old.dbo.totals";

            assertThat(Run.on(server, "compare", left, "--right", NEW, "--key=town")
                            .err())
                    .contains("1 different, 1 only left, 1 only right");
            Run lenient = Run.on(
                    server,
                    "compare",
                    left,
                    "--right",
                    NEW,
                    "--key=town",
                    "--ignore-case",
                    "--tolerance=0.0001",
                    "--format=json");
            assertThat(lenient.lines(0)).containsExactly("[]");
            assertThat(lenient.err()).contains("The sides match");
        }
    }

    @Test
    void emptySidesDifferAndAFaultIsNoDifference() {
        TestServer server = TestServer.shared();
        String none = "SELECT 1 AS k WHERE 1 = 0";

        Run empty = Run.on(server, "compare", "--left", none, "--right", none, "--key=k");
        Run faulty = Run.on(server, "compare", "--left", none, "--right", "SELECT k\nFROM missing", "--key=k");

        assertThat(empty.lines(1)).anyMatch(line -> line.startsWith("both empty"));
        assertThat(faulty.lines(2)).isEmpty();
        assertThat(faulty.err()).hasLineCount(1).contains("Error 208, line 2 of the right query");
    }

    @Test
    void aCommentThatEndsInABackslashKeepsTheNextLine() {
        for (String lineBreak : List.of("\n", "\r\n")) {
            String two = "SELECT 1 -- from C:\\reports\\" + lineBreak + "+ 1";

            assertThat(Run.on(TestServer.shared(), "compare", "--left", two, "--right=SELECT 1", "--key=1")
                            .err())
                    .contains("1 only left, 1 only right");
        }
    }

    private static TestServer linkedTo(String settings) {
        return TestServer.start((builder, folder) -> Links.add(builder, folder, "old", settings));
    }
}
