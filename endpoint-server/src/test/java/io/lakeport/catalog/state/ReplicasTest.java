package io.lakeport.catalog.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.catalog.state.store.StateDatabase;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.config.AlertDestination;
import io.lakeport.config.CheckSettings;
import io.lakeport.config.Retention;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.SharedState;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TcpProxy;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two servers with one state in PostgreSQL. */
@Tag("long")
class ReplicasTest {
    private static final List<String> REPORTS = new CopyOnWriteArrayList<>();
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static volatile Instant now = Instant.parse("2026-03-02T05:00:00Z");
    private static SharedState state;
    private static HttpServer webhook;
    private static TestServer one;
    private static TestServer two;
    private static Sql first;
    private static Sql second;

    @BeforeAll
    static void start() throws Exception {
        state = SharedState.create();
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            REPORTS.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        webhook.start();
        URI url = URI.create("http://127.0.0.1:" + webhook.getAddress().getPort());
        CheckSettings checks = new CheckSettings(
                Map.of(
                        CheckSettings.WEBHOOK,
                        new AlertDestination(
                                AlertDestination.Kind.WEBHOOK, new AlertDestination.Http(() -> url, null), 0, true)),
                "",
                Duration.ofDays(30),
                () -> now);
        one = TestServer.start((settings, folder) -> state.use(settings, folder).checks(checks));
        two = TestServer.start((settings, folder) -> state.use(settings, folder)
                .checks(checks)
                .lakehouse(TestServer.DATABASE, one.lakehouse().toString()));
        first = Sql.asAdministrator(one);
        second = Sql.asAdministrator(two);
        one.table("gate").append("SELECT 1 AS n");
    }

    @AfterAll
    static void stop() throws Exception {
        THREADS.shutdownNow();
        if (two != null) {
            two.close();
            one.close();
            webhook.stop(0);
            state.close();
        }
    }

    @Test
    void whatOneAcknowledgesHoldsForTheNextStatementOnTheOther() throws Exception {
        first.addLogin("ann");
        try (Sql ann = Sql.as("ann", two);
                PreparedStatement prepared = ann.connection().prepareStatement("SELECT n FROM latest WHERE n >= ?")) {
            prepared.setInt(1, 0);
            for (int i = 0; i < 10; i++) {
                first.run(
                        "CREATE OR ALTER VIEW latest AS SELECT n * " + i + " AS n FROM gate",
                        "GRANT SELECT ON latest TO ann");
                assertThat(ann.rows("SELECT n FROM latest")).containsExactly("" + i);
                prepared.executeQuery().close();
                first.run("REVOKE SELECT ON latest FROM ann");
                Sql.refusal(229, prepared::executeQuery);
            }
        }
    }

    @Test
    void aRevokeReachesIntoARunningProcedure() throws Exception {
        first.addLogin("bob");
        first.run(
                "CREATE VIEW secret AS SELECT 7 AS n",
                "CREATE PROCEDURE patient AS WHILE (SELECT COUNT(*) FROM sys.views WHERE name = 'secret') = 1 WAITFOR DELAY '00:00:00.01';"
                        + " EXEC('SELECT n FROM secret')",
                "GRANT EXECUTE ON patient TO bob; GRANT SELECT ON secret TO bob");
        try (Sql bob = Sql.as("bob", two)) {
            Future<SQLException> refusal = THREADS.submit(() -> bob.fails(229, "EXEC patient"));
            Patience.until(() -> !second.rows("SELECT 1 FROM sys.dm_exec_requests WHERE command = 'WAITFOR'")
                    .isEmpty());
            first.run("REVOKE SELECT ON secret FROM bob");
            assertThat(refusal.get().getMessage()).contains("secret");
        }
    }

    @Test
    void aDisabledLoginIsOutOnEveryServer() throws Exception {
        first.addLogin("cy");
        try (Sql busy = Sql.as("cy", two);
                Sql idle = Sql.as("cy", two)) {
            assertThat(idle.rows("SELECT SUSER_NAME()")).containsExactly("cy");
            first.run("ALTER LOGIN cy DISABLE");
            assertThatThrownBy(() -> busy.run("SELECT 1")).isInstanceOf(SQLException.class);
            Patience.until(() -> second.rows("SELECT 1 FROM sys.dm_exec_sessions WHERE login_name = 'cy'")
                    .isEmpty());
        }
        first.run("ALTER LOGIN cy ENABLE; ALTER LOGIN cy WITH PASSWORD = 'Another-password-2'");
        two.connect("cy", "Another-password-2", TestServer.DATABASE).close();
    }

    @Test
    void concurrentDefinitionsAreAllKeptWithIdsOfTheirOwnAndOneWinsAName() throws Exception {
        List<Callable<Integer>> writers = new ArrayList<>();
        for (int writer = 0; writer < 4; writer++) {
            TestServer server = writer % 2 == 0 ? one : two;
            String own = "own_" + writer + "_";
            writers.add(() -> {
                int won = 0;
                try (Sql sql = Sql.asAdministrator(server)) {
                    for (int i = 0; i < 10; i++) {
                        sql.run("BEGIN TRAN; CREATE ROLE " + own + i + "; GRANT SELECT ON gate TO " + own + i
                                + "; COMMIT");
                        try {
                            sql.run("CREATE ROLE contested" + i);
                            won++;
                        } catch (SQLException e) {
                            assertThat(e.getErrorCode()).isEqualTo(15023);
                        }
                    }
                }
                return won;
            });
        }
        int won = 0;
        for (Future<Integer> writer : THREADS.invokeAll(writers)) {
            won += writer.get();
        }
        assertThat(won).isEqualTo(10);
        for (Sql sql : List.of(first, second)) {
            assertThat(
                            sql.rows(
                                    "SELECT COUNT(*), COUNT(DISTINCT principal_id) FROM sys.database_principals"
                                            + " JOIN sys.database_permissions ON grantee_principal_id = principal_id WHERE name LIKE 'own%'"))
                    .containsExactly("40 | 40");
        }
    }

    @Test
    void eachRunOfACheckIsMadeAndReportedOnce() throws Exception {
        one.table("watched").append("SELECT 1 AS n");
        first.run(
                "EXEC sys.sp_add_check 'hourly', 'SELECT n FROM gate WHERE n < 0', '@hourly'",
                "EXEC sys.sp_add_check 'changes', 'SELECT n FROM watched WHERE n < 0', 'on change'");
        String runs =
                "SELECT check_name, COUNT(*) FROM sys.check_runs WHERE webhook_status = 'sent' AND status = 'passed'"
                        + " AND check_name IN ('changes', 'hourly') GROUP BY check_name ORDER BY 1";
        Patience.until(() -> catchUp() && second.rows(runs).equals(List.of("changes | 1")));
        for (int hour = 1; hour <= 3; hour++) {
            now = now.plus(Duration.ofHours(1));
            List<String> onTime = List.of("changes | " + hour, "hourly | " + hour);
            Patience.until(() -> catchUp() && second.rows(runs).equals(onTime));
            // One server sees the commit at once, and the other's watcher lags.
            one.table("watched").append("SELECT 1 AS n");
            (hour % 2 == 0 ? first : second).run("SELECT * FROM watched");
            List<String> onChange = List.of("changes | " + (hour + 1), "hourly | " + hour);
            Patience.until(() -> catchUp() && second.rows(runs).equals(onChange));
            now = now.plusSeconds(10);
            catchUp();
            assertThat(first.rows(runs)).isEqualTo(onChange);
        }
        assertThat(REPORTS)
                .filteredOn(report -> report.contains("passed"))
                .hasSize(7)
                .doesNotHaveDuplicates();
        first.run("EXEC sys.sp_drop_check 'hourly'; EXEC sys.sp_drop_check 'changes'");
    }

    @Test
    void aRunIsLeftToItsServerUntilThatIsGone() throws Exception {
        first.run("EXEC sys.sp_add_check 'slow', 'SELECT n FROM gate', '@yearly'");
        String outcome = "SELECT error_number FROM sys.check_runs WHERE check_name = 'slow'";
        try (StateDatabase third = StateDatabase.open(state.configuration())) {
            String id = new StateStore(third)
                    .current()
                    .all(Check.class)
                    .iterator()
                    .next()
                    .id();
            long start = now.toEpochMilli();
            new RunLog(third, Retention.DEFAULT.checkRuns())
                    .claim(new CheckRun(
                            id,
                            1,
                            CheckRun.Trigger.MANUAL,
                            0,
                            start,
                            start + 86_400_000,
                            CheckRun.Outcome.RUNNING,
                            new CheckRun.Basis(List.of(), "")));
            second.close();
            two.restart();
            second = Sql.asAdministrator(two);
            for (int i = 0; i < 5; i++) {
                now = now.plusSeconds(4);
                catchUp();
            }
            assertThat(second.rows(outcome)).isEmpty();
        }
        Patience.until(() -> {
            now = now.plusSeconds(4);
            return catchUp() && second.rows(outcome).equals(List.of("14272"));
        });
        first.run("EXEC sys.sp_drop_check 'slow'");
    }

    @Test
    void namesWithANulAreKeptAndAuditedOnAll() throws Exception {
        first.run("CREATE VIEW [a\0b] AS SELECT 1 AS n", "CREATE VIEW [a\\0b] AS SELECT 2 AS n");
        assertThat(second.rows("SELECT n FROM [a\0b] UNION ALL SELECT n FROM [a\\0b] ORDER BY 1"))
                .containsExactly("1", "2");
        Patience.until(() -> first.rows("SELECT action FROM sys.audit_log WHERE detail LIKE '%a_0b%' ORDER BY 1")
                .equals(List.of("CHANGE", "CHANGE", "READ", "READ")));
    }

    @Test
    void whilePostgresRefusesNothingRunsAndThenAllRecovers() throws Exception {
        outage(TcpProxy.Mode.REFUSE);
    }

    @Test
    void whilePostgresHangsNothingRunsAndThenAllRecovers() throws Exception {
        outage(TcpProxy.Mode.HANG);
    }

    private static void outage(TcpProxy.Mode mode) throws Exception {
        String before = "SELECT COUNT(*) FROM sys.audit_log WHERE detail LIKE 'error 40613%'";
        int refused = Integer.parseInt(second.rows(before).get(0));
        first.run("SELECT n FROM gate");
        state.network().set(mode);
        try {
            Future<?> login = THREADS.submit(() -> Sql.refusal(40613, two::connect));
            assertThat(first.fails(40613, "SELECT n FROM gate").getMessage())
                    .doesNotContain("127.0.0.1", Postgres.USER);
            login.get();
            assertThat(readiness(one)).isEqualTo(503);
        } finally {
            state.network().set(TcpProxy.Mode.PASS);
        }
        Patience.until(() -> readiness(one) == 200 && readiness(two) == 200);
        first.run("CREATE VIEW after_" + mode + " AS SELECT n FROM gate");
        assertThat(second.rows("SELECT n FROM after_" + mode)).containsExactly("1");
        assertThat(Integer.parseInt(second.rows(before).get(0)))
                .as("refused logins, audited late")
                .isGreaterThan(refused);
    }

    /** Cuts each request to PostgreSQL in turn, and then each reply. */
    @Test
    void aCutAtAnyMessageGivesAnErrorOrTheRightAnswerAndTheNextTrySucceeds() throws Exception {
        first.run("EXEC sys.sp_add_check 'cut', 'SELECT n FROM gate', '@yearly'");
        int errors = 0;
        for (boolean reply : List.of(false, true)) {
            boolean hasCut = true;
            for (int n = 1; hasCut; n++) {
                String role = "cut_" + reply + n;
                state.network().cutAt(n, reply);
                SQLException error = catchThrowableOfType(SQLException.class, () -> typicalRun(role));
                hasCut = state.network().hasCut();
                if (error != null) {
                    errors++;
                    assertThat(error.getErrorCode()).as(error.getMessage()).isIn(40613, 40197, 9001);
                    typicalRun(role);
                }
            }
        }
        assertThat(errors).isGreaterThan(10);
        first.run("EXEC sys.sp_drop_check 'cut'");
    }

    private static void typicalRun(String role) throws SQLException {
        try (Sql sql = Sql.asAdministrator(one)) {
            sql.run(
                    "IF DATABASE_PRINCIPAL_ID('%1$s') IS NULL BEGIN BEGIN TRAN; CREATE ROLE %1$s; GRANT SELECT ON gate TO %1$s; COMMIT END"
                            .formatted(role));
            assertThat(second.rows(
                            "SELECT permission_name FROM sys.database_permissions WHERE USER_NAME(grantee_principal_id) = '"
                                    + role + "'"))
                    .containsExactly("SELECT");
            assertThat(sql.rows("EXEC sys.sp_run_check 'cut'").get(0)).containsAnyOf("failed", "40613");
        }
    }

    private static boolean catchUp() throws Exception {
        Future<?> other = THREADS.submit(() -> {
            two.checks().catchUp();
            return null;
        });
        one.checks().catchUp();
        other.get();
        return true;
    }

    private static int readiness(TestServer server) throws IOException {
        URL url = URI.create("http://127.0.0.1:" + server.httpPort() + "/health/ready")
                .toURL();
        return ((HttpURLConnection) url.openConnection(Proxy.NO_PROXY)).getResponseCode();
    }
}
