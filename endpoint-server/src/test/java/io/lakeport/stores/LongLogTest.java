package io.lakeport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeport.delta.log.LogFile;
import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs of many pages. Each version of a table has one row, which holds that version's number. */
class LongLogTest {
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
    private static final LongUnaryOperator STEADY = version -> version * 20;
    private static final String HEAD = """
            {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["v2Checkpoint"],"writerFeatures":["v2Checkpoint"]}}
            {"metaData":{"id":"long","format":{"provider":"parquet"},"partitionColumns":["v"],"configuration":{},"schemaString":"%s"}}
            """.formatted("""
            {"type":"struct","fields":[{"name":"n","type":"integer","nullable":true,"metadata":{}},\
            {"name":"v","type":"long","nullable":true,"metadata":{}}]}""".replace("\"", "\\\""));
    private static final AtomicInteger TABLES = new AtomicInteger();

    private static MemoryS3 store;
    private static TestServer server;
    private static Sql sql;
    private static byte[] oneRow;

    private final String table = "t" + TABLES.incrementAndGet();
    private final String folder = "lake/Tables/dbo/" + table + "/";

    @BeforeAll
    static void start() throws Exception {
        store = new MemoryS3();
        store.objects.put("lake/Files/readme", text("none"));
        StoreSettings storage = StoredLakehouse.read(Emulator.SEAWEEDFS.settings(store.port(), "secret"));
        server = TestServer.start((builder, home) -> builder.storage(storage).lakehouse("lake", "s3://lakes/lake"));
        sql = Sql.asAdministrator(server);
        server.table("one").append("SELECT 1 AS n");
        try (Stream<Path> files = Files.list(server.lakehouse().resolve("Tables/one"))) {
            oneRow = Files.readAllBytes(
                    files.filter(Files::isRegularFile).findAny().orElseThrow());
        }
        sql.run("USE lake", "SELECT name FROM sys.tables");
    }

    @AfterAll
    static void stop() throws Exception {
        sql.close();
        server.close();
        store.close();
    }

    @Test
    void aLogOf260000EntriesOpensAndTravelsInAHandfulOfRequests() throws Exception {
        commit(0, 124_003, STEADY);
        hint("{\"version\":124000,\"size\":3}");

        // Seven of them find the table's folder.
        assertReads("", 124_003, 18);
        assertReads("", 124_003, 1);
        assertReads("VERSION AS OF 61002", 61_002, 10);
        assertReads("VERSION AS OF 1", 1, 10);
        assertReads(at(90_001 * 20 + 7), 90_001, 18);
        assertReads(at(99_999_999), 124_003, 8);

        store.requests.set(0);
        assertThat(sql.rows("DESCRIBE HISTORY " + table + " LIMIT 2")).hasSize(2);
        assertThat(store.requests).hasValueLessThanOrEqualTo(8);

        commit(124_004, 130_001, STEADY);
        hint("{\"version\":130000}");
        assertReads("", 130_001, 12);
        store.objects.subMap(folder, folder + "~").clear();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "absent",
                "",
                "{\"vers",
                "[]",
                "{\"version\":\"soon\"}",
                "{\"version\":-7}",
                "{\"version\":10}",
                "{\"version\":1502}",
                "{\"version\":1510}",
                "{\"version\":9223372036854775807}",
                "{\"version\":1e40}"
            })
    void noHintChangesTheAnswer(String content) throws SQLException {
        commit(0, 1503, STEADY);
        if (!content.equals("absent")) {
            hint(content);
        }
        assertReads("", 1503, 25);
        commit(1504, 1505, STEADY);
        assertReads("", 1505, 10);
    }

    @Test
    void aDamagedCheckpointAtTheHintGivesWayToAnEarlierOne() throws SQLException {
        commit(0, 5003, STEADY);
        hint("{\"version\":5000}");
        store.objects.put(checkpoint(5000), text("{\"torn"));
        assertReads("", 5003, 32);
    }

    @Test
    void aTimeIsFoundAfterPausesAndWhereAWritersClockWasAhead() throws SQLException {
        // Two commits share each second, there is a pause of a year after version 999, and version 1500 is an hour
        // ahead.
        commit(0, 2000, version -> version / 2 + (version < 1000 ? 0 : 31_536_000) + (version == 1500 ? 3600 : 0));
        assertReads(at(0), 1, 50);
        assertReads(at(250), 501, 50);
        assertReads(at(20_000_000), 999, 55);
        assertReads(at(31_536_750), 1501, 50);
        assertThat((Throwable) failure(at(-1))).hasMessageContaining("earliest commit, version 0");
    }

    @Test
    void whatCleanUpOrVacuumHasRemovedIsNamedWithoutReadingTheWholeLog() throws SQLException {
        commit(0, 20_000, STEADY);
        hint("{\"version\":20000}");
        store.objects.subMap(log(0, ""), log(3000, "")).clear();
        store.objects.remove(folder + "19990.parquet");
        assertReads("VERSION AS OF 3000", 3000, 25);

        store.requests.set(0);
        assertThat((Throwable) failure("VERSION AS OF 2999"))
                .hasMessageContainingAll("clean-up", "oldest readable version is 19991");
        assertThat((Throwable) failure(at(20))).hasMessageContaining("earliest commit, version 3000");
        assertThat(store.requests).hasValueLessThan(200);
    }

    @Test
    void aColumnThatWasDroppedLongAgoIsDeniedWithoutReadingTheWholeLog() throws SQLException {
        commit(0, 20_000, STEADY);
        hint("{\"version\":20000}");
        // The column was called old up to version 5,000.
        for (long version = 0; version <= 5000; version += 10) {
            String name = version == 0 ? log(0, ".json") : checkpoint(version);
            store.objects.put(name, text(HEAD.replace("\\\"n\\\"", "\\\"old\\\"") + file("add", version)));
        }
        sql.run("CREATE ROLE of_" + table);

        store.requests.set(0);
        sql.run("DENY SELECT ON " + table + " (old) TO of_" + table);
        assertThat(store.requests).hasValueLessThan(1200);
        assertThat(sql.rows(
                        "SELECT state_desc FROM sys.database_permissions WHERE USER_NAME(grantee_principal_id) = 'of_"
                                + table + "'"))
                .containsExactly("DENY");
        sql.run("DROP ROLE of_" + table);
    }

    private void assertReads(String when, long version, int mostRequests) throws SQLException {
        store.requests.set(0);
        assertThat(sql.rows("SELECT v * n FROM " + table + " " + when)).containsExactly(String.valueOf(version));
        assertThat(store.requests).as("requests for '%s'", when).hasValueLessThanOrEqualTo(mostRequests);
    }

    private SQLException failure(String when) {
        return catchThrowableOfType(SQLException.class, () -> sql.rows("SELECT v FROM " + table + " " + when));
    }

    private static String at(long seconds) {
        return "TIMESTAMP AS OF '" + START.plusSeconds(seconds).toString().replace("Z", "") + "'";
    }

    /** As Spark writes them: a checksum beside each commit, and a checkpoint at every tenth. */
    private void commit(long first, long last, LongUnaryOperator seconds) {
        for (long next = first; next <= last; next++) {
            long version = next;
            store.objects.put(folder + version + ".parquet", () -> oneRow);
            store.objects.put(log(version, ".crc"), () -> new byte[0]);
            store.objects.put(log(version, ".json"), () -> {
                long time = START.plusSeconds(seconds.applyAsLong(version)).toEpochMilli();
                String before = version == 0 ? HEAD : file("remove", version - 1);
                return ("{\"commitInfo\":{\"timestamp\":" + time + "}}\n" + before + file("add", version))
                        .getBytes(UTF_8);
            });
            if (version > 0 && version % 10 == 0) {
                store.objects.put(checkpoint(version), () -> (HEAD + file("add", version)).getBytes(UTF_8));
            }
        }
    }

    private static String file(String action, long version) {
        return """
                {"%s":{"path":"%s.parquet","partitionValues":{"v":"%s"},"size":%s,"modificationTime":1,"dataChange":true}}
                """.formatted(action, version, version, oneRow.length);
    }

    private void hint(String content) {
        store.objects.put(folder + "_delta_log/_last_checkpoint", text(content));
    }

    private String checkpoint(long version) {
        return log(version, ".checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json");
    }

    private String log(long version, String suffix) {
        return folder + "_delta_log/" + LogFile.prefix(version) + suffix;
    }

    private static Supplier<byte[]> text(String content) {
        return () -> content.getBytes(UTF_8);
    }
}
