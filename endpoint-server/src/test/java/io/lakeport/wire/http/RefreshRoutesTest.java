package io.lakeport.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RefreshRoutesTest {
    private static final String ROUTE = "/v1/lakehouses/lh_raw/refreshMetadata";

    @AutoClose
    private static final TestServer SERVER = TestServer.start();

    @BeforeAll
    static void addUsersAndABrokenTable() throws Exception {
        try (Connection sa = SERVER.connect()) {
            for (String login : List.of("reader", "clerk", "outsider")) {
                ResultText.results(sa, "CREATE LOGIN " + login + " WITH PASSWORD = '" + TestServer.PASSWORD + "'");
            }
            ResultText.results(
                    sa,
                    "CREATE USER reader; GRANT SELECT TO reader; DENY SELECT ON SCHEMA::stockline TO reader;"
                            + " CREATE USER clerk; GRANT SELECT ON stockline.stores TO clerk");
        }
        SERVER.table("broken").append("SELECT 1 AS id");
        Files.writeString(SERVER.table("broken").folder().resolve("_delta_log/00000000000000000001.json"), "{\"add");
    }

    @Test
    void bothRoutesReportOnEachTable() throws Exception {
        for (String route : List.of(ROUTE, "/v1/workspaces/any/sqlEndpoints/lh_raw/refreshMetadata")) {
            JsonNode reply = post(route, basic("sa"), "{\"timeout\": {\"value\": 1, \"timeUnit\": \"Minutes\"}}", 200);
            assertThat(reply.findValuesAsText("tableName"))
                    .containsExactly("dbo.broken", "stockline.products", "stockline.sales", "stockline.stores");
            assertThat(reply.findValuesAsText("status")).containsExactly("Failure", "Success", "Success", "Success");
            assertThat(reply.at("/value/0/error/message").asText()).contains("01.json", "half written");
        }
    }

    @Test
    void aCallerHearsOnlyOfTheTablesThatTheyMaySee() throws Exception {
        assertThat(post(ROUTE, basic("reader"), "", 200).findValuesAsText("tableName"))
                .containsExactly("dbo.broken");
        String body = "{\"tables\": [{\"schema\": \"stockline\", \"tableNames\": [\"stores\", \"sales\", \"a]b\"]}]}";
        JsonNode reply = post(ROUTE, basic("clerk"), body, 200);
        assertThat(reply.findValuesAsText("status")).containsExactly("Success", "Failure", "Failure");
        assertThat(reply.findValuesAsText("message")).allMatch(message -> message.startsWith("Invalid object name"));
    }

    @Test
    void eachRefusalHasItsStatus() throws Exception {
        for (String header : List.of("None", "Basic !", "Basic c2E6d3Jvbmc=", "Bearer not-a-token")) {
            post(ROUTE, header, "", 401);
        }
        post(ROUTE, basic("clerk"), "", 403);
        assertThat(post(ROUTE, basic("outsider"), "", 404).get("errorCode").asText())
                .isEqualTo("ItemNotFound");
        post(ROUTE.replace("lh_raw", "missing"), basic("sa"), "", 404);
        for (String body : List.of("{", "[]", "{\"timeout\": 5}", "{\"tables\": [\"t\"]}")) {
            post(ROUTE, basic("sa"), body, 400);
        }
    }

    private static String basic(String user) {
        return "Basic "
                + Base64.getEncoder()
                        .encodeToString((user + ":" + TestServer.PASSWORD).getBytes(StandardCharsets.UTF_8));
    }

    private static JsonNode post(String route, String authorization, String body, int status) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + SERVER.httpPort() + route))
                .header("Authorization", authorization)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return new ObjectMapper().readTree(response.body());
    }
}
