package io.lakeport.wire.console;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.session.api.Ticket;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.wire.http.HttpLogin;
import io.lakeport.wire.http.HttpReply;
import io.lakeport.wire.http.HttpRequest;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.CookieHeaderNames;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieEncoder;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The browsers that are signed in, each by the secret in its cookie. They are kept in memory, so a restart ends them. */
public final class SignIns implements AutoCloseable {
    private static final int MOST_PER_LOGIN = 20;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Map<String, SignIn> bySecret = new ConcurrentHashMap<>();
    private final Duration idleLimit;
    private final BackgroundJob expiry;

    /** A browser sends a host's cookies to all its ports, so each server has a name of its own. */
    private final String cookieName;

    public SignIns(int httpPort, Duration idleLimit, Supervisor supervisor) {
        this.idleLimit = idleLimit;
        cookieName = "lakeport-" + httpPort;
        expiry = supervisor.every(Duration.ofSeconds(2), "console", Duration.ofMinutes(5), this::tidy);
    }

    static String newSecret() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** The reply, with the cookie of a new sign-in that takes the place of the browser's last. */
    HttpReply begin(Ticket ticket, HttpRequest request, boolean isHttps, HttpReply reply) {
        end(request);
        bySecret.entrySet().stream()
                .filter(entry -> entry.getValue().ticket().login().equals(ticket.login()))
                .map(entry -> Map.entry(entry.getKey(), entry.getValue().idleTime()))
                .sorted(Map.Entry.comparingByValue())
                .skip(MOST_PER_LOGIN - 1)
                .forEach(oldest -> end(oldest.getKey()));
        String secret = newSecret();
        bySecret.put(secret, new SignIn(ticket));
        return reply.with("Set-Cookie", setCookie(cookieName, secret, CookieHeaderNames.SameSite.Strict, isHttps));
    }

    /** The request's sign-in, if it still holds. */
    Optional<SignIn> of(HttpRequest request) {
        SignIn found = cookie(request, cookieName).map(bySecret::get).orElse(null);
        if (found != null
                && (found.idleTime().compareTo(idleLimit) > 0 || !found.ticket().isValid())) {
            end(request);
            return Optional.empty();
        }
        return Optional.ofNullable(found);
    }

    /** What a page asks by itself, marked as {@code background}, does not count as use. */
    HttpReply require(HttpRequest request, Function<SignIn, HttpReply> answer) {
        try {
            SignIn signIn = of(request).orElse(null);
            if (signIn == null) {
                return HttpReply.text(401, "Your sign-in has ended.").with("WWW-Authenticate", "Bearer");
            } else if (!request.query().containsKey("background")) {
                signIn.noteUse();
            }
            return answer.apply(signIn);
        } catch (SqlException refusal) {
            // SQL Server's words for it, "The login failed", would mislead one who is signed in.
            String text = refusal.is(BatchError.CANNOT_OPEN_DATABASE)
                    ? "This database is not there, or you may not enter it."
                    : refusal.getMessage();
            return HttpReply.text(HttpLogin.statusOf(refusal), text);
        }
    }

    void end(HttpRequest request) {
        cookie(request, cookieName).ifPresent(this::end);
    }

    static String setCookie(String name, String value, CookieHeaderNames.SameSite sameSite, boolean isHttps) {
        DefaultCookie cookie = new DefaultCookie(name, value);
        cookie.setHttpOnly(true);
        cookie.setSameSite(sameSite);
        cookie.setSecure(isHttps);
        cookie.setPath("/");
        return ServerCookieEncoder.STRICT.encode(cookie);
    }

    static Optional<String> cookie(HttpRequest request, String name) {
        return ServerCookieDecoder.LAX.decode(request.headers().get("Cookie", "")).stream()
                .filter(cookie -> cookie.name().equals(name))
                .map(Cookie::value)
                .findFirst();
    }

    private void end(String secret) {
        Optional.ofNullable(bySecret.remove(secret)).ifPresent(SignIn::end);
    }

    private void tidy() {
        bySecret.forEach((secret, signIn) -> {
            if (signIn.idleTime().compareTo(idleLimit) > 0) {
                end(secret);
            } else {
                signIn.tidy(idleLimit);
            }
        });
    }

    @Override
    public void close() {
        expiry.close();
        bySecret.keySet().forEach(this::end);
    }
}
