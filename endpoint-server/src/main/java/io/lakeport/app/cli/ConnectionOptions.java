package io.lakeport.app.cli;

import io.lakeport.config.StartException;
import io.lakeport.config.TextFile;
import io.lakeport.jdbc.LakeportDriver;
import java.io.Console;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a command that signs in to a server. */
final class ConnectionOptions {
    static final String PASSWORD_VARIABLE = "LAKEPORT_PASSWORD";
    static final String TOKEN_VARIABLE = "LAKEPORT_ACCESS_TOKEN";
    static final String SIGN_IN_HELP = "%nIt signs in with the password in " + PASSWORD_VARIABLE
            + ", or without --user with the" + " token in " + TOKEN_VARIABLE + ". Otherwise it asks for the password.";
    private static final int MAX_LOGIN_SECONDS = 30;

    @Option(names = "--server", paramLabel = "HOST:PORT", description = "The server (127.0.0.1:1433).")
    private String server = "127.0.0.1:1433";

    @Option(names = "--database", paramLabel = "DB", description = "The lakehouse to start in.")
    private String database = "";

    @Option(names = "--user", paramLabel = "U", description = "The login (sa).")
    private @Nullable String user;

    @Option(names = "--access-token-file", paramLabel = "FILE", description = "Signs in with the token in this file.")
    private @Nullable Path tokenFile;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Gives up after this long in all (no limit).")
    private int timeout;

    @Option(
            names = "--server-certificate",
            paramLabel = "FILE",
            description = "Trusts only the certificate in this file.")
    private @Nullable Path certificate;

    @Option(names = "--trust-server-certificate", description = "Trusts whatever certificate the server shows.")
    private boolean trustAny;

    private @Nullable Properties credentials;

    String database() {
        return database;
    }

    SqlClient connect(Terminal terminal) throws SQLException {
        if (timeout < 0) {
            throw new StartException("The timeout cannot be negative.");
        }
        // A command that connects twice asks for the password once.
        credentials = credentials == null ? credentials(terminal) : credentials;
        Properties properties = credentials;
        if (timeout > 0) {
            properties.setProperty("loginTimeout", String.valueOf(Math.min(timeout, MAX_LOGIN_SECONDS)));
        }
        long start = System.nanoTime();
        Connection connection = open(properties);
        return new SqlClient(connection, timeout, Duration.ofNanos(System.nanoTime() - start));
    }

    private Connection open(Properties properties) throws SQLException {
        properties.setProperty("databaseName", database);
        properties.setProperty("applicationName", "lakeport");
        properties.setProperty("trustServerCertificate", Boolean.toString(trustAny));
        if (certificate != null) {
            properties.setProperty("serverCertificate", certificate.toString());
        }
        try {
            // SQL Server's own tools put a comma before the port.
            return new LakeportDriver().open("jdbc:lakeport://" + server.replace(',', ':'), properties);
        } catch (SQLException e) {
            if (e.getCause() instanceof SSLException && certificate == null && !trustAny) {
                throw new StartException(
                        "The certificate of " + server + " is not trusted. Give its file with --server-certificate"
                                + " ('lakeport certificate' prints it), or use --trust-server-certificate.",
                        e);
            }
            throw e;
        }
    }

    private Properties credentials(Terminal terminal) {
        if (tokenFile != null && user != null) {
            throw new StartException("Give --user or --access-token-file, not both: a token names its user.");
        }
        String token = tokenFile == null ? terminal.environment().get(TOKEN_VARIABLE) : TextFile.read(tokenFile);
        Properties properties = new Properties();
        if (token == null || user != null) {
            String login = Objects.requireNonNullElse(user, "sa");
            properties.setProperty("user", login);
            properties.setProperty("password", password(terminal, login));
        } else if (token.isBlank()) {
            throw new StartException(
                    "The access token in " + Objects.toString(tokenFile, TOKEN_VARIABLE) + " is empty.");
        } else {
            properties.setProperty("accessToken", token.strip());
        }
        return properties;
    }

    @SuppressWarnings("SystemConsoleNull") // Its replacement is not in Java 17.
    private static String password(Terminal terminal, String user) {
        String password = terminal.environment().get(PASSWORD_VARIABLE);
        if (password != null) {
            return password;
        }
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Password of %s: ", user);
        if (typed == null) {
            throw new StartException("Set " + PASSWORD_VARIABLE + ": there is no terminal to ask for the password in.");
        }
        return new String(typed);
    }
}
