package io.lakeport.benchmarks.systems;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/** A server in a process of its own, started as a user starts it. */
public final class RunningServer implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    public final String password = "Aa1!" + UUID.randomUUID();
    private final int port = Daemon.freePort();
    private final int httpPort = Daemon.freePort();
    private final Daemon daemon = new Daemon();

    public RunningServer(Path lakehouse) throws IOException, InterruptedException {
        this(lakehouse, "");
    }

    /** Returns when the server is ready. The settings are the text of its configuration file. */
    public RunningServer(Path lakehouse, String settings) throws IOException, InterruptedException {
        List<String> command = List.of(
                Path.of("bin/lakeport").toAbsolutePath().toString(),
                "serve",
                "--config=" + Files.writeString(daemon.folder.resolve("lakeport.yaml"), settings),
                "--lakehouse=lh=" + lakehouse.toAbsolutePath(),
                "--port=" + port,
                "--http-port=" + httpPort);
        daemon.start(command, Map.of("LAKEPORT_SA_PASSWORD", password), this::requireReady);
    }

    /** Through Lakeport's own driver, encrypted. */
    public Connection connect(String user) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        properties.setProperty("password", password);
        properties.setProperty("trustServerCertificate", "true");
        return DriverManager.getConnection("jdbc:lakeport://127.0.0.1:" + port + "/lh", properties);
    }

    public long pid() {
        return daemon.pid();
    }

    public long peakMemory() throws IOException {
        return daemon.peakMemory();
    }

    private int requireReady() throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort + "/health/ready"))
                .build();
        int status = HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
        if (status != 200) {
            throw new IOException("status " + status);
        }
        return status;
    }

    @Override
    public void close() throws IOException {
        daemon.close();
    }
}
