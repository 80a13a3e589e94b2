package io.lakeport.remote.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A master, two workers and a Thrift server, each a process of its own, which {@code .ci/spark} starts. */
final class SparkCluster implements AutoCloseable {
    private static final String SMALL = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m";
    private static final Duration LONGEST_START = Duration.ofMinutes(8);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String home = System.getenv("SPARK_HOME");
    private final int port;
    private final Path events;
    private final Process process;

    SparkCluster(Path folder) throws IOException, InterruptedException {
        assumeTrue(
                home != null && Files.exists(Path.of(home, "bin", "spark-submit")),
                "This test needs a SPARK_HOME with the Thrift server and Delta's jars");
        port = Ports.free();
        events = Files.createDirectory(folder.resolve("events"));
        List<String> command =
                new ArrayList<>(List.of(Path.of("../.ci/spark").toRealPath().toString(), "" + port, "" + Ports.free()));
        Stream.of(
                        "driver.memory=1g",
                        "executor.memory=700m",
                        "driver.extraJavaOptions=" + SMALL,
                        "executor.extraJavaOptions=" + SMALL,
                        "eventLog.enabled=true",
                        "eventLog.dir=" + events,
                        "eventLog.compress=false",
                        "eventLog.rolling.enabled=false",
                        // A cancelled task ends only between batches. A batch of 4,096 rows in a cross join holds its
                        // worker for minutes.
                        "sql.parquet.columnarReaderBatchSize=32",
                        // The cluster's own settings must change no answer.
                        "sql.ansi.enabled=false",
                        "sql.session.timeZone=Europe/Oslo")
                .forEach(setting -> command.addAll(List.of("--conf", "spark." + setting)));
        Path log = folder.resolve("log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Instant deadline = Instant.now().plus(LONGEST_START);
        while (!isListening()) {
            if (process.waitFor(200, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
                close();
                throw new IOException("Spark did not start: " + Files.readString(log));
            }
        }
    }

    /** The section {@code spark}, with every scan large enough. */
    String section() {
        return "url: 'jdbc:hive2://127.0.0.1:" + port + "', driverPath: '" + home
                + "/jars', minScanSize: 0, connectTimeout: 120";
    }

    /** Where Spark's event log ends now. */
    long now() throws IOException {
        return Files.size(eventLog());
    }

    /** Spark's own records of one kind, such as {@code JobStart}, from a place in its event log on. */
    List<JsonNode> events(String kind, long since) throws IOException {
        List<JsonNode> found = new ArrayList<>();
        try (InputStream log = Files.newInputStream(eventLog())) {
            log.skipNBytes(since);
            String text = new String(log.readAllBytes(), UTF_8);
            for (String line :
                    text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
                if (line.startsWith("{\"Event\":\"SparkListener" + kind + "\"")) {
                    found.add(JSON.readTree(line));
                }
            }
        }
        return found;
    }

    private Path eventLog() throws IOException {
        try (Stream<Path> files = Files.list(events)) {
            return files.filter(path -> path.toString().endsWith(".inprogress"))
                    .findAny()
                    .orElseThrow();
        }
    }

    private boolean isListening() {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
