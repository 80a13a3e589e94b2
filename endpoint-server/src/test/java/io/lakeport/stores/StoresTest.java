package io.lakeport.stores;

import static io.lakeport.stores.StoredLakehouse.SCAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lakeport.config.CacheSettings;
import io.lakeport.stores.FaultProxy.Fault;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Program;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A lakehouse in a store answers as the same one does from the local disk. */
@ParameterizedClass
@EnumSource(Emulator.class)
@Tag("long")
record StoresTest(Emulator store) {
    private static StoredLakehouse lake;

    @BeforeParameterizedClassInvocation
    static void start(Emulator store) throws Exception {
        lake = null;
        CacheSettings purgedOften = new CacheSettings(8 << 20, 0, null, Duration.ofMillis(200));
        lake = new StoredLakehouse(store, "cacheSize: 8MB, retryFor: 200ms", settings -> settings.cache(purgedOften));
    }

    @AfterParameterizedClassInvocation
    static void stop() throws Exception {
        if (lake != null) {
            lake.close();
        }
    }

    @AfterEach
    void mend() throws SQLException {
        lake.proxy.rule = request -> Fault.NONE;
        lake.sql.run("USE lh_raw");
    }

    /** Files of 20,000 rows, in which {@code a}, {@code b} and {@code c} take 160 kB each. */
    private static void write(String table, int files) throws Exception {
        lake.server
                .table(table)
                .appendEach(IntStream.range(0, files)
                        .mapToObj(file ->
                                "SELECT (i %% 7)::INT AS k, (hash(i, 1) >> 2)::BIGINT AS a, (hash(i, 2) >> 2)::BIGINT AS b, (hash(i, 3) >> 2)::BIGINT AS c FROM range(%d, %d) r(i)"
                                        .formatted(file * 20_000, (file + 1) * 20_000))
                        .toList());
        lake.publish(table);
    }

    private static void assertSameAsLocal(String query) throws SQLException {
        assertThat(lake.sql.rows(query.replace("@", "lake.dbo.") + SCAN))
                .isNotEmpty()
                .isEqualTo(lake.sql.rows(query.replace("@", "lh_raw.dbo.") + SCAN));
    }

    @Test
    void rawFilesAreReadAsTheyAreNow() throws Exception {
        String folder = lake.folder + "/lake/Files/landed/";
        String csv =
                "SELECT r.filepath(1), SUM(n) FROM OPENROWSET(BULK '/Files/landed/**/*.csv', HEADER_ROW = TRUE) r GROUP BY r.filepath(1)";
        String parquet = "SELECT SUM(n) FROM OPENROWSET(BULK '/Files/landed/a.parquet')";
        lake.sql.run("USE lake");
        for (int n = 1; n <= 2; n++) {
            store.put(folder + "x/a.csv", ("n\n" + n + "\n").getBytes(StandardCharsets.UTF_8));
            lake.server.table("raw" + n).append("SELECT " + n + " AS n");
            try (Stream<Path> files = Files.list(lake.local("raw" + n))) {
                store.put(
                        folder + "a.parquet",
                        Files.readAllBytes(
                                files.filter(Files::isRegularFile).findAny().orElseThrow()));
            }
            assertThat(lake.sql.rows(csv)).containsExactly("x | " + n);
            assertThat(lake.sql.rows(parquet)).containsExactly(String.valueOf(n));
        }
        store.upload(lake.local("raw1"), folder + "table");
        lake.sql.fails(4860, "SELECT * FROM OPENROWSET(BULK '/Files/landed/table/*.parquet')");
        lake.sql.fails(4860, "SELECT * FROM OPENROWSET(BULK '/Files/landed/none.csv')");

        // No statement has asked for this table, whose log is the only one that names the file.
        String commit = "/_delta_log/00000000000000000000.json";
        String log = Files.readString(Path.of(lake.local("raw2") + commit))
                .replaceAll("\"path\":\"[^\"]+\"", "\"path\":\"../../Files/landed/a.parquet\"");
        store.put(lake.folder + "/lake/Tables/borrower" + commit, log.getBytes(StandardCharsets.UTF_8));
        lake.sql.fails(13822, parquet);
        assertThat(lake.sql.rows("SELECT n FROM borrower")).containsExactly("2");
    }

    @Test
    void fetchesOnlyTheColumnsThatAreReadAndOnlyOnce() throws Exception {
        write("wide", 2);
        lake.sql.rows("EXPLAIN SELECT MAX(a) FROM lake.dbo.wide" + SCAN);
        assertThat(lake.takeDataRequests()).noneMatch(request -> request.contains("wide"));

        IntStream.range(0, 4).parallel().forEach(client -> {
            try (Sql sql = Sql.asAdministrator(lake.server)) {
                sql.rows("SELECT MAX(a) FROM lake.dbo.wide" + SCAN);
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        });
        assertThat(lake.takeDataRequests())
                .as("a footer and a column of each file")
                .hasSize(4);
        assertThat(
                        lake.sql.rows(
                                "SELECT CASE WHEN SUM(data_scanned_remote_storage_mb) BETWEEN 0.3 AND 0.4 THEN 'one column' END FROM queryinsights.exec_requests_history WHERE command LIKE 'SELECT MAX(a) FROM lake.dbo.wide%'"))
                .containsExactly("one column");

        lake.restart();
        assertSameAsLocal("SELECT MAX(a) FROM @wide");
        assertThat(lake.takeDataRequests()).hasSize(2).allMatch(request -> request.startsWith("HEAD"));
        // Equality reads the bloom filter.
        assertSameAsLocal("SELECT COUNT(*), MAX(b) FROM @wide WHERE k = 3");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(lake.cachedFiles().get(0).getParent())))
                .isEqualTo("rwx------");
    }

    @Test
    void whatACrashOrACleanerLeavesOfTheCacheIsNeverRead() throws Exception {
        write("torn", 3);
        lake.sql.rows("SELECT MAX(a) FROM lake.dbo.torn");
        // Of the two ranges that the next query needs of each file, one arrives.
        lake.proxy.rule = request -> request.contains("bytes=4-") ? Fault.CUT_OFF : Fault.NONE;
        lake.sql.fails(24722, "SELECT MAX(b) FROM lake.dbo.torn WHERE k = 3");
        mend();
        assertSameAsLocal("SELECT COUNT(*), MAX(b) FROM @torn WHERE k = 3");

        for (Path file : lake.cachedFiles()) {
            Files.write(file, new byte[(int) Files.size(file)]);
        }
        lake.restart();
        assertSameAsLocal("SELECT COUNT(*), MAX(a) FROM @torn WHERE k = 3");
        for (Path file : lake.cachedFiles()) {
            Files.delete(file);
        }
        assertSameAsLocal("SELECT MAX(a), MAX(c) FROM @torn");
    }

    @Test
    void anUnchangedTableCostsOneListingOfItsLogAndACommitIsSeenAtOnce() throws Exception {
        lake.server.table("counted").append("SELECT 1 AS n");
        lake.publish("counted");
        lake.sql.run("USE lake", "CREATE VIEW dbo.counts AS SELECT n FROM counted");
        lake.sql.rows("SELECT n FROM lake.dbo.counts");
        // The watcher's rounds, two seconds or more apart, can fall beside some of the statements.
        Patience.until(() -> {
            lake.proxy.takeRequests();
            lake.sql.rows("WITH b AS (SELECT n FROM counted) SELECT a.n FROM counts a JOIN b ON a.n = b.n" + SCAN);
            // The other one lists Tables, where a folder dbo could take over the name.
            return lake.proxy.takeRequests().size() == 2;
        });

        lake.server.table("counted").append("SELECT 2 AS n");
        String commit = "/_delta_log/00000000000000000001.json";
        try (var files = Files.list(lake.local("counted"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                store.put(lake.key("counted") + "/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        store.put(lake.key("counted") + commit, Files.readAllBytes(Path.of(lake.local("counted") + commit)));
        assertThat(lake.sql.rows("SELECT SUM(n) FROM lake.dbo.counts")).containsExactly("3");
        assertThat(lake.sql.rows("SELECT SUM(n) FROM lake.dbo.counted VERSION AS OF 0"))
                .containsExactly("1");
        assertThat(lake.proxy.takeRequests())
                .anyMatch(request -> request.matches("(?s).*(start-after|startFrom)=\\S*0{19}1\\b.*"));
    }

    @Test
    void aTableMadeAgainWithTheSameNamesIsNoticedAndItsOldFilesArePurged() throws Exception {
        lake.server.table("again").append("SELECT 'first' AS s");
        lake.server.table("other").append("SELECT 'later' AS s");
        List<String> keys = lake.publish("again");
        List<Path> before = lake.cachedFiles();
        assertThat(lake.sql.rows("SELECT s FROM lake.dbo.again")).containsExactly("first");

        String dataKey =
                keys.stream().filter(key -> key.endsWith(".parquet")).findAny().orElseThrow();
        try (var files = Files.list(lake.local("other"))) {
            store.put(
                    dataKey,
                    Files.readAllBytes(
                            files.filter(Files::isRegularFile).findAny().orElseThrow()));
        }
        String log = "/_delta_log/00000000000000000000.json";
        store.put(
                lake.key("again") + log,
                Files.readString(Path.of(lake.local("again") + log))
                        .replace("first", "later")
                        .getBytes(UTF_8));
        assertThat(lake.sql.rows("SELECT s FROM lake.dbo.again")).containsExactly("later");

        keys.forEach(store::delete);
        lake.sql.fails(208, "SELECT s FROM lake.dbo.again");
        Patience.until(() -> before.containsAll(lake.cachedFiles()));
    }

    @Test
    void aFileThatIsReplacedBetweenTwoFetchesIsNeverMixed() throws Exception {
        lake.server
                .table("swapped")
                .append("SELECT hash(i)::VARCHAR AS s, 1 AS one, hash(i, 1)::VARCHAR AS t FROM range(9000) r(i)");
        lake.server
                .table("spare")
                .append("SELECT hash(i, 5)::VARCHAR AS s, 2 AS one, hash(i, 5)::VARCHAR AS t FROM range(9000) r(i)");
        String dataKey = lake.publish("swapped").stream()
                .filter(key -> key.endsWith(".parquet"))
                .findAny()
                .orElseThrow();
        assertSameAsLocal("SELECT MAX(s) FROM @swapped");
        try (var files = Files.list(lake.local("spare"))) {
            store.put(
                    dataKey,
                    Files.readAllBytes(
                            files.filter(Files::isRegularFile).findAny().orElseThrow()));
        }
        assertThat(lake.sql.rows("SELECT COUNT(*) FROM lake.dbo.swapped WHERE s = t"))
                .containsExactly("9000");
    }

    @Test
    void whatOutgrowsTheCacheIsReadInBatchesOrRefusedWithItsSize() throws Exception {
        write("large", 20);
        lake.takeDataRequests();
        assertThat(lake.sql.rows("SELECT TOP 5 * FROM lake.dbo.large")).hasSize(5);
        assertThat(lake.takeDataRequests()).as("a preview reads one file").hasSize(2);

        assertSameAsLocal("SELECT k, COUNT(*), MAX(a), MIN(b), AVG(c % 1000) FROM @large GROUP BY k ORDER BY k");
        assertSameAsLocal("SELECT TOP 3 a, b, c FROM @large ORDER BY b DESC");
        assertSameAsLocal("SELECT a, b, c FROM @large WHERE a % 20000 = 0");
        assertThat(
                        (Throwable)
                                lake.sql.fails(
                                        1105,
                                        "SELECT COUNT(*) FROM (SELECT RANK() OVER (ORDER BY a, b, c) AS r FROM lake.dbo.large) t WHERE r < 3"))
                .hasMessageMatching(".*needs about (9|10)\\.\\d MB .* holds 8\\.0 MB.*");

        lake.sql.run(
                "USE lake",
                "CREATE FUNCTION dbo.low(@k int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok WHERE @k < 2 OR USER_NAME() = 'dbo'",
                "CREATE SECURITY POLICY dbo.few ADD FILTER PREDICATE dbo.low(k) ON dbo.large",
                "CREATE USER narrow WITHOUT LOGIN; GRANT SELECT ON large TO narrow",
                "EXECUTE AS USER = 'narrow'");
        List<String> filtered = lake.sql.rows("SELECT COUNT(*), MAX(a), MAX(b), MAX(c) FROM large");
        lake.sql.run("REVERT", "USE lh_raw");
        assertThat(filtered).isEqualTo(lake.sql.rows("SELECT COUNT(*), MAX(a), MAX(b), MAX(c) FROM large WHERE k < 2"));

        String usage = Program.run(
                        List.of(
                                "du",
                                "-sk",
                                lake.cachedFiles().get(0).getParent().toString()),
                        Map.of(),
                        "")
                .output();
        assertThat(Integer.parseInt(usage.split("\\s")[0])).isLessThanOrEqualTo(8 << 10);
    }

    @Test
    void whatOutgrowsTheCacheCanBeSelectedIntoAScratchTableOrACursor() throws Exception {
        write("wide", 20);
        for (String query : List.of(
                "SELECT k, COUNT(*) AS n, MAX(a) AS a, MIN(b) AS b, AVG(c % 1000) AS c FROM @wide GROUP BY k",
                "SELECT a, b, c FROM @wide WHERE a % 20000 = 0")) {
            List<String> expected = lake.sql.rows(query.replace("@", "lh_raw.dbo."));
            String remote = query.replace("@", "lake.dbo.");
            lake.sql.run(remote.replace(" FROM ", " INTO #kept FROM "));
            assertThat(lake.sql.rows("SELECT * FROM #kept")).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
            lake.sql.run("DELETE #kept; INSERT #kept " + remote);
            assertThat(lake.sql.rows("SELECT * FROM #kept")).containsExactlyInAnyOrderElementsOf(expected);
            lake.sql.run("DROP TABLE #kept", "DECLARE c CURSOR FOR " + remote + "; OPEN c");
            assertThat(lake.sql.rows("SELECT @@CURSOR_ROWS")).containsExactly(String.valueOf(expected.size()));
            assertThat(lake.sql.rows("FETCH c")).hasSize(1).isSubsetOf(expected);
            lake.sql.run("DEALLOCATE c");
        }
    }

    @Test
    void anOutageNamesItsCauseAndLosesNothing() throws Exception {
        lake.server.table("kept.t").append("SELECT 7 AS n");
        lake.publish("kept");
        store.put(lake.key("linked.shortcut"), lake.url("lake/Tables/kept").getBytes(UTF_8));
        lake.sql.run("USE lake", "CREATE VIEW dbo.v AS SELECT n FROM linked.t");
        lake.sql.addLogin("reader");
        lake.sql.run("GRANT SELECT ON kept.t TO reader", "EXEC sys.sp_refresh_metadata");
        String listing = "SELECT schema_name, table_name FROM sys.lakehouse_tables ORDER BY 1, 2";
        List<String> tables = lake.sql.rows(listing);

        Map<Fault, String> causes = Map.of(
                Fault.THROTTLED,
                "throttling",
                Fault.SERVER_ERROR,
                "HTTP 500",
                Fault.EXPIRED_TOKEN,
                "expired",
                Fault.RESET,
                "broke off",
                Fault.EMPTY,
                "reply",
                Fault.CUT_OFF,
                "reply");
        try (CapturedLog log = new CapturedLog()) {
            causes.forEach((fault, cause) -> {
                lake.proxy.rule = request -> fault;
                assertThat((Throwable) lake.sql.fails(24722, "SELECT COUNT(*) FROM kept.t"))
                        .hasMessageContainingAll("kept.t", cause)
                        .hasMessageNotContaining(Emulator.SECRET);
            });
            lake.sql.fails(24722, "SELECT n FROM dbo.v");
            lake.sql.fails(24722, "SELECT n FROM linked.unheard_of");
            assertThat(lake.sql.rows(listing)).isEqualTo(tables);
            assertThat(log.text()).doesNotContain(Emulator.SECRET);
        }

        lake.proxy.rule = request -> Fault.NONE;
        assertThat(lake.sql.rows("SELECT n FROM dbo.v")).containsExactly("7");
        try (Sql reader = new Sql(lake.server.connect("reader", TestServer.PASSWORD, "lake"))) {
            assertThat(reader.rows("SELECT n FROM kept.t")).containsExactly("7");
            reader.fails(229, "SELECT n FROM linked.t");
        }
    }

    @Test
    void aStartDuringAnOutageServesTheOtherLakehousesAndRecovers() throws Exception {
        lake.server.table("late").append("SELECT 7 AS n");
        lake.publish("late");
        lake.sql.run("USE lake", "CREATE VIEW dbo.later AS SELECT n FROM late");
        lake.server.table("guarded.old").append("SELECT 1 AS n");
        lake.sql.run(
                "CREATE USER bound WITHOUT LOGIN; DENY SELECT ON late TO bound",
                "USE lh_raw",
                "EXEC sys.sp_refresh_metadata",
                "CREATE USER bound WITHOUT LOGIN; GRANT SELECT TO bound; DENY SELECT ON SCHEMA::guarded TO bound");
        lake.proxy.rule = request -> Fault.SERVER_ERROR;
        lake.restart();

        assertThat(lake.sql.rows("SELECT name FROM sys.databases")).contains("lake", "lh_raw");
        lake.server.table("guarded.fresh").append("SELECT 2 AS n");
        Files.createSymbolicLink(lake.local("alias"), lake.local("guarded/fresh"));
        lake.sql.run("USE lh_raw", "EXECUTE AS USER = 'bound'");
        Patience.until(() -> failure("SELECT n FROM alias").contains("another name"));
        lake.sql.run("REVERT", "USE lake");
        assertThat(lake.sql.rows("SELECT n FROM lh_raw.dbo.late")).containsExactly("7");
        for (String source : List.of("late", "dbo.later", "sys.tables", "sys.lakehouse_tables")) {
            assertThat((Throwable) lake.sql.fails(24722, "SELECT * FROM " + source))
                    .hasMessageContaining("HTTP 500");
        }

        lake.proxy.rule = request -> Fault.NONE;
        Patience.until(() -> failure("SELECT name FROM sys.tables").isEmpty());
        assertThat(lake.sql.rows("SELECT name FROM sys.tables")).contains("late");
        assertThat(lake.sql.rows("SELECT n FROM dbo.later")).containsExactly("7");
    }

    private static String failure(String query) {
        try {
            lake.sql.rows(query);
            return "";
        } catch (SQLException e) {
            return e.getMessage();
        }
    }

    @Test
    void aFetchThatHangsCanBeCancelled() throws Exception {
        write("slow", 1);
        lake.takeDataRequests();
        lake.proxy.rule = request -> request.contains(".parquet") ? Fault.SILENCE : Fault.NONE;
        try (Statement statement = lake.sql.connection().createStatement()) {
            statement.setQueryTimeout(1);
            assertThatExceptionOfType(SQLTimeoutException.class)
                    .isThrownBy(() -> statement.execute("SELECT SUM(k) FROM lake.dbo.slow"));
        }
        assertThat(lake.takeDataRequests())
                .as("the statement did not wait for a second try")
                .hasSize(1);
        mend();
        lake.proxy.dropConnections();
        assertSameAsLocal("SELECT SUM(k) FROM @slow");
    }

    @Test
    void aShortcutLeadsOnlyToAllowedPlacesAndNoRequestGoesElsewhere() throws Exception {
        store.put(lake.key("outside.shortcut"), (lake.url("private/t") + "?sv=1&sig=hidden").getBytes(UTF_8));
        store.put(lake.key("dangling.shortcut"), lake.url("lake/Files/nothing").getBytes(UTF_8));
        assertThat((Throwable) lake.sql.fails(13822, "SELECT * FROM lake.dbo.outside"))
                .hasMessageContaining("private/t")
                .hasMessageNotContaining("hidden");
        lake.sql.fails(24596, "SELECT * FROM lake.dbo.dangling");
        assertThat(lake.proxy.takeRequests()).noneMatch(request -> request.contains("private"));
    }

    @Test
    void aLocalLinkDoesNotLeadIntoTheCache() throws Exception {
        lake.server.table("secret").append("SELECT 'classified' AS s");
        lake.server.table("bait").append("SELECT 'plain' AS s");
        lake.publish("secret");
        lake.sql.rows("SELECT s FROM lake.dbo.secret");
        try (var files = Files.list(lake.local("bait"))) {
            Path file = files.filter(Files::isRegularFile).findAny().orElseThrow();
            Files.delete(file);
            Files.createSymbolicLink(file, lake.server.configuration().cacheFolder());
        }
        assertThat((Throwable) lake.sql.fails(13822, "SELECT s FROM bait")).hasMessageNotContaining("lakeport-files");
    }

    @Test
    void aTableInASchemasFolderTakesOverTheNameAtOnce() throws Exception {
        lake.server.table("taken").append("SELECT 'first' AS s");
        lake.publish("taken");
        assertThat(lake.sql.rows("SELECT s FROM lake.dbo.taken")).containsExactly("first");

        lake.server.table("dbo.taken").append("SELECT 'rival' AS s");
        List<String> keys = lake.publish("dbo/taken");
        assertThat(lake.sql.rows("SELECT s FROM lake.dbo.taken")).containsExactly("rival");
        keys.forEach(store::delete);
        assertThat(lake.sql.rows("SELECT s FROM lake.dbo.taken")).containsExactly("first");
    }
}
