package io.lakeport.wire.http;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the HTTP port answers. Routes can be added while it serves, and their handlers may block. */
public final class Routes {
    public static final HttpReply NOT_FOUND = HttpReply.text(404, "There is nothing at this address.");

    private record Route(String method, List<String> segments, Function<HttpRequest, HttpReply> handler) {
        @Nullable
        Map<String, String> match(List<String> path) {
            if (path.size() != segments.size()) {
                return null;
            }
            Map<String, String> values = new HashMap<>();
            for (int i = 0; i < path.size(); i++) {
                String segment = segments.get(i);
                if (segment.startsWith("{")) {
                    values.put(segment.substring(1, segment.length() - 1), path.get(i));
                } else if (!segment.equals(path.get(i))) {
                    return null;
                }
            }
            return values;
        }
    }

    private final List<Route> routes = new CopyOnWriteArrayList<>();

    /** @param pattern a path such as {@code /v1/lakehouses/{name}} */
    public Routes add(String method, String pattern, Function<HttpRequest, HttpReply> handler) {
        routes.add(new Route(method, List.of(pattern.split("/", -1)), handler));
        return this;
    }

    HttpReply answer(String method, String uri, HttpHeaders headers, byte[] body, HttpRequest.Client client) {
        return CrossSiteGuard.refusal(method, headers, client)
                .orElseGet(() -> route(method, uri, headers, body, client));
    }

    private HttpReply route(String method, String uri, HttpHeaders headers, byte[] body, HttpRequest.Client client) {
        QueryStringDecoder target = new QueryStringDecoder(uri);
        List<String> path;
        Map<String, List<String>> query;
        try {
            query = target.parameters();
            path = List.of(target.rawPath().split("/", -1)).stream()
                    .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), StandardCharsets.UTF_8))
                    .toList();
        } catch (IllegalArgumentException e) {
            return HttpReply.text(400, "The address has a faulty % escape.");
        }
        Set<String> allowed = new TreeSet<>();
        for (Route route : routes) {
            Map<String, String> values = route.match(path);
            if (values != null) {
                if (route.method().equals(method.equals("HEAD") ? "GET" : method)) {
                    return route.handler().apply(new HttpRequest(values, query, headers, body, client));
                }
                allowed.add(route.method());
            }
        }
        return allowed.isEmpty()
                ? NOT_FOUND
                : HttpReply.text(405, "This address takes another method.").with("Allow", String.join(", ", allowed));
    }
}
