package io.lakeport.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.Http;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class QueryRouteTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String ENDLESS_SUM =
            "SELECT MAX(SQRT(a.value + b.value)) FROM GENERATE_SERIES(1, 2000000) a CROSS JOIN GENERATE_SERIES(1, 2000000) b";
    private static final String ENDLESS_ROWS = "SELECT value FROM GENERATE_SERIES(1, 2000000000)";

    private final TestServer server = TestServer.shared();
    private final Http sa = new Http(server, "sa");

    @Test
    void tellsAllThatAScriptProducesInOrder() throws Exception {
        String script =
                "SELECT 1 AS n INTO #t; PRINT '$(kept)'\nGO\nSELECT n, NULL AS m FROM #t\nSELECT * FROM missing";

        assertThat(run(Map.of("sql", script)).replace('"', '\'').lines())
                .containsExactly(
                        "{'type':'done','rowCount':1}",
                        "{'type':'message','text':'$(kept)'}",
                        "{'type':'columns','columns':[{'name':'n','type':'int'},{'name':'m','type':'int'}]}",
                        "{'type':'rows','rows':[['1',null]]}",
                        "{'type':'done','rowCount':1}",
                        "{'type':'error','number':208,'severity':16,'procedure':null,'line':4,'text':'Invalid object name 'missing'.'}",
                        "{'type':'end'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint            | -9223372036854775807
            decimal(38,20)    | 0.00000000000000000010
            money             | 922337203685477.5807
            real              | 0.1
            bit               | 1
            date              | 0001-01-01
            time(7)           | 23:59:59.9999999
            datetime          | 2024-02-29 01:02:03.997
            datetime2(0)      | 2024-02-29 00:00:00
            datetimeoffset(3) | 2024-02-29 01:02:03.120 +05:45
            uniqueidentifier  | 6F9619FF-8B86-D011-B42D-00C04FC964FF
            nvarchar(9)       | å😀"
            """)
    void aValueIsTheTextThatItWasWrittenAs(String type, String text) throws Exception {
        String value = "CAST(N'" + text + "' AS " + type + ")";
        String reply = run(Map.of("sql", "SELECT " + value + ", CAST(" + value + " AS sql_variant), 0x0aFF"));

        assertThat(events(reply).get(1).get("rows").get(0))
                .map(JsonNode::asText)
                .containsExactly(text, text, "0x0AFF");
    }

    @Test
    void aResultThatACaughtErrorEndsIsNotCalledWhole() throws Exception {
        // Wide rows, so that the first leave before the last is computed.
        String script = "BEGIN TRY SELECT 1 / (200000 - value)" + ", CAST(value AS decimal(38))".repeat(8)
                + " FROM GENERATE_SERIES(1, 200000) END TRY BEGIN CATCH SELECT ERROR_NUMBER() END CATCH";
        assertThat(events(run(Map.of("sql", script, "rows", false))))
                .map(event -> event.get("type").asText())
                .filteredOn(type -> !type.equals("rows"))
                .containsExactly("columns", "cut", "columns", "done", "end");
    }

    @Test
    void givesEachResultAsCsvThatASpreadsheetWillNotRun() throws Exception {
        String reply = run(Map.of("sql", "SELECT '=cmd' AS [@a], -1 AS b; SELECT '' AS c", "csv", true, "rows", false));

        assertThat(events(reply)).noneMatch(event -> event.has("rows"));
        assertThat(events(reply).stream()
                        .flatMap(event -> event.path("csv").asText().lines()))
                .containsExactly("'@a,b", "'=cmd,-1", "c", "\"\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{",
                "{'sql': 1}",
                "{'sql': 'GO 0'}",
                "{'sql': '', 'db': 'x'}",
                "{'sql': '', 'csv': 'yes'}"
            })
    void refusesAFaultyBody(String body) throws Exception {
        assertThat(sa.post("/v1/query", body.replace('\'', '"')).statusCode()).isEqualTo(400);
    }

    @Test
    void refusesStrangersWithoutMakingABrowserAsk() throws Exception {
        HttpResponse<String> reply = new Http(server, "nobody").post("/v1/query", "{\"sql\": \"SELECT 1\"}");

        assertThat(reply.statusCode()).isEqualTo(401);
        assertThat(reply.headers().allValues("WWW-Authenticate")).containsExactly("Bearer");
        assertThat(sa.post("/v1/query", "{\"sql\": \"\", \"database\": \"missing\"}")
                        .statusCode())
                .isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {ENDLESS_SUM, ENDLESS_ROWS})
    void aClientThatLeavesEndsItsQueryAndItsSession(String sql) throws Exception {
        try (Sql admin = Sql.asAdministrator(server)) {
            Socket client = start(sql);
            try (client) {
                Patience.until(() -> !sessions(admin).isEmpty());
            }
            Patience.until(() -> admin.rows("SELECT 1 FROM sys.dm_exec_sessions WHERE program_name = 'endless'")
                    .isEmpty());
            assertThat(admin.rows(
                            "SELECT status FROM queryinsights.exec_requests_history WHERE command = '" + sql + "'"))
                    .containsOnly("Canceled");
        }
    }

    @Test
    void aKilledQuerysReplyHasNoEnd() throws Exception {
        try (Sql admin = Sql.asAdministrator(server);
                Socket client = start("WAITFOR DELAY '01:00'")) {
            Patience.until(() -> !sessions(admin).isEmpty());
            admin.run("KILL " + sessions(admin).get(0));

            assertThat(new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("chunked\r\n\r\n");
            Patience.until(() -> sessions(admin).isEmpty());
        }
    }

    private static List<String> sessions(Sql admin) throws Exception {
        return admin.rows(
                "SELECT session_id FROM sys.dm_exec_sessions WHERE program_name = 'endless' AND status = 'running'");
    }

    private Socket start(String sql) throws Exception {
        String body = JSON.writeValueAsString(Map.of("sql", sql, "application", "endless"));
        Socket socket = new Socket("127.0.0.1", server.httpPort());
        String request = "POST /v1/query HTTP/1.1\r\nAuthorization: " + sa.authorization() + "\r\nContent-Length: "
                + body.length() + "\r\n\r\n" + body;
        socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    private String run(Map<String, Object> request) throws Exception {
        return sa.post("/v1/query", JSON.writeValueAsString(request)).body();
    }

    private static List<JsonNode> events(String reply) throws Exception {
        return JSON.readerFor(JsonNode.class).<JsonNode>readValues(reply).readAll();
    }
}
