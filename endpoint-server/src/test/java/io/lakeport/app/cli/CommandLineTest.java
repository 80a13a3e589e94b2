package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class CommandLineTest {
    private static final String TRUST = "--trust-server-certificate";

    private final TestServer server = TestServer.shared();
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --lakehouse a=DIR/missing                           | missing does not exist
            --workspace DIR/faulty.yaml                         | is not a folder
            --lakehouse a                                       | NAME=LOCATION
            --lakehouse a=DIR --port TAKEN                      | Choose another with --port
            --lakehouse a=DIR --port 0 --http-port TAKEN        | Choose another with --http-port
            --lakehouse a=DIR --port many                       | is not an int
            --config DIR/faulty.yaml                            | line 2: unknown key 'lakehouse'. Did you mean 'lakehouses'?
            --config DIR/missing.yaml                           | does not exist
            --port 0                                            | nothing to serve
            """)
    void aStartThatFailsSaysWhyInOneLine(String flags, String cause) throws IOException {
        Files.writeString(folder.resolve("faulty.yaml"), "port: 0\nlakehouse: {}\n");
        String[] arguments = Stream.of(("serve --state DIR/state " + flags).split(" "))
                .map(word -> word.replace("DIR", folder.toString()).replace("TAKEN", Integer.toString(server.port())))
                .toArray(String[]::new);

        assertThat(run(arguments)).isEqualTo(2);
        assertThat(err.toString()).hasLineCount(1).contains(cause);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void printsATable() {
        assertThat(query(
                        TRUST,
                        "SELECT store_id, store_name FROM stockline.stores WHERE store_id IN (1, 10) ORDER BY 1"))
                .isZero();
        assertThat(out.toString()).isEqualToNormalizingNewlines("""
                store_id  store_name
                --------  ----------
                       1  Leeds
                      10  Portsmouth
                (2 rows)
                """);
    }

    @Test
    void csvKeepsTextAsTextAndNullApartFromEmpty() {
        query(TRUST, "--format", "csv", "SELECT -1.50 AS n, '=1+1' AS f, 'a,\"b' AS q, '' AS e, NULL AS x");

        assertThat(out.toString().lines()).containsExactly("n,f,q,e,x", "-1.50,'=1+1,\"a,\"\"b\",\"\",");
    }

    @Test
    void jsonLosesNoColumn() {
        query(TRUST, "--format", "JSON", "SELECT 1 AS a, N'å\"' AS a, CAST(1 AS bit), CAST('2024-02-29' AS date) AS d");

        assertThat(out.toString().lines())
                .containsExactly("[", "  {\"a\": 1, \"a_2\": \"å\\\"\", \"_3\": true, \"d\": \"2024-02-29\"}", "]");
    }

    @Test
    void theExitStatusTellsRowsFromNoRowsFromFailure() {
        assertThat(query(TRUST, "--fail-if-rows", "SELECT 1 WHERE 1 = 0")).isZero();
        assertThat(query(TRUST, "--fail-if-rows", "SELECT 1")).isEqualTo(1);
        assertThat(query(TRUST, "--fail-if-rows", " ")).isEqualTo(2);
        assertThat(query(TRUST, "--fail-if-rows", "SELECT 1; SELECT 1 / 0")).isEqualTo(2);
    }

    @Test
    void runsAFileAsSsmsSavesItAndNamesTheFaultyLine() throws IOException {
        String script = "\uFEFFSELECT 'a\r\ngo\r\nb' AS s /*\r\nGO\r\n*/\r\nGO\r\nSELECT * FROM missing\r\n";
        Path file = Files.writeString(folder.resolve("a.sql"), script, StandardCharsets.UTF_16LE);

        assertThat(query(TRUST, "--file", file.toString())).isEqualTo(2);
        assertThat(out.toString()).contains("a\\r\\ngo\\r\\nb");
        assertThat(err.toString()).hasLineCount(1).contains("Error 208, line 7");
    }

    @Test
    void theExportedCertificateMakesTheServerTrusted() throws IOException {
        assertThat(query("SELECT 1")).isEqualTo(2);
        assertThat(err.toString()).contains("--server-certificate");

        assertThat(run("certificate", "--state", server.configuration().state()))
                .isZero();
        assertThat(out.toString()).doesNotContain("PRIVATE");
        Path file = Files.writeString(folder.resolve("server.pem"), out.toString());

        assertThat(query("--server-certificate", file.toString(), "SELECT 1")).isZero();
    }

    @Test
    void theDemoRunsAQueryAndSaysHowToConnect() throws InterruptedException {
        Thread demo = new Thread(
                () -> run("demo", "--rows", "500", "--folder", folder.toString(), "--port", "0", "--http-port", "0"));
        demo.start();
        while (demo.isAlive() && !out.toString().contains("Ctrl+C")) {
            Thread.sleep(50);
        }
        demo.interrupt();
        demo.join();

        assertThat(err.toString()).isEqualToNormalizingNewlines("Writing 500 sales.\n");
        assertThat(out.toString()).contains("Leeds", "(5 rows)", "jdbc:lakeport://127.0.0.1:");
    }

    @Test
    void exportsTheStateOfARunningServerAndImportsItElsewhere() {
        String live = server.configuration().state();
        String file = folder.resolve("backup.json").toString();
        assertThat(run("state", "export", "--state", live, file)).isZero();
        assertThat(run("state", "import", "--state", folder.resolve("restored").toString(), file))
                .isZero();
        assertThat(run("state", "export", "--state", live, file)).isEqualTo(2);
        assertThat(run("state", "import", "--state", live, file)).isEqualTo(2);
        assertThat(run("state", "export", "--state", folder.toString(), "--force", file))
                .isEqualTo(2);
        assertThat(err.toString())
                .hasLineCount(6)
                .contains("Exported", "leaves out the audit log", "Imported", "Give --force", "in use", "no state in");
    }

    private int query(String... arguments) {
        List<String> start = List.of("query", "--server", "127.0.0.1:" + server.port(), "--database", "lh_raw");
        return run(Stream.concat(start.stream(), Stream.of(arguments)).toArray(String[]::new));
    }

    private int run(String... arguments) {
        return Lakeport.run(
                Map.of("LAKEPORT_PASSWORD", TestServer.PASSWORD),
                new PrintWriter(out),
                new PrintWriter(err),
                arguments);
    }
}
