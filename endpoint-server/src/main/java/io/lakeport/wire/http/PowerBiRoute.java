package io.lakeport.wire.http;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Session;
import io.lakeport.tsql.error.SqlException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code .pbids} file that opens Power BI Desktop on a lakehouse. It holds no credentials. */
public record PowerBiRoute(Endpoint endpoint, int sqlPort) {
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:.]+])(:\\d+)?");

    public void addTo(Routes routes) {
        routes.add("GET", "/v1/lakehouses/{name}/connection.pbids", this::answer);
    }

    private HttpReply answer(HttpRequest request) {
        return answer(request, database -> HttpLogin.of(request, database).map(endpoint::open));
    }

    /** @param signIn opens a session in a database, if the request has credentials */
    public HttpReply answer(HttpRequest request, Function<String, Optional<Session>> signIn) {
        // The name by which the browser reached this server is one that Power BI, on the same machine, can use too.
        Matcher host = HOST.matcher(request.headers().get("Host", ""));
        String asked =
                request.query().getOrDefault("mode", List.of("DirectQuery")).get(0);
        String mode = Stream.of("DirectQuery", "Import")
                .filter(asked::equalsIgnoreCase)
                .findFirst()
                .orElse(null);
        if (!host.matches()) {
            return HttpReply.text(400, "The Host header must name this server.");
        } else if (mode == null) {
            return HttpReply.text(400, "The mode must be DirectQuery or Import.");
        }
        try (Session session =
                signIn.apply(request.path().getOrDefault("name", "")).orElse(null)) {
            return session == null ? challenge() : file(host.group(1) + "," + sqlPort, session.database(), mode);
        } catch (SqlException refusal) {
            int status = HttpLogin.statusOf(refusal);
            return status == 401 ? challenge() : HttpReply.text(status, refusal.getMessage());
        }
    }

    private static HttpReply file(String server, String database, String mode) {
        ObjectNode file = JsonNodeFactory.instance.objectNode().put("version", "0.1");
        ObjectNode connection = file.putArray("connections").addObject();
        connection
                .putObject("details")
                .put("protocol", "tds")
                .putObject("address")
                .put("server", server)
                .put("database", database);
        connection.put("mode", mode);
        String name = URLEncoder.encode(database, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        return HttpReply.json(200, file).with("Content-Disposition", "attachment; filename*=UTF-8''" + name + ".pbids");
    }

    /** It makes a browser ask for a user and password. */
    private static HttpReply challenge() {
        return HttpReply.text(401, "Sign in with Basic or Bearer authentication.")
                .with("WWW-Authenticate", "Basic realm=\"Lakeport\", charset=\"UTF-8\"");
    }
}
