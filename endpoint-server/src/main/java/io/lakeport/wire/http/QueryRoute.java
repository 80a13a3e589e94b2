package io.lakeport.wire.http;

import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Session;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs T-SQL in a session of the caller's that lasts as long as the request, and streams what it produces. */
public record QueryRoute(Endpoint endpoint) {
    public void addTo(Routes routes) {
        routes.add("POST", "/v1/query", this::answer);
    }

    private HttpReply answer(HttpRequest request) {
        return parsing(
                request,
                query -> HttpLogin.withSession(
                        endpoint,
                        HttpLogin.of(request, query.database(), query.application()),
                        session -> reply(session, query)));
    }

    public static HttpReply parsing(HttpRequest request, Function<QueryRequest, HttpReply> answer) {
        QueryRequest query;
        try {
            query = QueryRequest.parse(request.body());
        } catch (IllegalArgumentException invalid) {
            return HttpReply.text(400, String.valueOf(invalid.getMessage()));
        }
        return answer.apply(query);
    }

    /** Runs the query, and closes the session. */
    public static HttpReply reply(Session session, QueryRequest query) {
        return streaming(stream -> {
            QueryEvents events = new QueryEvents(stream, query, new QueryEvents.Observer() {});
            try (session) {
                session.onKill(stream::abort);
                events.run(session, stream.cancellation());
            }
            events.end();
        });
    }

    public static HttpReply streaming(Consumer<ReplyStream> events) {
        return new HttpReply(200, Map.of("Content-Type", "application/x-ndjson"), new HttpReply.Streamed(events));
    }
}
