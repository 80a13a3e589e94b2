package io.lakeport.wire.http;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.Map;

/** @param path the decoded values of the route's {@code {name}} segments */
public record HttpRequest(
        Map<String, String> path, Map<String, List<String>> query, HttpHeaders headers, byte[] body, Client client) {
    /** The first value of a parameter in the address, or an empty text. */
    public String parameter(String name) {
        return query.getOrDefault(name, List.of("")).get(0);
    }

    /** @param address its IP address */
    public record Client(String address, boolean encrypted) {}
}
