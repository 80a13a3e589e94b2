package io.lakeport.session.api;

import io.lakeport.catalog.activity.SessionInfo;

/**
 * A request to sign in.
 *
 * @param database empty for the login's default
 * @param encrypted whether more than the sign-in is
 * @param address the client's IP address
 */
public record Login(
        Credentials credentials,
        String database,
        String application,
        String host,
        String address,
        boolean encrypted,
        SessionInfo.Driver driver) {
    public Login(
            Credentials credentials,
            String database,
            String application,
            String host,
            String address,
            boolean encrypted) {
        this(credentials, database, application, host, address, encrypted, SessionInfo.Driver.NONE);
    }

    public sealed interface Credentials {}

    public record Password(String user, String password) implements Credentials {
        @Override
        public String toString() {
            return "password of " + user;
        }
    }

    /** An OpenID Connect access token. */
    public record AccessToken(String token) implements Credentials {
        @Override
        public String toString() {
            return "access token";
        }
    }
}
