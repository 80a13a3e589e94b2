package io.lakeport.remote.spark;

import static io.lakeport.remote.spark.SparkSamples.LOCALLY;
import static io.lakeport.remote.spark.SparkSamples.ON_SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeport.config.CacheSettings;
import io.lakeport.conformance.TpchTest;
import io.lakeport.remote.spark.SparkSamples.Sample;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Patience;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.ScriptsTest;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries on a real Spark cluster, against the same queries run locally. */
@Tag("long")
class SparkTest {
    private static SparkCluster cluster;
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cluster = new SparkCluster(folder);
        server = SparkSamples.serve(cluster.section());
        TpchTest.load(server, folder);
        sa = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws SQLException {
        try (SparkCluster spark = cluster;
                TestServer lakeport = server;
                Sql session = sa) {
            // Those that have started are closed.
        }
    }

    @ParameterizedTest
    @MethodSource("io.lakeport.remote.spark.SparkSamples#all")
    void givesTheLocalAnswer(Sample sample) throws SQLException {
        if (sample.error() == 0) {
            assertThat(sorted(sample.sql() + ON_SPARK)).isEqualTo(sorted(sample.sql() + LOCALLY));
        } else {
            sa.fails(sample.error(), sample.sql() + ON_SPARK);
            sa.fails(sample.error(), sample.sql() + LOCALLY);
        }
    }

    static IntStream tpch() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("tpch")
    void answersTpchAsLocally(int number) throws Exception {
        String query = TpchTest.text(number).strip().replaceFirst(";$", "");
        List<List<String>> onSpark = ResultText.results(sa.connection(), query + ON_SPARK);

        assertThat(SparkSamples.tablesOnSpark(sa)).startsWith("1 | lh_raw.dbo.");
        assertThat(onSpark).isEqualTo(ResultText.results(sa.connection(), query + LOCALLY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"security/matrix.test", "security/filters-and-masks.test"})
    void keepsEveryRight(String script) throws Exception {
        long start = cluster.now();
        try (CapturedLog log = new CapturedLog()) {
            ScriptsTest.run(
                    script,
                    SparkSamples.settings(cluster.section())
                            .andThen((builder, folder) ->
                                    builder.cache(new CacheSettings(0, 0, null, Duration.ofMinutes(1)))));

            assertThat(log.text().lines())
                    .as("no query fell back on a local run")
                    .noneMatch(line -> line.contains("failed at Spark") || line.contains("connect to Spark"));
        }
        assertThat(cluster.events("JobEnd", start)).hasSizeGreaterThan(10);
    }

    @Test
    void bothWorkersScan() throws Exception {
        server.table("spread")
                .appendEach(Collections.nCopies(4, "SELECT hash(range) % 1000000 // 1.0 AS n FROM range(250000)"));
        Patience.until(() -> {
            long start = cluster.now();
            sa.run("SELECT SUM(n) FROM spread" + ON_SPARK);
            // Each worker has one core, and so one executor.
            return cluster.events("TaskEnd", start).stream()
                            .filter(task -> task.at("/Task Metrics/Input Metrics/Records Read")
                                            .asLong()
                                    >= 250_000)
                            .map(task -> task.at("/Task Info/Executor ID").asText())
                            .distinct()
                            .count()
                    == 2;
        });
    }

    @Test
    void noErrorComesOfAHiddenRow() throws SQLException {
        server.table("pay").append("FROM (VALUES ('ann', 5, '1'), ('bo', 0, 'secret')) t(owner, n, code)");
        server.table("teams").append("SELECT 'ann' AS login, 'ann' AS owner");
        sa.addLogin("ann");
        sa.run(
                "CREATE FUNCTION dbo.mine(@owner varchar(max)) RETURNS TABLE AS RETURN"
                        + " SELECT 1 AS ok FROM dbo.teams WHERE owner = @owner AND login = USER_NAME()",
                "CREATE SECURITY POLICY dbo.own ADD FILTER PREDICATE dbo.mine(owner) ON dbo.pay",
                "GRANT SELECT ON dbo.pay TO ann");
        try (Sql ann = Sql.as("ann", server)) {
            for (String query : List.of(
                    "SELECT SUM(10 / n) FROM pay",
                    "SELECT 2 FROM pay WHERE 10 / n = 2 AND CAST(code AS int) = 1",
                    "SELECT k FROM (SELECT 10 / n AS k, COUNT(*) AS c FROM pay GROUP BY 10 / n) t WHERE k > c",
                    "SELECT 2 FROM pay a JOIN pay b ON 25 / a.n = b.n")) {
                assertThat(ann.rows(query + ON_SPARK)).as(query).containsExactly("2");
            }
            assertThat(SparkSamples.tablesOnSpark(ann)).isEqualTo("0 | NULL");
        }
        assertThat(sa.rows("SELECT DISTINCT tables_on_spark FROM queryinsights.exec_requests_history"
                        + " WHERE login_name = 'ann' AND is_distributed = 1"))
                .containsExactly("lh_raw.dbo.pay, lh_raw.dbo.teams");
    }

    @Test
    void followsCommitsAndNewTablesAndStoresResults() throws SQLException {
        String query = "SELECT SUM(n) FROM moving";
        server.table("moving").append("SELECT 1 AS n");
        assertThat(sa.rows(query)).containsExactly("1");
        assertThat(SparkSamples.tablesOnSpark(sa)).isEqualTo("1 | lh_raw.dbo.moving");
        assertThat(sa.rows(query)).containsExactly("1");
        assertThat(SparkSamples.tablesOnSpark(sa)).isEqualTo("0 | NULL");

        replace("moving", 10);
        assertThat(sa.rows(query + ON_SPARK)).containsExactly("10");
        server.table("moving").append("SELECT 5 AS n");
        assertThat(sa.rows(query)).containsExactly("15");
        sa.run("SELECT SUM(n) AS n INTO #kept FROM moving");
        assertThat(SparkSamples.tablesOnSpark(sa)).isEqualTo("1 | lh_raw.dbo.moving");
        assertThat(sa.rows("SELECT n FROM #kept")).containsExactly("15");
    }

    @Test
    void keepsToTheStatementsVersionOfTheSameTable() throws SQLException {
        String query = "SELECT SUM(n) FROM held" + ON_SPARK;
        server.table("held").append("SELECT 1 AS n");
        try (Sql session = Sql.asAdministrator(server)) {
            session.run("SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRANSACTION", query);
            server.table("held").append("SELECT 2 AS n");
            assertThat(session.rows(query)).containsExactly("1");

            replace("held", 10);
            session.fails(539, query);
        }
    }

    @Test
    void passesOnNoneOfSparksWords() throws Exception {
        server.table("broken").append("SELECT 1 AS n");
        try (Stream<Path> files = Files.list(server.table("broken").folder())) {
            Files.writeString(files.filter(Files::isRegularFile).findAny().orElseThrow(), "not Parquet");
        }

        assertThat(sa.fails(7320, "SELECT SUM(n) FROM broken" + ON_SPARK).getMessage())
                .contains("Spark")
                .doesNotContain("parquet", "broken");
        sa.fails(24711, "SELECT SUM(n) FROM broken");
    }

    @Test
    void cancelReachesSpark() throws Exception {
        server.table("many").append("SELECT range AS n FROM range(250000)");
        long start = cluster.now();
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            CompletableFuture<SQLException> ended = CompletableFuture.supplyAsync(() -> catchThrowableOfType(
                    SQLException.class,
                    () -> statement.execute("SELECT COUNT_BIG(*) FROM many a JOIN many b ON a.n <> b.n" + ON_SPARK)));
            Patience.until(() ->
                    ended.isDone() || cluster.events("JobStart", start).stream().anyMatch(SparkTest::isTheEndlessJoin));
            statement.cancel();

            assertThat(ended.get().getSQLState()).as(ended.get().getMessage()).isEqualTo("HY008");
            Patience.until(() -> cluster.events("JobEnd", start).stream()
                    .anyMatch(job ->
                            job.at("/Job Result/Exception/Message").asText().contains("cancelled")));
        }
        assertThat(sa.rows("SELECT SUM(n) FROM versions" + ON_SPARK)).containsExactly("3");
    }

    /** The jobs before it read the log, and broadcast one side. */
    private static boolean isTheEndlessJoin(JsonNode job) {
        String stages = job.path("Stage Infos").toString();
        return job.at("/Properties/spark.job.description").asText().matches("SELECT .*/many`.*")
                && stages.contains("\"Exchange")
                && !job.at("/Properties/spark.job.tags").asText().contains("broadcast");
    }

    private static void replace(String table, int n) {
        TestServer.delete(server.table(table).folder());
        server.table(table).append("SELECT " + n + " AS n");
    }

    /** The header with its types, and then the rows. */
    private static List<String> sorted(String query) throws SQLException {
        List<String> lines = ResultText.results(sa.connection(), query).get(0);
        lines.subList(1, lines.size()).sort(null);
        return lines;
    }
}
