package io.lakeport.tsql.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.config.Configuration;
import io.lakeport.testing.Patience;
import io.lakeport.testing.ServerProcess;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several logins try every {@link Hoard} on a server that ends at its first {@code OutOfMemoryError}. */
@Tag("long")
class SmallHeapTest {
    private static final long SEED = Long.getLong("heap.seed", 17);
    private static final List<String> GREEDY = List.of("ann", "bob", "cy");

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private ServerProcess server;

    @AfterEach
    void stop() {
        threads.shutdownNow();
        server.close();
    }

    @Test
    void eachFailsAloneWhileAnotherLoginTheWatcherTheAuditLogAndACheckGoOn(@TempDir Path folder) throws Exception {
        Path lake = folder.resolve("lake");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            DeltaWriter ticks = new DeltaWriter(parquet, lake.resolve("Tables/ticks"));
            ticks.append("SELECT 0 AS n");
            server = new ServerProcess(
                    folder,
                    lake,
                    "state",
                    Map.of(
                            Configuration.SA_PASSWORD_VARIABLE,
                            TestServer.PASSWORD,
                            "JAVA_TOOL_OPTIONS",
                            "-Xmx256m -XX:+ExitOnOutOfMemoryError"));
            try (Sql admin = server.connect(TestServer.PASSWORD)) {
                define(admin);
                List<Future<?>> greedy = new ArrayList<>();
                GREEDY.forEach(login -> greedy.add(threads.submit(() -> hoard(login))));
                int rounds = 0;
                try (Sql modest = connect("modest")) {
                    while (!greedy.stream().allMatch(Future::isDone)) {
                        int tick = ++rounds;
                        ticks.append("SELECT " + tick + " AS n");
                        // Only the watcher can tell the check of this commit, as no statement has read the table since.
                        Patience.until(() -> !admin.rows("SELECT 1 FROM sys.check_runs WHERE row_count = " + tick)
                                .isEmpty());
                        assertThat(modest.rows("SELECT MAX(n) FROM ticks")).containsExactly("" + tick);
                        assertThat(get("/health/ready")).startsWith("ready");
                        Patience.until(() -> auditedReads(folder) == tick);
                    }
                } finally {
                    assertThat(server.find("(lang.OutOfMemoryError|Internal error.*)"))
                            .isEmpty();
                }
                for (Future<?> done : greedy) {
                    done.get();
                }
                assertThat(rounds).isGreaterThan(1);
            }
            Patience.until(() -> get("/metrics").contains("lakeport_heap_used_bytes 0.0"));
            assertThat(get("/metrics").lines().filter(line -> line.matches("lakeport_background_(stalled|failures).*")))
                    .anyMatch(line -> line.contains("\"watchdog\""))
                    .allMatch(line -> line.endsWith(" 0.0"));
        }
    }

    private void define(Sql admin) throws SQLException {
        for (String login : List.of("modest", "ann", "bob", "cy")) {
            admin.addLogin(login);
            admin.run("ALTER ROLE db_datareader ADD MEMBER " + login, "GRANT EXECUTE TO " + login);
        }
        admin.run(Hoard.DEFINITIONS);
        admin.run("EXEC sp_add_check 'no_ticks', 'SELECT n FROM ticks WHERE n > 0', 'on change'");
    }

    /** A connection is closed only after the next attempt, so attempts meet both empty and full budgets. */
    private Void hoard(String login) throws Exception {
        List<Hoard> hoards = new ArrayList<>(Hoard.ALL);
        Collections.shuffle(hoards, new Random(SEED + login.hashCode()));
        Sql earlier = connect(login);
        for (Hoard hoard : hoards) {
            Sql sql = connect(login);
            SQLException error = catchThrowableOfType(
                    SQLException.class, () -> hoard.attempt().run(sql));
            assertThat((Throwable) error).as(hoard.name()).isNotNull().hasMessageContaining("limits.heap");
            assertThat(error.getErrorCode()).as(hoard.name()).isEqualTo(701);
            assertThat(sql.rows("SELECT 1")).as(hoard.name()).containsExactly("1");
            earlier.close();
            earlier = sql;
        }
        earlier.close();
        return null;
    }

    /** From the state's file, since reading {@code sys.audit_log} would write the waiting events itself. */
    private static int auditedReads(Path folder) throws SQLException {
        try (Sql state = new Sql(DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("state/state.db")));
                ResultSet count = state.connection()
                        .createStatement()
                        .executeQuery("SELECT count(*) FROM audit WHERE login_name = 'modest' AND action = 'READ'")) {
            count.next();
            return count.getInt(1);
        }
    }

    private Sql connect(String login) throws Exception {
        return new Sql(DriverManager.getConnection(
                "jdbc:sqlserver://127.0.0.1:" + server.port()
                        + ";trustServerCertificate=true;connectRetryCount=0;socketTimeout=300000",
                login,
                TestServer.PASSWORD));
    }

    private String get(String path) throws Exception {
        String password =
                Base64.getEncoder().encodeToString(("sa:" + TestServer.PASSWORD).getBytes(StandardCharsets.UTF_8));
        URI address = URI.create(
                "http://127.0.0.1:" + server.find("HTTP on port (\\d+)").orElseThrow() + path);
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Authorization", "Basic " + password)
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }
}
