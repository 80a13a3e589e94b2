package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** A real PostgreSQL: in a container where Docker runs, else from PATH or Debian's folder. Without either, the test skips. */
public final class Postgres implements AutoCloseable {
    public static final String USER = "test_owner_7";
    public static final String PASSWORD = "Postgres-secret-1";

    private static Postgres shared;

    private final AtomicInteger databases = new AtomicInteger();
    private final String address;
    private final AutoCloseable stop;

    private Postgres(String address, AutoCloseable stop) {
        this.address = address;
        this.stop = stop;
    }

    /** The server for tests that leave it running. Each makes its own {@link #newDatabase database}. */
    public static synchronized Postgres shared() throws IOException, InterruptedException {
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** A server of the caller's own. */
    public static Postgres start() throws IOException, InterruptedException {
        return DockerClientFactory.instance().isDockerAvailable() ? inContainer() : installed();
    }

    /** Its host and port. */
    public String address() {
        return address;
    }

    /** Makes an empty database, runs the statements in it, and returns its JDBC URL. */
    public String newDatabase(String... statements) throws SQLException {
        String name = "test_" + databases.incrementAndGet();
        run(url("postgres"), "CREATE DATABASE " + name);
        run(url(name), statements);
        return url(name);
    }

    public static Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, USER, PASSWORD);
    }

    public static void run(String url, String... statements) throws SQLException {
        try (Connection connection = connect(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Override
    public void close() {
        try {
            stop.close();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private String url(String database) {
        return "jdbc:postgresql://" + address + "/" + database;
    }

    private static Postgres inContainer() {
        GenericContainer<?> container = new GenericContainer<>("postgres:17");
        container
                .withEnv(Map.of("POSTGRES_USER", USER, "POSTGRES_PASSWORD", PASSWORD))
                .withExposedPorts(5432)
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*", 2))
                .start();
        return new Postgres(container.getHost() + ":" + container.getFirstMappedPort(), container);
    }

    private static Postgres installed() throws IOException, InterruptedException {
        Optional<Path> programs = programs();
        assumeTrue(programs.isPresent(), "This test needs Docker, or PostgreSQL's initdb and pg_ctl on PATH");
        Path folder = Files.createTempDirectory("lakeport-postgres");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        Files.setPosixFilePermissions(password, PosixFilePermissions.fromString("rw-r--r--"));
        String data = "--pgdata=" + folder.resolve("data");
        Path control = programs.get().resolve("pg_ctl");
        int port = Ports.free();
        call(
                programs.get().resolve("initdb"),
                data,
                "--username=" + USER,
                "--pwfile=" + password,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        call(
                control,
                "start",
                data,
                "--log=" + folder.resolve("log"),
                "--options=-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c fsync=off");
        return new Postgres("127.0.0.1:" + port, () -> {
            call(control, "stop", data, "--mode=immediate");
            TestServer.delete(folder);
        });
    }

    /** PostgreSQL refuses to run as root. */
    private static void call(Path program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        Program ran = Program.run(command, Map.of(), "");
        assertThat(ran.status()).as(ran.output()).isZero();
    }

    private static Optional<Path> programs() {
        File[] debian = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        return Stream.concat(
                        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                                .map(Path::of),
                        Arrays.stream(debian)
                                .map(version -> version.toPath().resolve("bin"))
                                .sorted(Comparator.reverseOrder()))
                .filter(folder ->
                        Files.isExecutable(folder.resolve("initdb")) && Files.isExecutable(folder.resolve("pg_ctl")))
                .findFirst();
    }
}
