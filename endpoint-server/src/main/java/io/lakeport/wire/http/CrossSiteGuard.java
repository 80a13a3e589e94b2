package io.lakeport.wire.http;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.Optional;
import java.util.regex.Pattern;

/** Refuses what a page of another site can make its visitor's browser send. */
final class CrossSiteGuard {
    /** What nobody else can point at this machine: {@code localhost} (RFC 6761), and addresses. */
    private static final Pattern OWN_HOST =
            Pattern.compile("(?i)(([\\w.-]+\\.)?localhost|\\d+\\.\\d+\\.\\d+\\.\\d+|\\[[0-9a-f:.]+])(:\\d+)?");

    private CrossSiteGuard() {}

    static Optional<HttpReply> refusal(String method, HttpHeaders headers, HttpRequest.Client client) {
        String host = headers.get("Host", "localhost");
        // A site can turn its own name to 127.0.0.1, and then try passwords. Over TLS the certificate prevents that.
        if (!client.encrypted()
                && headers.contains("Authorization")
                && !OWN_HOST.matcher(host).matches()) {
            return Optional.of(HttpReply.text(421, "Over plain HTTP, the Host must be localhost or an IP address."));
        }
        // A browser that was once asked for a Basic password adds it to other sites' requests too.
        return !method.equals("GET") && isFromAnotherSite(headers, host)
                ? Optional.of(HttpReply.text(403, "Pages of other sites may not call this server."))
                : Optional.empty();
    }

    /** {@code Sec-Fetch-Site} comes first, as it holds behind a proxy that changes the host. */
    private static boolean isFromAnotherSite(HttpHeaders headers, String host) {
        String site = headers.get("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin");
        }
        String origin = headers.get("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host);
    }
}
