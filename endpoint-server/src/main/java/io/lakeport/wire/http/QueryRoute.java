package io.lakeport.wire.http;

import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Session;
import java.util.Map;

/** Runs T-SQL in a session of the caller's that lasts as long as the request, and streams what it produces. */
public record QueryRoute(Endpoint endpoint) {
    public void addTo(Routes routes) {
        routes.add("POST", "/v1/query", this::answer);
    }

    private HttpReply answer(HttpRequest request) {
        QueryRequest query;
        try {
            query = QueryRequest.parse(request.body());
        } catch (IllegalArgumentException invalid) {
            return HttpReply.text(400, String.valueOf(invalid.getMessage()));
        }
        return HttpLogin.withSession(
                endpoint,
                HttpLogin.of(request, query.database(), query.application()),
                session -> new HttpReply(
                        200,
                        Map.of("Content-Type", "application/x-ndjson"),
                        new HttpReply.Streamed(stream -> run(session, query, stream))));
    }

    private static void run(Session session, QueryRequest query, ReplyStream stream) {
        QueryEvents events = new QueryEvents(stream, query);
        try (session) {
            session.onKill(stream::abort);
            for (ScriptBatches.Batch batch : query.batches()) {
                events.batchBegan(batch);
                for (int i = 0; i < batch.times() && !stream.cancellation().isCancelled(); i++) {
                    session.runBatch(batch.sql(), events, stream.cancellation());
                }
            }
        }
        // If the server had a reason to stop it, the client has had that as an error.
        if (stream.cancellation().isCancelled()
                && stream.cancellation().reason().isEmpty()) {
            stream.abort();
        } else {
            events.end();
        }
    }
}
