package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.lakeport.app.Server;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.config.Configuration;
import io.lakeport.storage.Storage;
import io.lakeport.sync.SyncSettings;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import io.lakeport.testing.VectorFile;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/** Each storage call of a typical run fails in turn, on tables that the server has not seen before. */
@Tag("long")
class StorageFaultsTest {
    private static final String FAULT = "the disk stumbled";
    private static final Set<String> NO_IO = Set.of("retainFetched", "position", "isOpen", "close");
    private static final String LAST_COMMIT = "orders/_delta_log/00000000000000000003.json";

    @TempDir
    Path home;

    private final AtomicInteger untilFault = new AtomicInteger(-1);
    private final Set<String> failedMethods = ConcurrentHashMap.newKeySet();
    private final Set<String> wrong = new TreeSet<>();
    private volatile String failedCall;
    private int errors;

    @Test
    void aFailedCallGivesItsErrorOrTheRightAnswerAndTheNextTrySucceeds() throws Exception {
        Path template = writeTables();
        Path tables = Files.createDirectories(home.resolve("lh/Tables"));
        Configuration configuration = Configuration.builder()
                .port(0)
                .httpPort(0)
                .state(home.resolve("state").toString())
                .saPassword(TestServer.PASSWORD)
                .lakehouse("lh", tables.getParent().toString())
                .build();
        // Without the watcher, every call is made for a statement.
        try (Server server = Server.start(
                        configuration,
                        password -> {},
                        sync -> new SyncSettings(
                                faulty(Storage.class, sync.storage()), Duration.ofDays(1), sync.timeout()));
                Connection connection = DriverManager.getConnection(
                        "jdbc:sqlserver://127.0.0.1:" + server.port() + ";trustServerCertificate=true;databaseName=lh",
                        "sa",
                        TestServer.PASSWORD)) {
            int call = 0;
            do {
                Path schema = tables.resolve("s" + ++call);
                copyWithoutLastCommit(template, schema);
                failedCall = null;
                untilFault.set(call);
                typicalRun(connection, template, schema);
                TestServer.delete(schema);
            } while (failedCall != null);
            System.out.println((call - 1) + " storage calls failed in turn, and " + errors + " gave an error.");
        }
        assertThat(wrong).isEmpty();
        assertThat(errors).isPositive();
        assertThat(failedMethods).contains("list", "status", "real", "open", "read", "fetch");
    }

    private void typicalRun(Connection connection, Path template, Path schema) throws IOException, SQLException {
        String name = schema.getFileName().toString();
        String totals = "SELECT COUNT(*), SUM(id) FROM " + name + ".orders";
        // 1 to 20 add up to 210, of which 11 and 12 are deleted.
        ask(connection, totals, "18 | 187");
        ask(connection, totals + " VERSION AS OF 1", "20 | 210");
        Files.copy(template.resolve(LAST_COMMIT), schema.resolve(LAST_COMMIT));
        ask(connection, totals + " AS o JOIN " + name + ".shops AS s ON s.shop = o.shop WHERE s.n = 1", "14 | 214");
        ask(connection, totals, "28 | 442");
    }

    private void ask(Connection connection, String query, String expected) throws SQLException {
        boolean faultIsAhead = failedCall == null;
        List<String> rows;
        try {
            rows = ResultText.rows(connection, query);
        } catch (SQLException e) {
            errors++;
            assertThat(faultIsAhead && failedCall != null).as(e.getMessage()).isTrue();
            if (!e.getMessage().contains("is not available: " + FAULT)) {
                wrong.add(failedCall + " gave error " + e.getErrorCode() + ": " + e.getMessage());
            }
            rows = ResultText.rows(connection, query);
        }
        assertThat(rows).as("%s, after %s failed", query, failedCall).containsExactly(expected);
    }

    private <T> T faulty(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, (p, method, in) -> {
            if (!NO_IO.contains(method.getName()) && untilFault.decrementAndGet() == 0) {
                failedMethods.add(method.getName());
                failedCall = method.getName() + (in == null ? "" : " " + in[0]);
                throw new IOException(FAULT);
            }
            try {
                Object result = method.invoke(real, in);
                return result instanceof SeekableByteChannel file ? faulty(SeekableByteChannel.class, file) : result;
            } catch (InvocationTargetException failure) {
                throw failure.getCause();
            }
        }));
    }

    /** Orders has a checkpoint at version 1 and no log before it, deletes rows in version 2, and grows in 3. */
    private Path writeTables() throws IOException {
        Path template = home.resolve("lh/template");
        Path log = template.resolve("orders/_delta_log");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, template.resolve("shops")).append("SELECT i AS shop, i AS n FROM range(2) r(i)");
            DeltaWriter orders = new DeltaWriter(parquet, log.getParent());
            String rows = "SELECT i AS id, i % 2 AS shop FROM range";
            orders.append(rows + "(1, 11) r(i)");
            orders.append(rows + "(11, 21) r(i)");
            var kernel = DefaultEngine.create(new org.apache.hadoop.conf.Configuration());
            Table.forPath(kernel, orders.folder().toString()).checkpoint(kernel, 1);
            deleteTwoRows(log);
            orders.append(rows + "(21, 31) r(i)");
        }
        Files.delete(log.resolve("00000000000000000000.json"));
        return template;
    }

    private static void deleteTwoRows(Path log) throws IOException {
        List<String> actions = new ArrayList<>(List.of("""
                {"protocol":{"minReaderVersion":3,"minWriterVersion":7,\
                "readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors"]}}"""));
        for (String line : Files.readAllLines(log.resolve("00000000000000000001.json"))) {
            if (new ObjectMapper().readTree(line).get("add") instanceof ObjectNode file) {
                actions.add("{\"remove\":" + file + "}");
                file.set("deletionVector", VectorFile.write(log.resolveSibling("dv"), RoaringBitmap.bitmapOf(0, 1)));
                actions.add("{\"add\":" + file + "}");
            }
        }
        Files.write(log.resolve("00000000000000000002.json"), actions);
    }

    private static void copyWithoutLastCommit(Path template, Path schema) throws IOException {
        try (Stream<Path> paths = Files.walk(template)) {
            for (Path path : paths.filter(path -> !path.endsWith(LAST_COMMIT)).toList()) {
                Files.copy(path, schema.resolve(template.relativize(path)));
            }
        }
    }
}
