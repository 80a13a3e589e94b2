package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration.Oidc;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class QueryCommandTest {
    private static final String AUDIENCE = "api://lakeport";
    private static final String ENDLESS =
            "SELECT a.store_id FROM stockline.sales a, stockline.sales b, stockline.sales c";

    private final TestServer server = TestServer.shared();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
    void runsAScriptAsSqlcmdWould(String charset, boolean marked) throws IOException {
        String script = """
                :on error exit
                :setvar Town "Å ""1\"""
                -- $(unset) and GO mean nothing here, and nor does a '
                SELECT N'$(town)' AS [a
                GO
                b], $(n) AS n /* /*
                GO
                */ $(unset) */
                go 2 -- twice
                SELECT '$(HOME_TOWN)' AS c
                GO""";
        Path file = Files.writeString(
                folder.resolve("a.sql"),
                (marked ? "\uFEFF" : "") + script.replace("\n", "\r\n"),
                Charset.forName(charset));

        Run run = Run.with(
                Map.of("LAKEPORT_PASSWORD", TestServer.PASSWORD, "HOME_TOWN", "Leeds"),
                new StringWriter(),
                server,
                "query",
                "--format=json",
                "-v",
                "N=7",
                "--file",
                file.toString());

        String first = "  {\"a\\r\\nGO\\r\\nb\": \"Å \\\"1\\\"\", \"n\": 7}";
        assertThat(run.lines(0))
                .containsExactly("[", first, "]", "", "[", first, "]", "", "[", "  {\"c\": \"Leeds\"}", "]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1~GO~SELECT $(x)       | Line 3: The variable x has no value
            SELECT '$(LAKEPORT_PASSWORD)' | has no value
            SELECT 1~GO 0                 | GO takes a count
            SELECT 1~:r other.sql         | Line 2: The sqlcmd command :r is not supported
            -- SELECT 1~GO~/* none */     | There is no SQL to run
            """)
    void aFaultyScriptRunsNotAtAll(String script, String cause) {
        Run run = query("--fail-if-rows", "--", script.replace('~', '\n'));

        assertThat(run.lines(2)).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains(cause);
    }

    @Test
    void rawCsvLeavesTextAlone() {
        String sql = "SELECT '=1' AS [@a], ' -2' AS b, CAST('0001-01-01T01:02:03.04' AS datetime2(3)) AS c,"
                + " CAST('1582-10-10' AS date) AS d, CAST('2024-02-29T10:00:00.003' AS datetime) AS e, CAST('2024-02-29' AS datetime2(0)) AS f";
        String moments = ",0001-01-01 01:02:03.040,1582-10-10,2024-02-29 10:00:00.003,2024-02-29 00:00:00";

        assertThat(query("--format=csv", sql).lines(0)).containsExactly("'@a,b,c,d,e,f", "'=1,' -2" + moments);
        assertThat(query("--format=csv", "--raw", sql).lines(0))
                .containsExactly("@a,b,c,d,e,f", "=1,\" -2\"" + moments);
    }

    @Test
    void anErrorAfterRowsIsAFailure() {
        Run run =
                query("--format=json", "--fail-if-rows", "SELECT 1 / (300000 - value) FROM GENERATE_SERIES(1, 300000)");

        assertThat(run.lines(2)).doesNotContain("]");
        assertThat(run.err()).hasLineCount(1).contains("8134");
    }

    @Test
    void messagesBeforeAnErrorAreShown() {
        assertThat(query("PRINT 'so far'; THROW 50001, 'no further', 1").err().lines())
                .containsExactly("so far", "lakeport: Error 50001, line 1: no further");
    }

    @Test
    void aClosedOutputEndsTheQuery() throws IOException {
        Writer closed = Writer.nullWriter();
        closed.close();

        Run run = Run.with(Map.of("LAKEPORT_PASSWORD", TestServer.PASSWORD), closed, server, "query", ENDLESS);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("could not be written");
    }

    @ParameterizedTest
    @ValueSource(strings = {"WAITFOR DELAY '00:00:00.2'\nGO 5000", "WAITFOR DELAY '00:10:00'"})
    void theTimeoutCoversTheWholeRun(String script) {
        Run run = query("--timeout=2", script);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("timeout of 2 s");
    }

    @Test
    void aTransactionKeepsAllOrNothing() throws Exception {
        String view = "CREATE VIEW dbo.half_done AS SELECT 1 AS a\nGO\n";

        assertThat(query("--transaction", view + "SELECT * FROM missing").err()).contains("Error 208, line 3");
        assertThat(query("BEGIN TRANSACTION\nGO\n" + view).err()).contains("left a transaction open");
        assertThat(query("--format=csv", "SELECT COUNT(*) AS n FROM sys.views WHERE name = 'half_done'")
                        .lines(0))
                .containsExactly("n", "0");
    }

    @Test
    void signsInWithATokenFromTheEnvironmentOrAFile() throws Exception {
        MockOAuth2Server issuer = new MockOAuth2Server();
        issuer.start(InetAddress.getLoopbackAddress(), 0);
        try (TestServer own = TestServer.start((settings, unused) ->
                settings.oidc(new Oidc(issuer.issuerUrl("t").toString(), AUDIENCE)))) {
            Run.on(own, "query", "--transaction", "CREATE USER job FROM EXTERNAL PROVIDER")
                    .lines(0);
            String token = issuer.issueToken("t", "job", AUDIENCE).serialize();
            Path file = Files.writeString(folder.resolve("token"), token + "\r\n");
            String who = "SELECT USER_NAME() AS u";

            assertThat(Run.with(Map.of("LAKEPORT_ACCESS_TOKEN", token), new StringWriter(), own, "query", who)
                            .lines(0))
                    .contains("job");
            assertThat(Run.on(own, "query", "--access-token-file", file.toString(), who)
                            .lines(0))
                    .contains("job");
        } finally {
            issuer.shutdown();
        }
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, 2", "UTF-16LE, 1"})
    void aScriptInAnotherEncodingIsRefusedWithItsLineAndReadWhenThatIsNamed(String charset, int line)
            throws IOException {
        String file = Files.writeString(
                        folder.resolve("a.sql"), "-- Prices\r\nSELECT N'Café €' AS s", Charset.forName(charset))
                .toString();

        Run refused = query("--file", file);
        assertThat(refused.lines(2)).isEmpty();
        assertThat(refused.err()).contains("line " + line + " is not UTF-8", "--encoding windows-1252");
        assertThat(query("--format=csv", "--encoding", charset, "--file", file).lines(0))
                .containsExactly("s", "Café €");
    }

    private Run query(String... arguments) {
        return Run.on(server, "query", arguments);
    }
}
