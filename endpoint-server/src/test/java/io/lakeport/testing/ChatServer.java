package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Stands in for the webhooks of Slack and Teams, at {@code /slack} and {@code /teams}. It answers 400 to what breaks the
 * rules of Block Kit or of Adaptive Cards 1.2, and to any markup but one link.
 */
public final class ChatServer implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<String> shown = new CopyOnWriteArrayList<>();
    private volatile boolean isDown;

    public ChatServer() throws IOException {
        serve("/slack", 200, ChatServer::slack);
        serve("/teams", 202, ChatServer::teams);
        server.start();
    }

    public String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }

    public void setDown(boolean down) {
        isDown = down;
    }

    /** What readers have been shown since the last call. Each starts with its path. */
    public List<String> take() {
        List<String> taken = List.copyOf(shown);
        shown.clear();
        return taken;
    }

    private void serve(String path, int success, Function<JsonNode, String> reader) {
        server.createContext(path, exchange -> {
            int status = isDown ? 503 : success;
            try {
                assertThat(exchange.getRequestMethod()).isEqualTo("POST");
                assertThat(exchange.getRequestHeaders().getFirst("Content-Type"))
                        .isEqualTo("application/json");
                byte[] body = exchange.getRequestBody().readAllBytes();
                assertThat(body.length).isLessThan(28 << 10);
                if (!isDown) {
                    shown.add(path + "\n" + reader.apply(new ObjectMapper().readTree(body)));
                }
            } catch (AssertionError refused) {
                shown.add("refused: " + refused.getMessage());
                status = 400;
            }
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
    }

    private static String slack(JsonNode message) {
        assertThat(message.path("text").asText()).isNotEmpty().doesNotContain("<", ">");
        assertThat(message.path("blocks").size()).isBetween(1, 50);
        return message.path("blocks")
                .valueStream()
                .map(block -> {
                    assertThat(block.path("type").asText()).isEqualTo("section");
                    String text = block.at("/text/text").asText();
                    assertThat(text).hasSizeBetween(1, 3000);
                    if (block.at("/text/type").asText().equals("mrkdwn")) {
                        assertThat(text).matches("<https?://[^<>|\\s]+\\|[\\w ]+>");
                        return text.substring(1, text.indexOf('|'));
                    }
                    assertThat(block.at("/text/type").asText()).isEqualTo("plain_text");
                    assertThat(text).doesNotContain("<", ">");
                    return text;
                })
                .collect(Collectors.joining("\n"));
    }

    private static String teams(JsonNode message) {
        assertThat(message.path("type").asText()).isEqualTo("message");
        assertThat(message.at("/attachments/0/contentType").asText())
                .isEqualTo("application/vnd.microsoft.card.adaptive");
        JsonNode card = message.at("/attachments/0/content");
        assertThat(card.path("type").asText() + " " + card.path("version").asText())
                .isEqualTo("AdaptiveCard 1.2");
        assertThat(card.has("msteams")).isFalse();
        assertThat(card.findValuesAsText("type"))
                .isSubsetOf("AdaptiveCard", "RichTextBlock", "TextRun", "Action.OpenUrl");
        return String.join("\n", card.findValuesAsText("text")) + "\n"
                + card.at("/actions/0/url").asText();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
