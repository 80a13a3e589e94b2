package io.lakeport.session.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.lakeport.catalog.state.CheckRun;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.catalog.state.store.StateDatabase;
import io.lakeport.config.AlertDestination;
import io.lakeport.config.CheckSettings;
import io.lakeport.config.Configuration.Oidc;
import io.lakeport.config.Retention;
import io.lakeport.testing.Clones;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.error.server.CheckError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What checks do as time passes, by a clock that only the tests move. */
@Timeout(120)
class ChecksTest {
    private static final String ENDLESS = "SELECT MAX(a.value % 7 + b.value % 11 + a.value % (b.value + 1))"
            + " FROM GENERATE_SERIES(1, 3000000) a, GENERATE_SERIES(1, 3000000) b";
    private static final List<JsonNode> REPORTS = new CopyOnWriteArrayList<>();

    private static volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private static volatile int webhookStatus = 204;
    private static volatile String authorization;
    private static HttpServer webhook;
    private static MockOAuth2Server issuer;
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws Exception {
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            REPORTS.add(new ObjectMapper().readTree(exchange.getRequestBody()));
            authorization = exchange.getRequestHeaders().getFirst("Authorization");
            exchange.sendResponseHeaders(webhookStatus, -1);
            exchange.close();
        });
        webhook.start();
        issuer = new MockOAuth2Server();
        issuer.start(InetAddress.getLoopbackAddress(), 0);
        URI url = URI.create("http://127.0.0.1:" + webhook.getAddress().getPort() + "/");
        server = TestServer.start((settings, folder) -> settings.checks(new CheckSettings(
                        Map.of(
                                CheckSettings.WEBHOOK,
                                new AlertDestination(
                                        AlertDestination.Kind.WEBHOOK,
                                        new AlertDestination.Http(() -> url, () -> "Bearer x"),
                                        0,
                                        true),
                                "ops",
                                new AlertDestination(
                                        AlertDestination.Kind.WEBHOOK,
                                        new AlertDestination.Http(() -> url, null),
                                        0,
                                        true)),
                        "",
                        Duration.ofDays(30),
                        () -> now))
                .oidc(new Oidc(issuer.issuerUrl("tenant").toString(), "lakeport")));
        sa = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
        webhook.stop(0);
        issuer.shutdown();
    }

    @AfterEach
    void dropTheCheck() throws Exception {
        sa.run("EXEC sp_drop_check 'c'");
        webhookStatus = 204;
        pass(Duration.ofHours(1));
        REPORTS.clear();
    }

    @Test
    void aScheduleRunsInItsZoneAndMakesUpForMissedTimesOnce() throws Exception {
        now = Instant.parse("2027-03-27T00:00:00Z");
        sa.run("EXEC sys.sp_add_check 'c', 'SELECT 1 WHERE 1 = 0', '30 2 * * *', 'Europe/Oslo'");
        pass(Duration.ofMinutes(89));
        assertThat(runs("status")).isEmpty();

        pass(Duration.ofMinutes(1));
        // The next night has no 02:30.
        assertThat(sa.rows("SELECT last_status, CONVERT(varchar(16), next_run_at, 120) FROM sys.checks"))
                .containsExactly("passed | 2027-03-28 01:00");

        restart(() -> now = now.plus(Duration.ofDays(3)));
        pass(Duration.ZERO);
        pass(Duration.ofMinutes(1));
        assertThat(runs("status, triggered_by, missed_runs"))
                .containsExactly("passed | schedule | 0", "passed | schedule | 2");
    }

    @Test
    void aServerThatDrainsLeavesADueRunToTheNext() throws Exception {
        sa.run("EXEC sys.sp_add_check 'c', 'SELECT 1 WHERE 1 = 0', '0 * * * *'");
        server.server().endpoint().drain();
        pass(Duration.ofHours(1));

        restart(() -> {});
        pass(Duration.ZERO);
        assertThat(runs("status")).containsExactly("passed");
    }

    @Test
    void aFileThatLandsOrIsOverwrittenIsAChange() throws Exception {
        Path file = Files.writeString(
                Files.createDirectories(server.lakehouse().resolve("Files")).resolve("a.csv"), "1");
        sa.run(
                "EXEC sp_add_check 'c', 'SELECT n FROM OPENROWSET(BULK ''/Files/*.csv'') WITH (n int) WHERE n > 1', 'on change'");
        pass(Duration.ZERO);
        for (String content : List.of("2", "", "1")) {
            int before = runs("status").size();
            if (content.isEmpty()) {
                Files.delete(file);
            } else {
                Files.move(
                        Files.writeString(file.resolveSibling("_draft"), content),
                        file,
                        StandardCopyOption.ATOMIC_MOVE);
            }
            Patience.until(() -> {
                pass(Duration.ofSeconds(1));
                return runs("status").size() > before;
            });
        }
        pass(Duration.ofMinutes(1));
        assertThat(runs("status, triggered_by, sample"))
                .containsExactly(
                        "passed | change | NULL",
                        "failed | change | [{\"n\":2}]",
                        "error | change | NULL",
                        "passed | change | NULL");
    }

    @Test
    void aChangeIsFollowedThroughViewsFunctionsNewDefinitionsAndRestarts() throws Exception {
        server.table("a").append("SELECT 1 AS n");
        server.table("b").append("SELECT 5 AS n");
        sa.run(
                "CREATE VIEW v AS SELECT n FROM a",
                "CREATE FUNCTION f() RETURNS @t TABLE (n int) AS BEGIN INSERT @t SELECT n FROM v; RETURN END",
                "EXEC sp_add_check 'c', 'SELECT n FROM dbo.f() WHERE n > 1 ORDER BY n', 'On Change'");
        pass(Duration.ZERO);
        for (int n = 2; n <= 4; n++) {
            server.table("a").append("SELECT " + n + " AS n");
            notice(Duration.ofSeconds(1));
        }
        notice(Duration.ofMinutes(1));
        server.table("b").append("SELECT 0 AS n");
        notice(Duration.ofMinutes(1));
        assertThat(runs("status, row_count, versions, sample"))
                .containsExactly(
                        "passed | 0 | {\"lh_raw.dbo.a\":0} | NULL",
                        "failed | 3 | {\"lh_raw.dbo.a\":3} | [{\"n\":2},{\"n\":3},{\"n\":4}]");

        sa.run("ALTER VIEW v AS SELECT n FROM b");
        notice(Duration.ofMinutes(1));
        restart(() -> server.table("b").append("SELECT 6 AS n"));
        pass(Duration.ofMinutes(1));
        Files.move(server.table("b").folder(), server.lakehouse().resolveSibling("b"));
        notice(Duration.ofMinutes(1));
        server.table("b").append("SELECT 1 AS n");
        notice(Duration.ofMinutes(1));
        server.table("other").append("SELECT 7 AS n");
        Files.move(server.table("b").folder(), server.lakehouse().resolveSibling("b2"));
        Files.move(server.table("other").folder(), server.table("b").folder());
        notice(Duration.ofMinutes(1));
        assertThat(runs("status, versions").subList(2, 7))
                .containsExactly(
                        "failed | {\"lh_raw.dbo.b\":1}",
                        "failed | {\"lh_raw.dbo.b\":2}",
                        "error | {}",
                        "passed | {\"lh_raw.dbo.b\":0}",
                        "failed | {\"lh_raw.dbo.b\":0}");
    }

    @Test
    void runsNeverOverlapAndEndAtTheirTimeLimitOrWithTheServer() throws Exception {
        sa.run("EXEC sp_add_check 'c', '" + ENDLESS + "', '* * * * *', @timeout = 300");
        now = now.plusSeconds(60);
        awaitRunning(1);
        now = now.plusSeconds(299);
        assertThat(runs("status")).isEmpty();
        now = now.plusSeconds(1);
        awaitRunning(2);
        restart(() -> {});

        assertThat(runs("error_number, missed_runs, DATEDIFF(second, started_at, ended_at)"))
                .containsExactly("14271 | 0 | 300", "14272 | 4 | 0");
    }

    @Test
    void aManualRunWaitsForTheOneUnderWayAndKillEndsARun() throws Exception {
        sa.run("EXEC sp_add_check 'c', '" + ENDLESS + "', '@yearly'");
        ExecutorService callers = Executors.newFixedThreadPool(2);
        try (Sql first = Sql.asAdministrator(server);
                Sql second = Sql.asAdministrator(server)) {
            List<Future<List<String>>> calls = Stream.of(first, second)
                    .map(caller -> callers.submit(() -> caller.rows("EXEC sp_run_check 'c'")))
                    .toList();
            for (int run = 1; run <= 2; run++) {
                awaitRunning(run);
                List<String> sessions = List.of();
                while (sessions.isEmpty()) {
                    sessions = sa.rows(
                            "SELECT session_id FROM sys.dm_exec_requests CROSS APPLY sys.dm_exec_sql_text(sql_handle)"
                                    + " WHERE text LIKE 'SELECT MAX(a.value%'");
                }
                assertThat(sessions).hasSize(1);
                sa.run("KILL " + sessions.get(0));
                while (runs("status").size() < run) {
                    Thread.sleep(20);
                }
            }
            for (Future<List<String>> call : calls) {
                assertThat(call.get()).singleElement().asString().contains("14272");
            }
        } finally {
            callers.shutdownNow();
        }
        assertThat(runs("run_number, error_number")).containsExactly("1 | 14272", "2 | 14272");
    }

    @Test
    void oneOwnsAHundredChecksAtMost() throws Exception {
        String each =
                "DECLARE @i int = 1, @name sysname; WHILE @i < 100 BEGIN SET @name = CONCAT('c', @i); EXEC %s; SET @i += 1 END";
        sa.addLogin("cy");
        sa.run("GRANT CREATE PROCEDURE TO cy");
        try (Sql cy = Sql.as("cy", server)) {
            cy.run(
                    each.formatted("sp_add_check @name, 'SELECT 1', '0 0 29 2 *'"),
                    "EXEC sp_add_check 'c', 'SELECT 1', '0 0 29 2 *'");
            cy.fails(CheckError.TOO_MANY.definition().number(), "EXEC sp_add_check 'more', 'SELECT 1', '@yearly'");
            cy.run(each.formatted("sp_drop_check @name"));
        }
    }

    @Test
    void aRunThatACrashLeftBehindIsReportedAndWasClaimedOnce() throws Exception {
        sa.run("EXEC sp_add_check 'c', 'SELECT 1 FROM stockline.stores WHERE 1 = 0', 'on change'");
        pass(Duration.ZERO);
        String check = REPORTS.get(0).get("id").asText().split("/")[0];
        restart(() -> {
            try (StateDatabase state = StateDatabase.open(server.configuration())) {
                RunLog log = new RunLog(state, Retention.DEFAULT.checkRuns());
                CheckRun first = log.latest(check).orElseThrow();
                CheckRun second = new CheckRun(
                        check,
                        2,
                        first.trigger(),
                        0,
                        first.ended(),
                        Long.MAX_VALUE - 1,
                        CheckRun.Outcome.RUNNING,
                        first.basis());
                assertThat(List.of(log.claim(second), log.claim(second))).containsExactly(true, false);
            }
        });
        pass(Duration.ofMinutes(10));

        assertThat(runs("status, triggered_by, error_number, webhook_status"))
                .containsExactly(
                        "passed | change | NULL | sent",
                        "error | change | 14272 | sent",
                        "passed | retry | NULL | sent");
    }

    @Test
    void aDisabledOrDroppedOwnerIsAnErrorAtEachRun() throws Exception {
        sa.addLogin("ann");
        sa.run(
                "GRANT CREATE PROCEDURE TO ann",
                "EXECUTE AS USER = 'ann'; EXEC sp_add_check 'c', 'SELECT USER_NAME() AS who', '@hourly'; REVERT");
        for (String step :
                List.of("ALTER LOGIN ann DISABLE", "ALTER LOGIN ann ENABLE", "DROP USER ann; CREATE USER ann")) {
            sa.run(step);
            pass(Duration.ofHours(1));
        }

        assertThat(runs("error_number, sample"))
                .containsExactly("14270 | NULL", "NULL | [{\"who\":\"ann\"}]", "14270 | NULL");
        assertThat(REPORTS)
                .extracting(report -> report.get("status").asText())
                .containsExactly("error", "failed", "error");
    }

    @Test
    void aTokensCheckHasTheGroupsOfItsLatestToken() throws Exception {
        sa.run(
                "IF USER_ID('bo@example.org') IS NULL CREATE USER [bo@example.org] FROM EXTERNAL PROVIDER; GRANT CREATE PROCEDURE TO [bo@example.org]",
                "CREATE USER finance FROM EXTERNAL PROVIDER; GRANT SELECT ON stockline.stores TO finance");
        try (Sql bo = withToken(List.of("finance"))) {
            bo.run("EXEC sp_add_check 'c', 'SELECT store_name FROM stockline.stores WHERE store_id = 1', '@hourly'");
            pass(Duration.ofHours(1));
            assertThat(bo.rows("SELECT sample FROM sys.check_runs")).containsExactly("[{\"store_name\":\"Leeds\"}]");
        }
        try (Sql bo = withToken(List.of())) {
            pass(Duration.ofHours(1));
            assertThat(bo.rows("SELECT error_number, sample FROM sys.check_runs ORDER BY run_number"))
                    .containsExactly("NULL | NULL", "229 | NULL");
        }
    }

    @Test
    void aTokensCheckStopsWhenItsOwnerNoLongerSignsIn() throws Exception {
        sa.run(
                "IF USER_ID('bo@example.org') IS NULL CREATE USER [bo@example.org] FROM EXTERNAL PROVIDER; GRANT CREATE PROCEDURE TO [bo@example.org]");
        try (Sql bo = withToken(List.of())) {
            bo.run("EXEC sp_add_check 'c', 'SELECT 1 WHERE 1 = 0', '@daily'");
        }
        pass(Duration.ofDays(29));
        pass(Duration.ofDays(2));
        withToken(List.of()).close();
        pass(Duration.ofDays(1));

        assertThat(runs("status, error_number")).containsExactly("passed | NULL", "error | 14270", "passed | NULL");
    }

    @Test
    void erasedRowsLeaveSamplesAndTheStatesFiles() throws Exception {
        Path folder = server.table("leavers").folder();
        server.table("leavers").append("SELECT 'erased-person' AS name");
        List<Path> files = parquetFiles(folder);
        sa.run(
                "EXEC sp_add_check 'c', 'SELECT name FROM leavers', '@yearly'; EXEC sp_run_check 'c'",
                "EXEC sp_add_check 'quoting', 'SELECT CAST(name AS int) FROM leavers', '@yearly'; EXEC sp_run_check 'quoting'");
        server.table("leavers").overwrite("SELECT 'staying-person' AS name");
        sa.run("EXEC sp_run_check 'c'");
        pass(Duration.ofSeconds(1));
        assertThat(stateFiles()).contains("erased-person");

        for (Path vacuumed : files) {
            Files.delete(vacuumed);
        }
        pass(Duration.ofSeconds(1));
        assertThat(
                        sa.rows(
                                "SELECT row_count, sample, error_number, error_message FROM sys.check_runs ORDER BY check_name, run_number"))
                .containsExactly(
                        "1 | NULL | NULL | NULL",
                        "1 | [{\"name\":\"staying-person\"}] | NULL | NULL",
                        "NULL | NULL | 245 | NULL");
        assertThat(stateFiles()).contains("staying-person").doesNotContain("erased-person");

        TestServer.delete(folder);
        server.table("leavers").append("SELECT 'third-person' AS name");
        server.table("leavers").append("SELECT 'fourth-person' AS name");
        sa.run("EXEC sp_run_check 'quoting'");
        pass(Duration.ofSeconds(1));
        assertThat(stateFiles()).containsAnyOf("third-person", "fourth-person").doesNotContain("staying-person");

        sa.run("EXEC sp_drop_check 'quoting'");
        pass(Duration.ofSeconds(1));
        assertThat(stateFiles()).doesNotContain("third-person", "fourth-person");
    }

    @Test
    void theSampleOfACloneGoesWithTheFilesOfItsSource() throws Exception {
        Path source = server.table("original").folder();
        server.table("original").append("SELECT 'cloned-person' AS name");
        Clones.write(source, source, server.table("cloned").folder());
        sa.run("EXEC sp_add_check 'c', 'SELECT name FROM cloned', '@yearly'; EXEC sp_run_check 'c'");
        pass(Duration.ofSeconds(1));
        assertThat(stateFiles()).contains("cloned-person");

        for (Path vacuumed : parquetFiles(source)) {
            Files.delete(vacuumed);
        }
        pass(Duration.ofSeconds(1));
        assertThat(stateFiles()).doesNotContain("cloned-person");
    }

    private static List<Path> parquetFiles(Path table) throws IOException {
        try (Stream<Path> files = Files.list(table)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }

    private static String stateFiles() throws IOException {
        Path state = server.configuration().stateFolder();
        return Files.readString(state.resolve("state.db"), StandardCharsets.ISO_8859_1)
                + Files.readString(state.resolve("state.db-wal"), StandardCharsets.ISO_8859_1);
    }

    @Test
    void aReportHoldsNoRowsAndIsRetriedAcrossARestart() throws Exception {
        webhookStatus = 503;
        sa.run("EXEC sp_add_check 'c', 'SELECT store_name FROM stockline.stores', 'on change'");
        pass(Duration.ZERO);
        pass(Duration.ofSeconds(9));
        assertThat(runs("webhook_status")).containsExactly("pending");
        restart(() -> webhookStatus = 200);
        pass(Duration.ofSeconds(1));
        pass(Duration.ofHours(1));

        assertThat(runs("webhook_status")).containsExactly("sent");
        assertThat(REPORTS).hasSize(2).containsOnly(REPORTS.get(0));
        assertThat(REPORTS.get(0).toString())
                .contains("\"status\":\"failed\"", "\"row_count\":23", "{\"lh_raw.stockline.stores\":0}")
                .doesNotContain("Leeds", "store_name");
        assertThat(authorization).isEqualTo("Bearer x");
    }

    @Test
    void messagesDoNotPileUpBehindADeadDestination() throws Exception {
        webhookStatus = 500;
        sa.run("EXEC sp_add_check 'c', 'SELECT 1', '0 0 29 2 *', @notify = 'ops'");
        sa.run("EXEC sp_run_check 'c'; EXEC sp_run_check 'c'; EXEC sp_run_check 'c'");
        for (int hour = 0; hour < 40; hour++) {
            pass(Duration.ofHours(1));
        }
        assertThat(runs("alert_status")).containsExactly("abandoned", "abandoned", "abandoned");
    }

    @Test
    void retriesAndHistoryAreBounded() throws Exception {
        webhookStatus = 500;
        sa.run("EXEC sp_add_check 'c', 'SELECT 1 WHERE 1 = 0', '0 0 29 2 *'; EXEC sp_run_check 'c'");
        for (int hour = 0; hour < 40; hour++) {
            pass(Duration.ofHours(1));
        }
        assertThat(runs("webhook_status")).containsExactly("abandoned");
        assertThat(REPORTS).hasSize(32);

        webhookStatus = 200;
        sa.run("DECLARE @i int = 0; WHILE @i < 200 BEGIN EXEC sp_run_check 'c'; SET @i += 1 END");
        assertThat(runs("run_number")).hasSize(200).startsWith("2");
        pass(Duration.ZERO);
        pass(Duration.ZERO);
    }

    private static void pass(Duration time) throws InterruptedException {
        now = now.plus(time);
        server.checks().catchUp();
    }

    /** Does not wait for the lakehouse's watcher. */
    private static void notice(Duration time) throws Exception {
        sa.run("EXEC sp_refresh_metadata");
        pass(time);
    }

    private static void restart(Runnable whileDown) throws SQLException {
        sa.close();
        server.restart(whileDown);
        sa = Sql.asAdministrator(server);
    }

    private static void awaitRunning(int number) throws Exception {
        while (runs("status").size() < number - 1
                || sa.rows("SELECT name FROM sys.checks WHERE is_running = 1").isEmpty()) {
            Thread.sleep(20);
        }
    }

    private static List<String> runs(String columns) throws SQLException {
        return sa.rows("SELECT " + columns + " FROM sys.check_runs ORDER BY run_number");
    }

    private static Sql withToken(List<String> groups) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("databaseName", TestServer.DATABASE);
        properties.setProperty(
                "accessToken",
                issuer.issueToken("tenant", "bo", "lakeport", Map.of("upn", "bo@example.org", "groups", groups))
                        .serialize());
        return new Sql(DriverManager.getConnection(server.url(), properties));
    }
}
