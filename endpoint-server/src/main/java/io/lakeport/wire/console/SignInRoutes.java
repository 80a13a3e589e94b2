package io.lakeport.wire.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lakeport.catalog.security.token.AuthorizationCodeFlow;
import io.lakeport.config.Configuration;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Ticket;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.wire.http.HttpLogin;
import io.lakeport.wire.http.HttpReply;
import io.lakeport.wire.http.HttpRequest;
import io.lakeport.wire.http.Routes;
import io.netty.handler.codec.http.cookie.CookieHeaderNames;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Signs a browser in, with a password or a token or at the issuer, and out again. */
public final class SignInRoutes {
    private static final String APPLICATION = "Lakeport console";
    private static final String STATE_COOKIE = "lakeport-state";
    private static final String CALLBACK = "/console/oidc/callback";

    private final Ticket.Office office;
    private final SignIns signIns;
    private final Optional<AuthorizationCodeFlow> issuer;

    /** By the state that the browser holds as a cookie, and that the issuer sends back. */
    private final Cache<String, Visit> visits = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    /** A browser that is away at the issuer. */
    private record Visit(String origin, String verifier) {}

    public SignInRoutes(Ticket.Office office, SignIns signIns, Configuration.@Nullable Oidc oidc) {
        this.office = office;
        this.signIns = signIns;
        issuer = Optional.ofNullable(oidc)
                .flatMap(settings -> Optional.ofNullable(settings.console())
                        .map(client -> new AuthorizationCodeFlow(settings.issuer(), client)));
    }

    public void addTo(Routes routes) {
        routes.add(
                "POST",
                "/console/api/status",
                request -> refusing(() -> status(signIns.of(request).map(SignIn::ticket))));
        routes.add("POST", "/console/api/sign-in", request -> refusing(() -> signIn(request)));
        routes.add("POST", "/console/api/sign-out", request -> {
            signIns.end(request);
            return status(Optional.empty());
        });
        issuer.ifPresent(flow -> {
            routes.add("POST", "/console/api/issuer", request -> refusing(() -> sendToIssuer(flow, request)));
            routes.add("GET", CALLBACK, request -> returnFromIssuer(flow, request));
        });
    }

    private HttpReply status(Optional<Ticket> ticket) {
        return HttpReply.json(
                200,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("login", ticket.map(Ticket::login).orElse(null))
                        .put("hasIssuer", issuer.isPresent()));
    }

    private HttpReply signIn(HttpRequest request) {
        Login login = HttpLogin.of(request, request.parameter("database"), APPLICATION)
                .orElse(null);
        if (login == null) {
            return HttpReply.text(400, "Give a user and a password, or a token.");
        }
        Ticket ticket = office.signIn(login);
        return signIns.begin(ticket, request, isHttps(request), status(Optional.of(ticket)));
    }

    private HttpReply sendToIssuer(AuthorizationCodeFlow flow, HttpRequest request) {
        Visit visit = new Visit(request.headers().get("Origin", ""), SignIns.newSecret());
        if (!visit.origin().matches("https?://[^/\\s]{1,300}")) {
            return HttpReply.text(400, "The request must have an Origin.");
        }
        String state = SignIns.newSecret();
        visits.put(state, visit);
        // It has to come along when the issuer's site sends the browser back.
        return HttpReply.json(
                        200,
                        JsonNodeFactory.instance
                                .objectNode()
                                .put("address", flow.address(visit.origin() + CALLBACK, state, visit.verifier())))
                .with(
                        "Set-Cookie",
                        SignIns.setCookie(STATE_COOKIE, state, CookieHeaderNames.SameSite.Lax, isHttps(request)));
    }

    /** The state must be this browser's own, or a stranger's link could sign it in as the stranger. */
    private HttpReply returnFromIssuer(AuthorizationCodeFlow flow, HttpRequest request) {
        Visit visit = SignIns.cookie(request, STATE_COOKIE)
                .filter(request.parameter("state")::equals)
                .map(visits.asMap()::remove)
                .orElse(null);
        if (visit == null) {
            return HttpReply.text(
                    400,
                    "This sign-in was not started in this browser, or has taken too long. Open the console again.");
        } else if (request.parameter("code").isEmpty()) {
            return HttpReply.text(
                    401,
                    "The identity provider refused the sign-in: " + request.parameter("error") + " "
                            + request.parameter("error_description"));
        }
        return refusing(() -> {
            Login.Credentials token = new Login.AccessToken(
                    flow.redeem(visit.origin() + CALLBACK, request.parameter("code"), visit.verifier()));
            Ticket ticket = office.signIn(new Login(
                    token,
                    "",
                    APPLICATION,
                    "",
                    request.client().address(),
                    request.client().encrypted()));
            return signIns.begin(
                    ticket,
                    request,
                    visit.origin().startsWith("https:"),
                    HttpReply.text(303, "Signed in.").with("Location", "../../"));
        });
    }

    /** The origin tells of a proxy that has ended TLS. */
    private static boolean isHttps(HttpRequest request) {
        return request.client().encrypted()
                || request.headers().get("Origin", "").startsWith("https:");
    }

    private static HttpReply refusing(Supplier<HttpReply> answer) {
        try {
            return answer.get();
        } catch (SqlException refusal) {
            return HttpReply.text(HttpLogin.statusOf(refusal), refusal.getMessage());
        }
    }
}
