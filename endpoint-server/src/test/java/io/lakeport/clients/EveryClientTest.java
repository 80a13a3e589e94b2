package io.lakeport.clients;

import static io.lakeport.testing.Sql.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.lakeport.testing.TestServer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a person does first, through each real driver. */
@Timeout(180)
class EveryClientTest {
    private static final String ENDLESS =
            "SELECT a.sale_id FROM stockline.sales a, stockline.sales b, stockline.sales c, stockline.sales d";
    private static TestServer server;

    interface Opener {
        Client open(int port) throws Exception;
    }

    @BeforeAll
    static void start() {
        server = TestServer.start();
        server.table("café.menü")
                .append("SELECT 1 AS id, '" + Sample.TEXT + "' AS größe, 2.50::DECIMAL(6, 2) AS price");
        server.table("commits").append("SELECT 1 AS n");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static Stream<Named<Opener>> clients() {
        return Stream.of(
                jdbc("mssql-jdbc", "jdbc:sqlserver://%s;databaseName=lh_raw;trustServerCertificate=true"),
                jdbc("Lakeport's driver", "jdbc:lakeport://%s/lh_raw?trustServerCertificate=true"),
                jdbc("jTDS", "jdbc:jtds:sqlserver://%s/lh_raw"),
                named("Vert.x", VertxClient::new),
                named("tedious", ScriptClient::tedious),
                named("go-sqlcmd", SqlcmdClient::new),
                named("pyodbc on FreeTDS", ScriptClient::pyodbc),
                named("pymssql", ScriptClient::pymssql),
                named("SqlClient", ScriptClient::sqlClient));
    }

    @ParameterizedTest
    @MethodSource("clients")
    void browsesQueriesCancelsAndSeesNewCommits(Opener opener) throws Exception {
        try (Client client = opener.open(server.port())) {
            assertThat(client.tables()).contains("stockline.sales", "café.menü");
            assertThat(client.columns("café", "menü"))
                    .satisfiesExactly(
                            column -> assertThat(column).isEqualTo("id int"),
                            // The catalog procedures of drivers older than varchar(max) call it text.
                            column -> assertThat(column).isIn("größe varchar", "größe text"),
                            column -> assertThat(column).isEqualTo("price decimal"));

            String query = "SELECT größe, ? AS echo FROM café.menü WHERE id = ? AND größe = ? AND ? IS NULL";
            assertThat(client.query(query, "ü😀", 1, Sample.TEXT, null)).containsExactly(List.of(Sample.TEXT, "ü😀"));
            assertThat(client.query(query, "x", 2, Sample.TEXT, null)).isEmpty();

            refusal(24559, () -> client.query("DELETE FROM café.menü"));
            assertThat(refusal(208, () -> client.query("SELECT * FROM größe")).getMessage())
                    .contains("größe");

            client.cancel(ENDLESS);

            int before = Integer.parseInt(count(client));
            server.table("commits").append("SELECT 1 AS n");
            assertThat(count(client)).isEqualTo(Integer.toString(before + 1));

            readsEveryType(client);
        }
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(strings = {"MARS_Connection=no", "MARS_Connection=yes"})
    void microsoftsOdbcDriverDoesTheSame(String options) throws Exception {
        browsesQueriesCancelsAndSeesNewCommits(port -> ScriptClient.microsoftOdbc(port, options));
    }

    static Stream<Named<Opener>> bulkLoaders() {
        return Stream.of(named("tedious", ScriptClient::tedious), named("SqlBulkCopy", ScriptClient::sqlClient));
    }

    @ParameterizedTest
    @MethodSource("bulkLoaders")
    void aBulkLoadFillsOnlyATempTable(Opener opener) throws Exception {
        try (ScriptClient client = (ScriptClient) opener.open(server.port())) {
            List<List<Object>> rows = List.of(List.of(1, Sample.TEXT), Arrays.asList(2, null));
            refusal(24559, () -> client.ask("load", "café.menü", rows));

            client.ask("batch", "CREATE TABLE #menu (id int, größe varchar(max) NULL)");
            client.ask("load", "#menu", rows);

            assertThat(client.query("SELECT * FROM #menu ORDER BY id"))
                    .containsExactly(List.of("1", Sample.TEXT), Arrays.asList("2", null));
        }
    }

    @Test
    void odbcScrollsAStaticCursor() throws Exception {
        List<String> command = Toolbox.PYTHON.command(server.port(), Toolbox.script("odbc_cursor.py"));
        try (Conversation script = new Conversation(command)) {
            assertThat(script.hear())
                    .isEqualTo("columns 1, last 23, prior 22, absolute 5, relative 3, first 1, next 2");
        }
    }

    private static void readsEveryType(Client client) {
        SoftAssertions.assertSoftly(softly -> Sample.ALL.forEach(sample -> softly.assertThatCode(() -> {
                    List<String> row = client.query(sample.query()).get(0);
                    assertThat(sample.meaning().apply(row.get(0)))
                            .isEqualTo(sample.meaning().apply(sample.text()));
                    assertThat(row.get(1)).isNull();
                    assertThat(row.get(2)).isEqualTo(row.get(0));
                })
                .as(sample.type())
                .doesNotThrowAnyException()));
    }

    private static String count(Client client) throws Exception {
        return client.query("SELECT COUNT(*) AS n FROM commits").get(0).get(0);
    }

    private static Named<Opener> jdbc(String name, String url) {
        return named(name, port -> new JdbcClient(url, port));
    }
}
