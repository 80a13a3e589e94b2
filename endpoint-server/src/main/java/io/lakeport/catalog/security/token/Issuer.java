package io.lakeport.catalog.security.token;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An OpenID Connect issuer and its signing keys. It is first asked when a token arrives, so it cannot hold up a start. */
final class Issuer implements JWKSource<SecurityContext> {
    /** Entra's v2 issuers, in the public, US Government and China clouds, with the v1 issuer of each. */
    private static final Map<Pattern, String> ENTRA = Map.of(
            Pattern.compile("https://login\\.microsoftonline\\.(?:com|us)/([^/]+)/v2\\.0"),
            "https://sts.windows.net/$1",
            Pattern.compile("https://login\\.(?:partner\\.microsoftonline|chinacloudapi)\\.cn/([^/]+)/v2\\.0"),
            "https://sts.chinacloudapi.cn/$1");

    private static final Pattern SAFE_ADDRESS =
            Pattern.compile("https://[^\\s/]+(/\\S*)?|http://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?(/\\S*)?");

    private static final Duration KEYS_FRESH = Duration.ofMinutes(5);
    private static final Duration KEYS_KEPT_IN_OUTAGE = Duration.ofHours(1);
    private static final Duration WAIT_FOR_KEYS = Duration.ofSeconds(15);

    /** However many tokens with unknown keys arrive, the issuer is asked only so often. */
    private static final Duration BETWEEN_REQUESTS = Duration.ofSeconds(2);

    private final String address;
    private final ResourceRetriever web;
    private @Nullable JWKSource<SecurityContext> keys;
    private @Nullable KeySourceException lastFailure;
    private long lastFailureTime;

    Issuer(String address, ResourceRetriever web) {
        if (!SAFE_ADDRESS.matcher(address).matches()) {
            throw new StartException("oidc.issuer must be an https address, or an http one on this machine.");
        }
        this.address = withoutSlash(address);
        this.web = web;
    }

    static String withoutSlash(String address) {
        return address.endsWith("/") ? address.substring(0, address.length() - 1) : address;
    }

    /** Entra names a tenant in two ways, and the audience's registration decides which one its tokens carry. */
    boolean isNamed(@Nullable String name) {
        return name != null && canonical(withoutSlash(name)).equals(canonical(address));
    }

    private static String canonical(String address) {
        return ENTRA.entrySet().stream()
                .filter(cloud -> cloud.getKey().matcher(address).matches())
                .map(cloud -> cloud.getKey().matcher(address).replaceFirst(cloud.getValue()))
                .findAny()
                .orElse(address);
    }

    @Override
    public List<JWK> get(JWKSelector selector, @Nullable SecurityContext context) throws KeySourceException {
        try {
            return keys().get(selector, context);
        } catch (RateLimitReachedException justAsked) {
            return List.of();
        }
    }

    private synchronized JWKSource<SecurityContext> keys() throws KeySourceException {
        if (keys != null) {
            return keys;
        } else if (lastFailure != null && System.nanoTime() - lastFailureTime < BETWEEN_REQUESTS.toNanos()) {
            throw lastFailure;
        }
        try {
            keys = JWKSourceBuilder.create(discover("jwks_uri").toURL(), web)
                    .cache(KEYS_FRESH.toMillis(), WAIT_FOR_KEYS.toMillis())
                    .refreshAheadCache(false)
                    .rateLimited(BETWEEN_REQUESTS.toMillis())
                    .outageTolerant(KEYS_KEPT_IN_OUTAGE.toMillis())
                    .build();
            return keys;
        } catch (IOException | ParseException | IllegalArgumentException e) {
            lastFailure = new KeySourceException("the discovery at " + address + " failed: " + e, e);
            lastFailureTime = System.nanoTime();
            throw lastFailure;
        }
    }

    /** One of the issuer's addresses, by OpenID Connect Discovery 1.0, section 4. */
    URI discover(String key) throws IOException, ParseException {
        Map<String, Object> document =
                JSONObjectUtils.parse(web.retrieveResource(URI.create(address + "/.well-known/openid-configuration")
                                .toURL())
                        .getContent());
        String name = JSONObjectUtils.getString(document, "issuer");
        String found = JSONObjectUtils.getString(document, key);
        if (!isNamed(name)) {
            throw new IOException("the issuer calls itself " + name + ", which oidc.issuer must match");
        } else if (found == null || !SAFE_ADDRESS.matcher(found).matches()) {
            throw new IOException("its " + key + " is not an https address");
        }
        return URI.create(found);
    }
}
