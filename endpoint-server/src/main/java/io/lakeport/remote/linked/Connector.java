package io.lakeport.remote.linked;

import io.lakeport.config.Link;
import io.lakeport.remote.linked.source.SourceDriver;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a link's connections. The credentials go no further: not to the pool, and not into a failure's message. */
final class Connector implements DataSource {
    /** The state of a failure for want of a driver. */
    static final String NO_DRIVER = "IM002";

    /** This driver logs a malformed URL whole. Only a reference keeps a logger's level. */
    private static final Logger POSTGRES_LOG = Logger.getLogger("org.postgresql");

    private static final Pattern SECRET_IN_URL =
            Pattern.compile("(?i)(?:user|uid|pass|pwd|secret|token|key)\\w*=\\{?([^;&}]+)|[/:]([^/:@]+)@");

    static {
        POSTGRES_LOG.setLevel(Level.OFF);
    }

    private final Link link;
    private final SourceDriver kind;
    private @Nullable Driver driver;

    Connector(Link link, SourceDriver kind) {
        this.link = link;
        this.kind = kind;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Properties properties = new Properties();
        kind.properties().forEach(properties::setProperty);
        Optional.ofNullable(link.user()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(link.password()).ifPresent(password -> properties.setProperty("password", password));
        try {
            Connection connection = connect(driver(), properties);
            try {
                kind.prepare(connection);
                return connection;
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw new SQLException(discreet(e), e.getSQLState(), e.getErrorCode());
        } catch (IOException | RuntimeException | LinkageError | ServiceConfigurationError e) {
            throw new SQLException(discreet(e));
        }
    }

    /** A driver's libraries look for their settings and their parts through the thread's class loader. */
    private Connection connect(Driver found, Properties properties) throws SQLException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(found.getClass().getClassLoader());
        try {
            return found.connect(link.url(), properties);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** The failure's message, without the URL, the user and the password. */
    String discreet(Throwable failure) {
        List<String> secrets = new ArrayList<>(List.of(link.url()));
        Stream.of(link.user(), link.password()).flatMap(Stream::ofNullable).forEach(secrets::add);
        SECRET_IN_URL.matcher(link.url()).results().forEach(found -> {
            String secret = found.group(found.group(1) == null ? 2 : 1);
            secrets.add(secret);
            secrets.add(decoded(secret));
        });
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        String message = String.valueOf(failure.getMessage());
        for (String secret : secrets) {
            message = secret.isEmpty() ? message : message.replace(secret, "***");
        }
        return message;
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    /** Until one is found the folder is read again, so a jar can be added to a running server. */
    private synchronized Driver driver() throws SQLException, IOException {
        ClassLoader known =
                kind.needsOwnClasses() ? ClassLoader.getPlatformClassLoader() : Connector.class.getClassLoader();
        if (driver == null) {
            driver = driverIn(known);
        }
        if (driver == null) {
            driver = driverIn(new URLClassLoader(jars(), known));
        }
        if (driver == null) {
            throw new SQLException("No driver accepts the URL", NO_DRIVER);
        }
        return driver;
    }

    private @Nullable Driver driverIn(ClassLoader loader) throws SQLException {
        for (Driver candidate : ServiceLoader.load(Driver.class, loader)) {
            if (candidate.acceptsURL(link.url())) {
                return candidate;
            }
        }
        return null;
    }

    private URL[] jars() throws IOException {
        Path path = link.driverPath();
        List<URL> jars = new ArrayList<>();
        if (path != null && Files.exists(path)) {
            try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
                for (Path jar : files.filter(file -> file.toString().matches("(?i).*\\.jar"))
                        .sorted()
                        .toList()) {
                    jars.add(jar.toUri().toURL());
                }
            }
        }
        return jars.toArray(URL[]::new);
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    @Override
    public int getLoginTimeout() {
        return (int) link.connectTimeout().toSeconds();
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
