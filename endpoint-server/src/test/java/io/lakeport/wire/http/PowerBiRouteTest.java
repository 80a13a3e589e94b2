package io.lakeport.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.Http;
import io.lakeport.testing.TestServer;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

/** The file's form is that of "Using PBIDS files to get data" in Power BI's documentation. */
class PowerBiRouteTest {

    private final TestServer server = TestServer.shared();

    @Test
    void namesTheSqlPortAndTheLakehouse() throws Exception {
        HttpResponse<String> reply = get("lh_raw/connection.pbids?mode=import", "sa");

        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(reply.body())).isEqualTo(json.readTree("""
                {"version": "0.1", "connections": [{"mode": "Import", "details": {"protocol": "tds",
                  "address": {"server": "127.0.0.1,%d", "database": "lh_raw"}}}]}""".formatted(server.port())));
        assertThat(reply.headers().firstValue("Content-Disposition"))
                .hasValue("attachment; filename*=UTF-8''lh_raw.pbids");
        assertThat(get("lh_raw/connection.pbids", "sa").body()).contains("DirectQuery");
    }

    @Test
    void refusesStrangersUnknownLakehousesAndUnknownModes() throws Exception {
        HttpResponse<String> stranger = get("lh_raw/connection.pbids", "stranger");

        assertThat(stranger.statusCode()).isEqualTo(401);
        assertThat(stranger.headers().firstValue("WWW-Authenticate")).isPresent();
        assertThat(get("missing/connection.pbids", "sa").statusCode()).isEqualTo(404);
        assertThat(get("lh_raw/connection.pbids?mode=dual", "sa").statusCode()).isEqualTo(400);
    }

    private HttpResponse<String> get(String path, String login) throws Exception {
        return new Http(server, login).get("/v1/lakehouses/" + path);
    }
}
