package io.lakeport.app;

import static io.lakeport.testing.Sql.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.Http;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each limit gives its error to the one who passes it, and to nobody else. */
@Tag("long")
class LimitsTest {
    private static final String ENDLESS =
            "SELECT a.value, b.value FROM GENERATE_SERIES(1, 1000000) a" + " CROSS JOIN GENERATE_SERIES(1, 1000000) b";
    private static final String OTHERS_RUNNING = "SELECT COUNT(*) FROM sys.dm_exec_requests WHERE session_id <> @@SPID";

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void connectionsAndRunningRequestsAreSharedOutAndAnAdministratorStillGetsIn() throws Exception {
        try (TestServer server = TestServer.limited("connections: 4, connectionsPerLogin: 2, queriesPerLogin: 1");
                Sql admin = Sql.asAdministrator(server)) {
            admin.addLogin("ann");
            admin.addLogin("bob");
            Sql first = Sql.as("ann", server);
            try (Sql second = Sql.as("ann", server)) {
                assertThat(refusal(10928, () -> Sql.as("ann", server)).getMessage())
                        .contains("limits.connectionsPerLogin");
                try (Sql bob = Sql.as("bob", server)) {
                    refusal(17809, () -> Sql.as("bob", server));
                    Sql.asAdministrator(server).close();

                    String spid = first.rows("SELECT @@SPID").get(0);
                    start(first, "WAITFOR DELAY '01:00:00'");
                    awaitRunning(admin, 1);
                    assertThat(second.fails(10928, "SELECT 1").getMessage()).contains("limits.queriesPerLogin");
                    assertThat(bob.rows("SELECT 1")).containsExactly("1");

                    admin.run("KILL " + spid);
                    awaitRunning(admin, 0);
                    assertThat(second.rows("SELECT 1")).containsExactly("1");
                }
            }
        }
    }

    @Test
    void httpRoutesAnswer503AtALimitAndTheAuditLogHasNoLoginThatWasRefused() throws Exception {
        try (TestServer server = TestServer.limited("connectionsPerLogin: 2, queriesPerLogin: 1");
                Sql admin = Sql.asAdministrator(server)) {
            admin.addLogin("ann");
            start(Sql.as("ann", server), "WAITFOR DELAY '01:00:00'");
            awaitRunning(admin, 1);
            Http ann = new Http(server, "ann");
            String lakehouse = "/v1/lakehouses/" + TestServer.DATABASE;
            String oneTable = "{\"tables\": [{\"schema\": \"dbo\", \"tableNames\": [\"t\"]}]}";
            assertThat(List.of(ann.get("/metrics"), ann.post(lakehouse + "/refreshMetadata", oneTable)))
                    .allMatch(reply -> reply.statusCode() == 503 && reply.body().contains("queriesPerLogin"));

            Sql second = Sql.as("ann", server);
            try (second) {
                assertThat(List.of(
                                ann.get(lakehouse + "/connection.pbids"), ann.post(lakehouse + "/refreshMetadata", "")))
                        .allMatch(reply ->
                                reply.statusCode() == 503 && reply.body().contains("connectionsPerLogin"));
            }
            assertThat(admin.rows(
                            "SELECT action, COUNT(*) FROM sys.audit_log WHERE login_name = 'ann' GROUP BY action"))
                    .containsExactlyInAnyOrder("LOGIN | 4", "LOGIN_FAILED | 2");
        }
    }

    @Test
    void aLongRequestIsStoppedPastItsTryAndALargeOneRefused() throws Exception {
        try (TestServer server = TestServer.limited("queryTime: 2s, requestSize: 1MB");
                Sql sql = Sql.asAdministrator(server)) {
            sql.fails(
                    10961,
                    "WHILE 1 = 1 BEGIN TRY SELECT MAX(x) FROM (SELECT a.value ^ b.value AS x"
                            + " FROM GENERATE_SERIES(1, 1000000) a, GENERATE_SERIES(1, 1000000) b) t END TRY BEGIN CATCH END CATCH");
            try (PreparedStatement call = sql.connection().prepareStatement("IF ? = 1 WAITFOR DELAY '01:00:00'")) {
                call.setInt(1, 1);
                assertThat(refusal(10961, call::execute).getMessage()).contains("2s (limits.queryTime)");
            }
            String overHttp = new Http(server, "sa")
                    .post("/v1/query", "{\"sql\": \"WAITFOR DELAY '01:00'\"}")
                    .body();
            assertThat(overHttp).contains("\"number\":10961").endsWith("{\"type\":\"end\"}\n");
            assertThat(sql.fails(4002, "--" + "x".repeat(600_000)).getMessage()).contains("1 MiB");
            sql.run("--" + "x".repeat(500_000));
        }
    }

    @Test
    void aClientThatStopsReadingLosesItsQueryAndHearsWhyWhenItReadsOn() throws Exception {
        try (TestServer server = TestServer.limited("stallTime: 300ms");
                Sql admin = Sql.asAdministrator(server);
                Sql reader = Sql.asAdministrator(server)) {
            ResultSet rows = leaveOpen(reader);
            awaitRunning(admin, 0);

            assertThat(refusal(40549, () -> readAll(rows)).getMessage()).contains("limits.stallTime");
            assertThat(reader.rows("SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void theLoginWithMostResultsOpenLosesOneAndAVanishedClientFreesItsOwn() throws Exception {
        try (TestServer server = TestServer.limited("openResults: 2");
                Sql admin = Sql.asAdministrator(server)) {
            admin.addLogin("ann");
            List<Sql> readers =
                    List.of(Sql.as("ann", server), Sql.asAdministrator(server), Sql.asAdministrator(server));
            for (Sql reader : readers) {
                leaveOpen(reader);
            }
            awaitRunning(admin, 2);
            assertThat(admin.rows("SELECT login_name, status FROM queryinsights.exec_requests_history"))
                    .containsExactly("sa | Failed");

            for (Sql reader : readers) {
                reader.connection().abort(Runnable::run);
            }
            awaitRunning(admin, 0);
        }
    }

    @Test
    void silentSocketsMakeWayForNewOnesAndIdleConnectionsAreClosed() throws Exception {
        try (TestServer server = TestServer.limited("connections: 2, loginTime: 1h, idleTime: 1s");
                Socket oldest = socket(server);
                Socket newer = socket(server);
                Sql idle = Sql.asAdministrator(server)) {
            Patience.until(() -> hasEnded(oldest) || hasEnded(newer));
            Patience.until(() -> {
                try (Sql other = Sql.asAdministrator(server)) {
                    other.run("WAITFOR DELAY '00:00:01.3'");
                    return other.rows("SELECT COUNT(*) FROM sys.dm_exec_sessions")
                            .equals(List.of("1"));
                }
            });
            assertThat(idle.fails(40549, "SELECT 1").getMessage()).contains("limits.idleTime");
        }
    }

    @Test
    void aSocketThatDoesNotSignInIsClosed() throws Exception {
        try (TestServer server = TestServer.limited("loginTime: 100ms");
                Socket silent = socket(server)) {
            Patience.until(() -> hasEnded(silent));
        }
    }

    @Test
    void scratchSpaceIsCountedForEachLoginAndFreedAgain() throws Exception {
        String fill = "SELECT REPLICATE('x', 984) AS s INTO #t FROM GENERATE_SERIES(1, 600)";
        try (TestServer server = TestServer.limited("scratchPerLogin: 1MB");
                Sql first = Sql.asAdministrator(server);
                Sql second = Sql.asAdministrator(server)) {
            first.addLogin("ann");
            first.run(fill);
            second.fails(40551, fill);
            second.fails(40551, ENDLESS.replace("b.value FROM", "b.value AS v INTO #t FROM"));
            first.fails(40551, "INSERT #t SELECT s FROM #t");
            first.fails(40551, "UPDATE #t SET s = s + ''; BEGIN TRAN; DELETE #t");
            first.run("ROLLBACK");
            assertThat(first.rows("SELECT COUNT(*) FROM #t")).containsExactly("600");
            try (Sql ann = Sql.as("ann", server)) {
                ann.run(fill);
            }

            first.run("DELETE #t");
            second.run(fill, "DROP TABLE #t");
            first.run("DROP TABLE #t", fill);
        }
    }

    @Test
    void drainingLetsShortRequestsEndAndStopsTheRest() throws Exception {
        try (TestServer server = TestServer.limited("drainTime: 4s");
                Sql admin = Sql.asAdministrator(server);
                Sql slow = Sql.asAdministrator(server);
                Sql reader = Sql.asAdministrator(server)) {
            Future<List<String>> endless = start(slow, "WAITFOR DELAY '01:00:00'");
            ResultSet rows = reader.connection()
                    .createStatement()
                    .executeQuery("SELECT REPLICATE('x', 4000) FROM GENERATE_SERIES(1, 5000)");
            awaitRunning(admin, 2);

            Future<?> stopped = threads.submit(server.server()::drainAndClose);
            Patience.until(() -> !server.isReady());

            assertThat(readAll(rows)).isEqualTo(5000);
            assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
            assertThatThrownBy(endless::get).hasMessageContaining("SHUTDOWN is in progress");
            stopped.get();
        }
    }

    private Future<List<String>> start(Sql sql, String batch) {
        return threads.submit(() -> sql.rows(batch));
    }

    private static void awaitRunning(Sql admin, int count) throws Exception {
        Patience.until(() -> admin.rows(OTHERS_RUNNING).equals(List.of(String.valueOf(count))));
    }

    private static ResultSet leaveOpen(Sql sql) throws SQLException {
        PreparedStatement call = sql.connection().prepareStatement(ENDLESS + " WHERE 1 = ?");
        call.setInt(1, 1);
        return call.executeQuery();
    }

    private static int readAll(ResultSet rows) throws SQLException {
        int count = 0;
        while (rows.next()) {
            count++;
        }
        return count;
    }

    private static Socket socket(TestServer server) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.setSoTimeout(10);
        return socket;
    }

    private static boolean hasEnded(Socket socket) throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketTimeoutException stillOpen) {
            return false;
        }
    }
}
