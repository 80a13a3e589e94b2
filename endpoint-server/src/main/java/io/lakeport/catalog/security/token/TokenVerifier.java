package io.lakeport.catalog.security.token;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.lakeport.catalog.security.Bearer;
import io.lakeport.catalog.security.Caller;
import io.lakeport.config.Configuration;
import io.lakeport.tsql.error.server.SignInError;
import java.text.ParseException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks an access token, and tells whom it stands for. The library's messages quote claims, so none is passed on. */
public final class TokenVerifier {
    private static final Logger LOG = LoggerFactory.getLogger(TokenVerifier.class);
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int LARGEST_DOCUMENT = 1 << 20;

    private static final int LONGEST_NAME = 128;
    private static final Pattern APPLICATION_URI = Pattern.compile("api://(\\p{XDigit}{8}-[\\p{XDigit}-]{27})");

    private final Issuer issuer;
    private final Set<String> audiences;
    private final @Nullable String nameClaim;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

    public TokenVerifier(Configuration.Oidc settings) {
        this(settings, web());
    }

    static ResourceRetriever web() {
        return new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, LARGEST_DOCUMENT);
    }

    TokenVerifier(Configuration.Oidc settings, ResourceRetriever web) {
        issuer = new Issuer(settings.issuer(), web);
        nameClaim = settings.nameClaim();
        // Entra's v1 tokens name an application by its URI, and its v2 tokens by its bare id.
        String audience = Issuer.withoutSlash(settings.audience());
        Matcher application = APPLICATION_URI.matcher(audience);
        audiences = application.matches() ? Set.of(audience, application.group(1)) : Set.of(audience);
        Set<JWSAlgorithm> byPublicKey = new HashSet<>(JWSAlgorithm.Family.RSA);
        byPublicKey.addAll(JWSAlgorithm.Family.EC);
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(byPublicKey, issuer));
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                new HashSet<>(Arrays.asList(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null))));
        DefaultJWTClaimsVerifier<SecurityContext> times = new DefaultJWTClaimsVerifier<>(null, Set.of("exp"));
        processor.setJWTClaimsSetVerifier((claims, context) -> {
            try {
                times.verify(claims, context);
            } catch (BadJWTException e) {
                throw SignInError.NOT_CURRENT.with();
            }
        });
    }

    public Bearer verify(String token) {
        JWTClaimsSet claims = signedClaims(token);
        if (!issuer.isNamed(claims.getIssuer())) {
            throw SignInError.OTHER_ISSUER.with();
        } else if (claims.getAudience().stream().map(Issuer::withoutSlash).noneMatch(audiences::contains)) {
            throw SignInError.OTHER_AUDIENCE.with();
        }
        // Entra's sub differs from one application to the next; its oid does not.
        String subject = first(claims, "oid", "sub").orElseThrow(SignInError.NO_SUBJECT::with);
        boolean hasTooManyGroups =
                (claims.getClaim("_claim_names") instanceof Map<?, ?> names && names.containsKey("groups"))
                        || isTrue(claims, "hasgroups");
        Object groups = claims.getClaim("groups");
        Stream<?> listed = groups instanceof List<?> list ? list.stream() : Stream.ofNullable(groups);
        return new Bearer(
                new Caller.External(
                        name(claims, subject),
                        subject,
                        listed.map(String::valueOf).collect(Collectors.toUnmodifiableSet()),
                        groups != null && !hasTooManyGroups),
                hasTooManyGroups,
                claims.getExpirationTime()
                        .toInstant()
                        .plusSeconds(DefaultJWTClaimsVerifier.DEFAULT_MAX_CLOCK_SKEW_SECONDS));
    }

    /** People choose their own preferred_username at many issuers, and type in any email until it is verified. */
    private String name(JWTClaimsSet claims, String subject) {
        String name = (nameClaim != null
                        ? first(claims, nameClaim)
                        : first(claims, "upn", "unique_name")
                                .or(() -> first(claims, "email").filter(unused -> isTrue(claims, "email_verified"))))
                .or(() -> first(claims, "sub"))
                .orElse(subject);
        // SQL ignores trailing spaces and cuts a sysname short, so such a name could pass for another.
        if (name.length() > LONGEST_NAME
                || !name.equals(name.strip())
                || name.chars().anyMatch(Character::isISOControl)) {
            throw SignInError.UNFIT_NAME.with();
        }
        return name;
    }

    private static boolean isTrue(JWTClaimsSet claims, String name) {
        return "true".equals(String.valueOf(claims.getClaim(name)));
    }

    private JWTClaimsSet signedClaims(String token) {
        try {
            return processor.process(token, null);
        } catch (KeySourceException e) {
            LOG.warn("The identity provider's keys cannot be fetched: {}", e.getMessage());
            throw SignInError.ISSUER_UNAVAILABLE.with();
        } catch (ParseException | BadJOSEException | JOSEException | IllegalArgumentException e) {
            throw SignInError.NOT_SIGNED.with();
        }
    }

    private static Optional<String> first(JWTClaimsSet claims, String... names) {
        return Stream.of(names)
                .flatMap(name -> Optional.ofNullable(claims.getClaim(name)).stream())
                .filter(value -> value instanceof String text && !text.isBlank())
                .map(String.class::cast)
                .findFirst();
    }
}
