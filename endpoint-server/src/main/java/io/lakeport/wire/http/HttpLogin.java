package io.lakeport.wire.http;

import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Session;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;

/** Reads the {@code Authorization} header: Basic (RFC 7617) or Bearer (RFC 6750). */
public final class HttpLogin {
    static final String APPLICATION = "HTTP";

    private HttpLogin() {}

    /** Empty if the header is missing or malformed. */
    static Optional<Login> of(HttpRequest request, String database) {
        return of(request, database, APPLICATION);
    }

    public static Optional<Login> of(HttpRequest request, String database, String application) {
        HttpRequest.Client client = request.client();
        return credentials(request.headers().get("Authorization", "").strip().split(" +", 2))
                .map(credentials ->
                        new Login(credentials, database, application, "", client.address(), client.encrypted()));
    }

    /** Signs in, or tells why not. The answer has to close the session. */
    static HttpReply withSession(Endpoint endpoint, Optional<Login> login, Function<Session, HttpReply> answer) {
        if (login.isEmpty()) {
            return unauthorized("Sign in with Basic or Bearer authentication.");
        }
        Session session;
        try {
            session = endpoint.open(login.get());
        } catch (SqlException refusal) {
            int status = statusOf(refusal);
            return status == 401 ? unauthorized(refusal.getMessage()) : HttpReply.text(status, refusal.getMessage());
        }
        return answer.apply(session);
    }

    /** As in SQL, a database that the caller may not enter is not told from one that is not there. */
    public static int statusOf(SqlException refusal) {
        if (refusal.is(BatchError.LOGIN_FAILED) || refusal.is(AccessError.LOGIN_DISABLED)) {
            return 401;
        }
        return refusal.is(BatchError.CANNOT_OPEN_DATABASE) ? 404 : 503;
    }

    /** Basic is left out of the challenge, or a browser would ask for a password and keep it. */
    private static HttpReply unauthorized(String message) {
        return HttpReply.text(401, message).with("WWW-Authenticate", "Bearer");
    }

    private static Optional<Login.Credentials> credentials(String[] header) {
        if (header.length == 2 && header[0].equalsIgnoreCase("Bearer")) {
            return Optional.of(new Login.AccessToken(header[1]));
        } else if (header.length != 2 || !header[0].equalsIgnoreCase("Basic")) {
            return Optional.empty();
        }
        try {
            String[] pair = new String(Base64.getDecoder().decode(header[1]), StandardCharsets.UTF_8).split(":", 2);
            return pair.length == 2 ? Optional.of(new Login.Password(pair[0], pair[1])) : Optional.empty();
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
