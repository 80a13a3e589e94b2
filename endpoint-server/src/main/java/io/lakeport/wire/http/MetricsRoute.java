package io.lakeport.wire.http;

import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Session;
import io.lakeport.tsql.error.SqlException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** Gives the metrics to those who may see everyone's activity in SQL. */
public record MetricsRoute(Endpoint endpoint, Supplier<String> prometheusText) {
    private static final String IF_PERMITTED = "SELECT 1 WHERE HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1";

    public void addTo(Routes routes) {
        routes.add(
                "GET", "/metrics", request -> HttpLogin.withSession(endpoint, HttpLogin.of(request, ""), this::answer));
    }

    private HttpReply answer(Session session) {
        try (session) {
            if (CollectedRows.of((rows, cancellation) -> session.runBatch(IF_PERMITTED, rows, cancellation))
                    .isEmpty()) {
                return HttpReply.text(403, "The metrics need the permission VIEW SERVER STATE.");
            }
        } catch (SqlException refusal) {
            return HttpReply.text(503, refusal.getMessage());
        }
        return HttpReply.of(
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                prometheusText.get().getBytes(StandardCharsets.UTF_8));
    }
}
