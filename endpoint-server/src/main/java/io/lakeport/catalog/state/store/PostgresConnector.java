package io.lakeport.catalog.state.store;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.config.StateLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** Connects to the PostgreSQL of a state, with the password as it is now. The URL goes into no message. */
final class PostgresConnector extends PGSimpleDataSource {
    /**
     * Behind a pooler the session is shared with other programs, so the settings end with the transaction. The idle limit
     * is shorter than the wait for an answer, so that a server that freezes with the lock fails nobody else's commit.
     */
    static final String BEGIN =
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'";

    private static final long serialVersionUID = 1L;
    private static final int CONNECT_SECONDS = 5;

    /** The driver logs a malformed URL whole. Only a reference keeps a logger's level. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    static {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    private final transient Configuration configuration;
    private final int answerSeconds;

    /** @param answerSeconds how long a connection waits for any answer */
    PostgresConnector(Configuration configuration, int answerSeconds) {
        this.configuration = configuration;
        this.answerSeconds = answerSeconds;
        String url = configuration.state();
        if (url.matches("[^?]*@.*") || Driver.parseURL(url, null) == null) {
            throw new StartException(
                    "The state must be a folder, or a URL such as jdbc:postgresql://HOST:5432/DATABASE?user=NAME."
                            + " Give the password in " + StateLogin.PASSWORD_VARIABLE + ".");
        }
    }

    /** Takes a shared advisory lock that lasts as long as the connection, and no longer. */
    static void holdLock(Connection connection, String key) throws SQLException {
        // A pooler tells its clients a process id of its own making.
        if (connection.unwrap(PGConnection.class).getBackendPID()
                == Transactions.number(connection, "SELECT pg_backend_pid()")) {
            Transactions.execute(connection, "SELECT pg_advisory_lock_shared(" + key + ")");
        } else {
            // Its sessions outlive their clients, but it ends a transaction whose client has gone.
            Transactions.execute(
                    connection,
                    "BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; SELECT pg_advisory_xact_lock_shared(" + key + ")");
        }
    }

    /** What the URL says wins. */
    @Override
    public Connection getConnection() throws SQLException {
        Properties settings = new Properties();
        StateLogin login = configuration.stateLogin();
        Optional.ofNullable(login.user()).ifPresent(user -> PGProperty.USER.set(settings, user));
        Optional.ofNullable(login.password()).ifPresent(password -> PGProperty.PASSWORD.set(settings, password.get()));
        PGProperty.APPLICATION_NAME.set(settings, "Lakeport");
        PGProperty.CONNECT_TIMEOUT.set(settings, CONNECT_SECONDS);
        PGProperty.SOCKET_TIMEOUT.set(settings, answerSeconds);
        // A named statement would stay on a pooler's connection.
        PGProperty.PREPARE_THRESHOLD.set(settings, 0);
        // A standby may lag behind a REVOKE.
        PGProperty.TARGET_SERVER_TYPE.set(settings, "primary");
        // Details quote rows, which hold the hashes of passwords.
        PGProperty.LOG_SERVER_ERROR_DETAIL.set(settings, false);
        return Objects.requireNonNull(new Driver().connect(configuration.state(), settings));
    }
}
