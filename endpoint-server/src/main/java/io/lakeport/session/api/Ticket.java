package io.lakeport.session.api;

/** Proof of a sign-in, which opens sessions without the password being kept or checked again. */
public interface Ticket {
    interface Office {
        /** @throws io.lakeport.tsql.error.SqlException as {@link Endpoint#open} does, but it opens no database */
        Ticket signIn(Login login);
    }

    String login();

    /** False once the login is disabled or dropped, its password has changed, or its token has expired. */
    boolean isValid();

    /**
     * @param database empty for the login's default
     * @throws io.lakeport.tsql.error.SqlException 4060 for a database that cannot be opened
     */
    Session open(String database);
}
