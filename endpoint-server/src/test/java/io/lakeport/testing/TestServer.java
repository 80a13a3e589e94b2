package io.lakeport.testing;

import io.lakeport.app.Server;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.app.demo.RetailLakehouse;
import io.lakeport.config.Configuration;
import io.lakeport.config.ConfigurationFile;
import io.lakeport.session.checks.Checks;
import io.lakeport.storage.FolderTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A real server on loopback, in a temporary folder. It serves {@code lh_raw}, a small copy of the demo's lakehouse. */
public final class TestServer implements AutoCloseable {
    public static final String DATABASE = "lh_raw";
    public static final String PASSWORD = "Test-password-1";
    public static final int SALES = 3600;

    private static TestServer shared;
    private static Path sample;

    private final Path folder;
    private final Configuration configuration;
    private Server server;
    private DuckParquetWriter parquet;

    private TestServer(BiConsumer<Configuration.Builder, Path> settings) {
        folder = temporaryFolder();
        copy(sample(), lakehouse());
        Configuration.Builder builder = Configuration.builder()
                .port(0)
                .httpPort(0)
                .state(folder.resolve("state").toString())
                .saPassword(PASSWORD)
                .lakehouse(DATABASE, lakehouse().toString());
        settings.accept(builder, folder);
        configuration = builder.build();
        server = Server.start(configuration);
    }

    /** The server for tests that change nothing. They do not close it. */
    public static synchronized TestServer shared() {
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** A server of the caller's own. */
    public static TestServer start() {
        return start((builder, folder) -> {});
    }

    /** @param settings gets the configuration, and the temporary folder for any further lakehouses */
    public static TestServer start(BiConsumer<Configuration.Builder, Path> settings) {
        return new TestServer(settings);
    }

    /** Stops and starts with the same state. The ports change. */
    public void restart() {
        restart(() -> {});
    }

    public void restart(Runnable whileDown) {
        server.close();
        whileDown.run();
        server = Server.start(configuration);
    }

    public Configuration configuration() {
        return configuration;
    }

    public Checks checks() {
        return server.services().checks();
    }

    public Server server() {
        return server;
    }

    /** A server with these settings under {@code limits}, in YAML. */
    public static TestServer limited(String limits) {
        return start((builder, folder) -> {
            try {
                Path file = Files.writeString(folder.resolve("limits.yaml"), "limits: {" + limits + "}");
                builder.limits(ConfigurationFile.read(file, Map.of()).build().limits());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    public boolean isReady() throws IOException {
        HttpURLConnection request = (HttpURLConnection) URI.create("http://127.0.0.1:" + httpPort() + "/health/ready")
                .toURL()
                .openConnection();
        try {
            return request.getResponseCode() == HttpURLConnection.HTTP_OK;
        } finally {
            request.disconnect();
        }
    }

    public int port() {
        return server.port();
    }

    public int httpPort() {
        return server.httpPort();
    }

    public Path lakehouse() {
        return folder.resolve(DATABASE);
    }

    /** The writer of the table {@code t} or {@code s.t} in {@code lh_raw}. */
    public synchronized DeltaWriter table(String name) {
        if (parquet == null) {
            parquet = new DuckParquetWriter();
        }
        return new DeltaWriter(parquet, lakehouse().resolve("Tables").resolve(name.replace('.', '/')));
    }

    /** A connection of {@code sa} to {@code lh_raw}, through Microsoft's driver. */
    public Connection connect() throws SQLException {
        return connect("sa", PASSWORD, DATABASE);
    }

    public Connection connect(String user, String password, String database) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        properties.setProperty("password", password);
        properties.setProperty("databaseName", database);
        return DriverManager.getConnection(url(), properties);
    }

    public String url() {
        return "jdbc:sqlserver://127.0.0.1:" + port()
                + ";trustServerCertificate=true;connectRetryCount=0;socketTimeout=300000";
    }

    @Override
    public void close() {
        server.close();
        if (parquet != null) {
            parquet.close();
        }
        delete(folder);
    }

    private static synchronized Path sample() {
        if (sample == null) {
            Path written = temporaryFolder();
            RetailLakehouse.write(written, SALES, rows -> {});
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(written)));
            sample = written;
        }
        return sample;
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("lakeport-test").toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void copy(Path from, Path to) {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void delete(Path folder) {
        try {
            FolderTree.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
