package io.lakeport.catalog.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.ServerProcess;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TcpProxy;
import io.lakeport.testing.TestServer;
import io.lakeport.wire.tls.ServerCertificate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three replicas in processes of their own, which start together on an empty database. */
@Tag("long")
class FailoverTest {
    private static final int CLIENTS = 6;
    private static final String COUNT = "SELECT COUNT(*) FROM stockline.sales WHERE sale_id % 1 = 0";

    private final List<ServerProcess> replicas = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicIntegerArray answers = new AtomicIntegerArray(CLIENTS);
    private final AtomicIntegerArray losses = new AtomicIntegerArray(CLIENTS);
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private volatile boolean isKilled;
    private volatile boolean isOver;
    private String password;
    private Path certificate;

    @AfterEach
    void stop() {
        isOver = true;
        threads.shutdownNow();
        replicas.forEach(ServerProcess::close);
    }

    @Test
    void killingOneUnderLoadCostsOnlyItsOwnConnections(@TempDir Path folder) throws Exception {
        String state = Postgres.shared().newDatabase() + "?user=" + Postgres.USER + "&password=" + Postgres.PASSWORD;
        for (int i = 0; i < 3; i++) {
            replicas.add(new ServerProcess(
                    folder.resolve("replica" + i), TestServer.shared().lakehouse(), state, Map.of()));
        }
        List<Integer> ports = List.of(
                replicas.get(0).port(), replicas.get(1).port(), replicas.get(2).port());
        List<String> shown = replicas.stream()
                .flatMap(replica -> replica.find("shown only once: (.+)").stream())
                .toList();
        assertThat(shown).hasSize(1);
        password = shown.get(0);
        certificate = Files.writeString(
                folder.resolve("lakeport.pem"),
                ServerCertificate.existing(Configuration.builder().state(state).build())
                        .publicPem());

        try (TcpProxy balancer = new TcpProxy(ports)) {
            String balanced = "127.0.0.1:" + balancer.port();
            String listed = ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
            List<Future<?>> clients = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) {
                int client = i;
                // The balancer takes turns, so clients 0 and 3 get the first replica. So does the last, by its list.
                String hosts = client < CLIENTS - 1 ? balanced : listed;
                Sql first = connect(hosts);
                clients.add(threads.submit(() -> work(client, first, hosts)));
            }
            awaitAnswers(clients);
            replicas.get(0).close();
            isKilled = true;
            awaitAnswers(clients);
            isOver = true;
            for (Future<?> client : clients) {
                client.get();
            }
        }

        assertThat(losses).containsExactly(new int[] {1, 0, 0, 1, 0, 1});
        for (ServerProcess survivor : replicas.subList(1, 3)) {
            try (Sql sql = survivor.connect(password)) {
                assertThat(sql.rows("SELECT name FROM lake.sys.views")).containsAll(acknowledged);
            }
            assertThat(survivor.find("(ERROR.*|" + Postgres.PASSWORD + ")")).isEmpty();
        }
    }

    private Void work(int client, Sql first, String hosts) throws Exception {
        Sql sql = first;
        for (int i = 0; !isOver; i++) {
            try {
                String view = "v" + client + "_" + i;
                sql.run("CREATE VIEW " + view + " (n) AS " + COUNT);
                acknowledged.add(view);
                assertThat(sql.rows("SELECT n FROM " + view)).containsExactly("" + TestServer.SALES);
                answers.incrementAndGet(client);
            } catch (SQLException e) {
                assertThat(e.getSQLState()).as(e.getMessage()).startsWith("08");
                losses.incrementAndGet(client);
                // A dying process may close its port last, and the balancer would give it this connection too.
                Patience.until(() -> isKilled);
                sql = connect(hosts);
            }
        }
        sql.close();
        return null;
    }

    private void awaitAnswers(List<Future<?>> clients) throws Exception {
        int[] before = IntStream.range(0, CLIENTS).map(answers::get).toArray();
        Patience.until(() -> IntStream.range(0, CLIENTS)
                .allMatch(
                        i -> answers.get(i) >= before[i] + 10 || clients.get(i).isDone()));
    }

    /** Every replica has to show the one certificate. */
    private Sql connect(String hosts) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of("user", "sa", "password", password, "serverCertificate", certificate.toString()));
        return new Sql(DriverManager.getConnection("jdbc:lakeport://" + hosts + "/lake", settings));
    }
}
