package io.lakeport.benchmarks.systems;

import io.lakeport.benchmarks.data.DataFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A server process, with a folder of its own that goes when it does. */
public final class Daemon implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    public final Path folder = Files.createTempDirectory("lakeport-benchmark");
    private @Nullable Process process;

    public Daemon() throws IOException {}

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name + " is not set");
    }

    /** Starts the process, and returns the first result of the probe that does not fail. */
    public <T> T start(List<String> command, Map<String, String> environment, Callable<T> probe)
            throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        return await(probe);
    }

    public <T> T await(Callable<T> probe) throws IOException, InterruptedException {
        Process process = Objects.requireNonNull(this.process);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                return probe.call();
            } catch (Exception notYet) {
                if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                    process.destroy();
                    throw new IOException("A server did not start: " + Files.readString(folder.resolve("log")), notYet);
                }
                Thread.sleep(20);
            }
        }
    }

    public long pid() {
        return Objects.requireNonNull(process).pid();
    }

    /** The most memory that the process has held, in MiB, as Linux tells it. */
    public long peakMemory() throws IOException {
        Path status = Path.of("/proc", Long.toString(pid()), "status");
        return Files.readAllLines(status).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                .sum();
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.destroy();
            process.onExit().join();
        }
        DataFolder.delete(folder);
    }
}
