package io.lakeport.wire.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

public record HttpReply(int status, Map<String, String> headers, Body body) {
    public sealed interface Body {}

    public record Whole(byte[] bytes) implements Body {}

    /** @param writer runs exactly once, even if the client has gone, so it can free what the route took */
    public record Streamed(Consumer<ReplyStream> writer) implements Body {}

    public static HttpReply of(int status, String contentType, byte[] body) {
        return new HttpReply(status, Map.of("Content-Type", contentType), new Whole(body));
    }

    public static HttpReply text(int status, String line) {
        return of(status, "text/plain; charset=utf-8", (line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    public static HttpReply json(int status, JsonNode body) {
        return of(status, "application/json", body.toString().getBytes(StandardCharsets.UTF_8));
    }

    public HttpReply with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new HttpReply(status, all, body);
    }
}
