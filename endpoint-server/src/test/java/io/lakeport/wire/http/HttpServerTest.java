package io.lakeport.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Patience;
import io.lakeport.wire.network.Listener;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HttpServerTest {
    private static final HttpServer.Limits IMPATIENT = new HttpServer.Limits(10, Duration.ofSeconds(2));

    private final AtomicBoolean ready = new AtomicBoolean();
    private final Routes routes = new Routes();
    private final Listener listener = new Listener("127.0.0.1", 0, "--http-port", 1);
    private HttpServer server;

    @Test
    void readinessFollowsTheServer() throws Exception {
        HealthRoutes.addTo(routes, ready::get, List::of);

        assertThat(exchange("GET /health/live", "GET /health/ready")).containsSubsequence("200 OK", "503 Service");
        ready.set(true);
        assertThat(exchange("GET /health/ready")).contains("200 OK");
    }

    @Test
    void readinessNamesTheJobsThatHaveStalled() throws Exception {
        HealthRoutes.addTo(routes, () -> true, () -> List.of("watcher", "audit-writer"));

        assertThat(exchange("GET /health/ready")).containsSubsequence("503 Service", "stalled: watcher, audit-writer");
    }

    @Test
    void answersPipelinedRequestsInOrder() throws Exception {
        routes.add(
                "POST",
                "/lakes/{name}",
                request -> HttpReply.text(200, request.path().get("name")));

        assertThat(exchange("POST /lakes/a%2Fb+%C3%A5", "GET /lakes/a", "GET /other", "GET /%zz"))
                .containsSubsequence("a/b+å", "405 Method", "Allow: POST", "404 Not Found", "400 Bad Request");
    }

    @Test
    void refusesWhatOtherSitesCanMakeABrowserSend() throws Exception {
        routes.add("POST", "/", request -> HttpReply.text(200, "done"));
        String own = "Host: localhost:8433\r\nAuthorization: Bearer x\r\n";

        assertThat(post(own + "Origin: http://localhost:8433")).contains("200 OK");
        assertThat(post(own + "Origin: https://proxy.example\r\nSec-Fetch-Site: same-origin"))
                .contains("200 OK");
        assertThat(post(own + "Origin: http://localhost:3000")).contains("403");
        assertThat(post(own + "Origin: null")).contains("403");
        assertThat(post(own + "Sec-Fetch-Site: same-site")).contains("403");
        assertThat(post("Host: [::1]:8433\r\nAuthorization: Bearer x")).contains("200 OK");
        assertThat(post("Host: localhost.example:8433\r\nAuthorization: Bearer x"))
                .contains("421");
        assertThat(post("Host: 127.0.0.1.example\r\nAuthorization: Bearer x")).contains("421");
    }

    @Test
    void refusesALargeBodyBeforeItIsSent() throws Exception {
        assertThat(post("Host: localhost\r\nContent-Length: 1048577")).contains("413");
    }

    @Test
    void turnsAwayConnectionsPastTheLimitUntilOneEnds() throws Exception {
        HealthRoutes.addTo(routes, ready::get, List::of);
        start(new HttpServer.Limits(1, Duration.ofMinutes(1)));
        try (Socket first = send("GET /health/live HTTP/1.1\r\n\r\n")) {
            assertThat(first.getInputStream().read()).isEqualTo('H');
            assertThat(exchange("GET /health/live")).contains("503", "its 1 HTTP connections");
        }
        Patience.until(() -> exchange("GET /health/live").contains("200 OK"));
    }

    @Test
    void dropsAClientThatDoesNotFinishItsRequest() throws Exception {
        start(IMPATIENT);
        try (Socket socket = send("POST / HTTP/1.1\r\nContent-Length: 10\r\n\r\nhalf")) {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void cancelsTheReplyOfAClientThatStopsReading() throws Exception {
        CountDownLatch freed = new CountDownLatch(1);
        routes.add(
                "GET",
                "/",
                request -> new HttpReply(200, Map.of(), new HttpReply.Streamed(stream -> {
                    while (!stream.cancellation().isCancelled()) {
                        stream.send(new byte[1 << 16]);
                    }
                    freed.countDown();
                })));
        start(IMPATIENT);
        try (Socket socket = send("GET / HTTP/1.1\r\n\r\n")) {
            freed.await();
            assertThat(read(socket)).startsWith("HTTP/1.1 200").doesNotEndWith("\r\n0\r\n\r\n");
        }
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void start(HttpServer.Limits limits) throws Exception {
        server = new HttpServer(listener, routes, SSLContext.getDefault(), limits);
    }

    private String post(String headers) throws Exception {
        return read(send("POST / HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n"));
    }

    private String exchange(String... requests) throws Exception {
        return read(send(Arrays.stream(requests)
                .map(line -> line + " HTTP/1.1\r\nHost: localhost\r\n")
                .collect(Collectors.joining("\r\n", "", "Connection: close\r\n\r\n"))));
    }

    private Socket send(String text) throws Exception {
        if (server == null) {
            server = new HttpServer(listener, routes, SSLContext.getDefault());
        }
        Socket socket = new Socket("127.0.0.1", listener.address().getPort());
        socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    private static String read(Socket socket) throws Exception {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
