package io.lakeport.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.Testcontainers;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** A real pgbouncer in transaction mode: in a container where Docker runs, else from PATH. Without either, the test skips. */
public record PgBouncer(String url, AutoCloseable stop) implements AutoCloseable {
    private static final String USERS = "\"" + Postgres.USER + "\" \"" + Postgres.PASSWORD + "\"\n";

    /** @param poolSize how many of PostgreSQL's sessions its clients share */
    public static PgBouncer before(String databaseUrl, int poolSize) throws Exception {
        URI database = URI.create(databaseUrl.substring("jdbc:".length()));
        PgBouncer pooler = DockerClientFactory.instance().isDockerAvailable()
                ? inContainer(database, poolSize)
                : installed(database, poolSize);
        Patience.until(pooler::answers);
        return pooler;
    }

    private static PgBouncer inContainer(URI database, int poolSize) {
        Testcontainers.exposeHostPorts(database.getPort());
        String settings = settings("host.testcontainers.internal", database, "0.0.0.0", 6432, "/etc/users", poolSize);
        GenericContainer<?> container = new GenericContainer<>("edoburu/pgbouncer:v1.24.1-p1");
        container
                .withCopyToContainer(Transferable.of(settings), "/etc/pgbouncer/pgbouncer.ini")
                .withCopyToContainer(Transferable.of(USERS), "/etc/users")
                .withExposedPorts(6432)
                .start();
        return new PgBouncer(url(container.getHost(), container.getFirstMappedPort(), database), container);
    }

    private static PgBouncer installed(URI database, int poolSize) throws Exception {
        Optional<Path> program = Program.onPath("pgbouncer")
                .or(() -> Optional.of(Path.of("/usr/sbin/pgbouncer")).filter(Files::isExecutable));
        assumeTrue(program.isPresent(), "This test needs Docker, or pgbouncer on PATH");
        Path folder = Files.createTempDirectory("lakeport-pgbouncer");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        int port = Ports.free();
        String users = Files.writeString(folder.resolve("users"), USERS).toString();
        Path settings = Files.writeString(
                folder.resolve("pgbouncer.ini"),
                settings(database.getHost(), database, "127.0.0.1", port, users, poolSize));
        List<String> command = new ArrayList<>(List.of(program.get().toString(), settings.toString()));
        if (System.getProperty("user.name").equals("root")) {
            // It refuses to run as root.
            command.add(1, "--user=nobody");
        }
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        return new PgBouncer(url("127.0.0.1", port, database), () -> {
            process.destroyForcibly().waitFor();
            TestServer.delete(folder);
        });
    }

    /** Round robin hands each transaction another session, as a busy pool does. */
    private static String settings(String host, URI database, String address, int port, String users, int poolSize) {
        return """
                [databases]
                * = host=%s port=%s
                [pgbouncer]
                listen_addr = %s
                listen_port = %s
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = %s
                server_round_robin = 1
                """.formatted(host, database.getPort(), address, port, users, poolSize);
    }

    private static String url(String host, int port, URI database) {
        return "jdbc:postgresql://" + host + ":" + port + database.getPath();
    }

    private boolean answers() {
        try {
            Postgres.run(url, "SELECT 1");
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }

    @Override
    public void close() throws Exception {
        stop.close();
    }
}
