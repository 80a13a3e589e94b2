package io.lakeport.session.api;

/** What a protocol needs of the SQL side: a way to sign in. */
public interface Endpoint {
    /**
     * Signs a client in. It blocks, as every call of a session does.
     *
     * @throws io.lakeport.tsql.error.SqlException 18456 for wrong credentials, 4060 for a database that cannot be opened
     */
    Session open(Login login);
}
