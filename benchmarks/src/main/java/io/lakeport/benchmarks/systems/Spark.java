package io.lakeport.benchmarks.systems;

import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.data.Workload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Spark's Thrift server, which {@code .ci/spark} starts from a SPARK_HOME whose jars include Delta's. */
public record Spark(Daemon daemon, Connection connection, String url, Path jars) implements Peer {
    /** One process, on all cores of this machine. */
    public static Spark on(Workload workload)
            throws IOException, InterruptedException, SQLException, ReflectiveOperationException {
        return start(workload, "local", "--driver-memory=6g");
    }

    /** A master and two workers of one core each. */
    public static Spark clusterOn(Workload workload)
            throws IOException, InterruptedException, SQLException, ReflectiveOperationException {
        return start(workload, String.valueOf(Daemon.freePort()), "--driver-memory=2g", "--executor-memory=2g");
    }

    private static Spark start(Workload workload, String master, String... options)
            throws IOException, InterruptedException, SQLException, ReflectiveOperationException {
        Path jars = Path.of(Daemon.variable("SPARK_HOME"), "jars");
        Daemon daemon = new Daemon();
        int port = Daemon.freePort();
        String url = "jdbc:hive2://127.0.0.1:" + port;
        List<String> command = new ArrayList<>(
                List.of(Path.of(".ci/spark").toAbsolutePath().toString(), String.valueOf(port), master));
        command.addAll(List.of(options));
        Driver driver = driver(jars);
        Spark spark = new Spark(daemon, daemon.start(command, Map.of(), () -> connect(driver, port, url)), url, jars);
        spark.execute("CREATE DATABASE " + workload.schema());
        spark.execute("USE " + workload.schema());
        for (String table : workload.tables()) {
            spark.execute("CREATE TABLE " + table + " USING delta LOCATION "
                    + DataFolder.literal(workload.folder(table).toAbsolutePath()));
        }
        return spark;
    }

    private static Connection connect(Driver driver, int port, String url) throws IOException, SQLException {
        // The driver logs each refusal at length.
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return driver.connect(url, new Properties());
    }

    private static Driver driver(Path jars) throws IOException, ReflectiveOperationException {
        List<URL> urls = new ArrayList<>();
        try (Stream<Path> files = Files.list(jars)) {
            for (Path jar : files.toList()) {
                urls.add(jar.toUri().toURL());
            }
        }
        ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        return loader.loadClass("org.apache.hive.jdbc.HiveDriver")
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
    }

    @Override
    public String name() {
        return "Spark";
    }

    @Override
    public void close() throws SQLException, IOException {
        try (daemon) {
            connection.close();
        }
    }
}
