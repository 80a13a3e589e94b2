package io.lakeport.testing;

import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeport.app.cli.Lakeport;
import io.lakeport.config.Configuration;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** A server in a process of its own, which serves the lakehouse {@code lake}. Closing kills it. */
public final class ServerProcess implements AutoCloseable {
    private final Process process;
    private final List<String> output = new CopyOnWriteArrayList<>();
    private final Thread reader;

    /** @param folder its working folder */
    public ServerProcess(Path folder, Path lakehouse, String state, Map<String, String> environment)
            throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // A killed process leaves its unpacked native libraries behind.
                "-Djava.io.tmpdir=" + emptied(folder.resolve("tmp")),
                "-cp",
                System.getProperty("java.class.path"),
                Lakeport.class.getName(),
                "serve",
                "--port=0",
                "--http-port=0",
                "--state=" + state,
                "--lakehouse=lake=" + lakehouse);
        command.environment().remove(Configuration.SA_PASSWORD_VARIABLE);
        command.environment().putAll(environment);
        process = command.directory(folder.toFile()).redirectErrorStream(true).start();
        reader = new Thread(
                () -> catchThrowable(() -> process.inputReader().lines().forEach(output::add)));
        reader.start();
    }

    /** Waits until it is ready. */
    public int port() throws Exception {
        String ready = "SQL on port (\\d+)";
        Patience.until(() -> !reader.isAlive() || find(ready).isPresent());
        return Integer.parseInt(find(ready).orElseThrow(() -> new AssertionError("It did not start: " + output)));
    }

    /** The first group of the pattern, in what it has printed and logged. */
    public Optional<String> find(String pattern) {
        return Pattern.compile(pattern)
                .matcher(String.join("\n", output))
                .results()
                .map(match -> match.group(1))
                .findFirst();
    }

    public Sql connect(String password) throws Exception {
        return new Sql(DriverManager.getConnection(
                "jdbc:sqlserver://127.0.0.1:" + port() + ";trustServerCertificate=true;connectRetryCount=0",
                "sa",
                password));
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static Path emptied(Path temporary) throws IOException {
        for (File file : Files.createDirectories(temporary).toFile().listFiles()) {
            file.delete();
        }
        return temporary;
    }
}
