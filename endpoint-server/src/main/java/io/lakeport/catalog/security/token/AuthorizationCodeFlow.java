package io.lakeport.catalog.security.token;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import io.lakeport.config.Configuration;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.SignInError;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets a person's access token by sending their browser to the issuer: RFC 6749, section 4.1, with PKCE (RFC 7636). */
public final class AuthorizationCodeFlow {
    private static final Logger LOG = LoggerFactory.getLogger(AuthorizationCodeFlow.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Issuer issuer;
    private final Configuration.OidcClient client;
    private final HttpClient http =
            HttpClient.newBuilder().connectTimeout(PATIENCE).build();

    public AuthorizationCodeFlow(String issuer, Configuration.OidcClient client) {
        this.issuer = new Issuer(issuer, TokenVerifier.web());
        this.client = client;
    }

    /** Where the browser goes to sign in. The verifier is a secret of that browser's. */
    public String address(String redirect, String state, String verifier) {
        String challenge = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Hashing.sha256()
                        .hashString(verifier, StandardCharsets.US_ASCII)
                        .asBytes());
        URI endpoint = discover("authorization_endpoint");
        return endpoint
                + (endpoint.getRawQuery() == null ? "?" : "&")
                + form(Map.of(
                        "response_type",
                        "code",
                        "client_id",
                        client.id(),
                        "redirect_uri",
                        redirect,
                        "scope",
                        client.scope(),
                        "state",
                        state,
                        "code_challenge",
                        challenge,
                        "code_challenge_method",
                        "S256"));
    }

    /** The access token for the code that the browser came back with. */
    public String redeem(String redirect, String code, String verifier) {
        Map<String, String> fields = new HashMap<>(Map.of(
                "grant_type",
                "authorization_code",
                "client_id",
                client.id(),
                "redirect_uri",
                redirect,
                "code",
                code,
                "code_verifier",
                verifier));
        Optional.ofNullable(client.secret()).ifPresent(secret -> fields.put("client_secret", secret));
        HttpRequest request = HttpRequest.newBuilder(discover("token_endpoint"))
                .timeout(PATIENCE)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form(fields)))
                .build();
        try {
            JsonNode reply = JSON.readTree(
                    http.send(request, HttpResponse.BodyHandlers.ofString()).body());
            if (!reply.path("access_token").isTextual()) {
                throw new IOException(
                        "it gave no token, but " + reply.path("error") + ": " + reply.path("error_description"));
            }
            return reply.get("access_token").asText();
        } catch (IOException e) {
            throw unavailable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(e);
        }
    }

    private URI discover(String key) {
        try {
            return issuer.discover(key);
        } catch (IOException | ParseException | IllegalArgumentException e) {
            throw unavailable(e);
        }
    }

    private static SqlException unavailable(Exception cause) {
        LOG.warn("A sign-in at the identity provider failed: {}", cause.toString());
        return SignInError.NO_TOKEN.with();
    }

    private static String form(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
    }
}
