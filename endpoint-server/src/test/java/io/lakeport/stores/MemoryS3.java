package io.lakeport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The bucket {@code lakes}, in S3's protocol with its pages of 1,000, for more objects than an emulator takes in a test. */
final class MemoryS3 implements AutoCloseable {
    private static final int PAGE = 1000;

    final NavigableMap<String, Supplier<byte[]>> objects = new ConcurrentSkipListMap<>();
    final AtomicInteger requests = new AtomicInteger();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);

    MemoryS3() throws IOException {
        server.createContext("/lakes", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                // Each reply closes its connection, which spares the wait for a delayed acknowledgement.
                exchange.getResponseHeaders().add("Connection", "close");
                if (exchange.getRequestURI().getRawQuery() == null) {
                    read(exchange);
                } else {
                    list(exchange);
                }
            }
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    private void list(HttpExchange exchange) throws IOException {
        Map<String, String> query = new HashMap<>();
        for (String pair : exchange.getRequestURI().getRawQuery().split("&", -1)) {
            String[] parts = (pair + "=").split("=", -1);
            query.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        String prefix = query.getOrDefault("prefix", "");
        String after = query.getOrDefault("continuation-token", query.getOrDefault("start-after", prefix));
        int most = Math.min(PAGE, Integer.parseInt(query.get("max-keys")));
        StringBuilder xml = new StringBuilder("<ListBucketResult>");
        String key = objects.higherKey(after);
        for (int count = 0; count < most && key != null && key.startsWith(prefix); count++) {
            int slash = key.indexOf('/', prefix.length());
            xml.append(
                    slash < 0
                            ? "<Contents><Key>" + key + "</Key><Size>1</Size><ETag>tag</ETag>"
                                    + "<LastModified>2024-01-01T00:00:00Z</LastModified></Contents>"
                            : "<CommonPrefixes><Prefix>" + key.substring(0, slash + 1) + "</Prefix></CommonPrefixes>");
            after = slash < 0 ? key : key.substring(0, slash + 1) + "~";
            key = objects.higherKey(after);
        }
        boolean goesOn = key != null && key.startsWith(prefix);
        xml.append("<IsTruncated>" + goesOn + "</IsTruncated>")
                .append(goesOn ? "<NextContinuationToken>" + after + "</NextContinuationToken>" : "");
        reply(exchange, 200, (xml + "</ListBucketResult>").getBytes(UTF_8));
    }

    private void read(HttpExchange exchange) throws IOException {
        Supplier<byte[]> object = objects.get(exchange.getRequestURI().getPath().substring("/lakes/".length()));
        if (object == null) {
            reply(exchange, 404, "<Error><Code>NoSuchKey</Code></Error>".getBytes(UTF_8));
            return;
        }
        byte[] bytes = object.get();
        String[] range = Objects.toString(exchange.getRequestHeaders().getFirst("Range"), "bytes=0-99999999")
                .split("[=-]", -1);
        int start = Integer.parseInt(range[1]);
        int end = Math.min(bytes.length, Integer.parseInt(range[2]) + 1);
        exchange.getResponseHeaders().add("ETag", "tag");
        exchange.getResponseHeaders().add("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT");
        exchange.getResponseHeaders().add("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + bytes.length);
        reply(exchange, start < end ? 200 : 416, Arrays.copyOfRange(bytes, Math.min(start, end), end));
    }

    private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
        if (exchange.getRequestMethod().equals("HEAD") || body.length == 0) {
            exchange.getResponseHeaders().add("Content-Length", String.valueOf(body.length));
            exchange.sendResponseHeaders(status, -1);
        } else {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
