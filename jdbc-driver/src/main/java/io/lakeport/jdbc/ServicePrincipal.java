package io.lakeport.jdbc;

import static io.lakeport.jdbc.ConnectionSettings.invalid;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Gets an access token by the client credentials grant (RFC 6749, 4.4). The issuer and the scope come from the client's
 * own settings. The server could name them too, but then whoever answers at its address would choose who gets the
 * secret, and what the token is good for.
 */
final class ServicePrincipal {
    private static final Pattern HTTPS = Pattern.compile("https://[^\\s/@]+(/\\S*)?");
    private static final Pattern LOOPBACK =
            Pattern.compile("http://(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?(/\\S*)?");
    private static final Pattern ENTRA =
            Pattern.compile("https://login\\.((partner\\.)?microsoftonline|chinacloudapi)\\.\\w+/.*");
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    /** It follows no redirect. */
    private static final HttpClient WEB =
            HttpClient.newBuilder().connectTimeout(TIMEOUT).build();

    private ServicePrincipal() {}

    static String token(ConnectionSettings settings) throws SQLException {
        String issuer = withoutSlash(required(settings, Property.ISSUER));
        String credentials = encoded(required(settings, Property.CLIENT_ID)) + ":"
                + encoded(required(settings, Property.CLIENT_SECRET));
        if (settings.get(Property.USER).isPresent()
                || settings.get(Property.ACCESS_TOKEN).isPresent()) {
            throw invalid("Give only one of user, accessToken and clientId.");
        }
        Optional<String> scope = settings.get(Property.SCOPE);
        if (scope.isEmpty() && ENTRA.matcher(issuer).matches()) {
            throw invalid(
                    "Entra needs a scope: the server's oidc.audience followed by /.default, such as api://APP_ID/.default.");
        }
        String form = "grant_type=client_credentials"
                + scope.map(wanted -> "&scope=" + encoded(wanted)).orElse("");
        Map<String, String> answer = ask(request(tokenEndpoint(issuer))
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8)))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build());
        String token = answer.get("access_token");
        if (token == null) {
            throw new SQLInvalidAuthorizationSpecException(
                    ("The issuer gave no token: " + answer.getOrDefault("error", "no reason given") + ". "
                                    + answer.getOrDefault("error_description", ""))
                            .strip(),
                    "28000");
        }
        return token;
    }

    /** OpenID Connect Discovery 1.0, section 4. */
    private static String tokenEndpoint(String issuer) throws SQLException {
        boolean isLocal = LOOPBACK.matcher(issuer).matches();
        if (!isLocal && !HTTPS.matcher(issuer).matches()) {
            throw invalid("issuer must be an https address, or an http one on this machine.");
        }
        Map<String, String> document =
                ask(request(issuer + "/.well-known/openid-configuration").build());
        String endpoint = document.getOrDefault("token_endpoint", "");
        if (!withoutSlash(document.getOrDefault("issuer", "")).equals(issuer)) {
            throw invalid("No issuer that calls itself " + issuer + " answers at that address.");
        } else if (!HTTPS.matcher(endpoint).matches()
                && !(isLocal && LOOPBACK.matcher(endpoint).matches())) {
            throw invalid("The issuer's token_endpoint is not an https address.");
        }
        return endpoint;
    }

    private static HttpRequest.Builder request(String address) throws SQLException {
        try {
            return HttpRequest.newBuilder(URI.create(address)).timeout(TIMEOUT);
        } catch (IllegalArgumentException e) {
            throw invalid("The issuer's address is not valid: " + address);
        }
    }

    /** The strings of the JSON object that comes back. */
    private static Map<String, String> ask(HttpRequest request) throws SQLException {
        try {
            HttpResponse<byte[]> response = WEB.send(request, HttpResponse.BodyHandlers.ofByteArray());
            Map<String, String> fields = new HashMap<>(Map.of("error", "HTTP status " + response.statusCode()));
            try (JsonParser json = new JsonFactory().createParser(response.body())) {
                json.nextToken();
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    if (json.nextToken() == JsonToken.VALUE_STRING) {
                        fields.put(name, json.getText());
                    }
                    json.skipChildren();
                }
            } catch (JsonProcessingException notJson) {
                return Map.of("error", "HTTP status " + response.statusCode() + ", without JSON");
            }
            return fields;
        } catch (IOException e) {
            throw new SQLTransientConnectionException(
                    "The issuer did not answer at " + request.uri() + ": " + e, "08001", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLTransientConnectionException("The sign-in was interrupted.", "08001", e);
        }
    }

    private static String required(ConnectionSettings settings, Property property) throws SQLException {
        return settings.get(property).orElseThrow(() -> invalid("A service principal needs " + property.key + " too."));
    }

    private static String withoutSlash(String address) {
        return address.replaceFirst("/$", "");
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
