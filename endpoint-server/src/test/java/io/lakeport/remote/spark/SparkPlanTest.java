package io.lakeport.remote.spark;

import static io.lakeport.remote.spark.SparkSamples.LOCALLY;
import static io.lakeport.remote.spark.SparkSamples.ON_SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.remote.spark.SparkSamples.Sample;
import io.lakeport.storage.Location;
import io.lakeport.testing.Ports;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is planned for Spark, and what happens without it. No Spark runs here. */
class SparkPlanTest {
    private static final String QUERY = "SELECT SUM(id) FROM words WHERE w = 'a'";

    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws Exception {
        server = SparkSamples.serve(
                "url: 'jdbc:hive2://127.0.0.1:" + Ports.free() + "', minScanSize: 20KB, connectTimeout: 1");
        sa = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
    }

    @ParameterizedTest
    @MethodSource("io.lakeport.remote.spark.SparkSamples#all")
    void sendsWhatSparkComputesExactly(Sample sample) throws SQLException {
        List<String> plan = SparkSamples.plan(sa, sample.sql() + ON_SPARK);
        long sent = plan.stream()
                .filter(line -> line.contains("|--Remote query on Spark"))
                .count();
        boolean isWhole = sent == 1
                && plan.stream().noneMatch(line -> line.matches(".*\\|--(Filter|Join|Window|Sub-q|Corr).*"))
                && (plan.stream().noneMatch(line -> line.contains("|--Aggregate"))
                        || plan.toString().contains(" AS c0"));

        assertThat(isWhole ? "whole" : sent > 0 ? "part" : "local")
                .as(String.join("\n", plan))
                .isEqualTo(sample.reach());
        assertThat(plan).filteredOn(line -> line.contains("on Spark")).noneMatch(line -> line.contains("${"));
    }

    @Test
    void sendsOnlyLargeScansWithWorkInThemAndRunsThemLocallyWhileSparkIsDown() throws SQLException {
        String large = "SELECT channel, SUM(amount) FROM stockline.sales GROUP BY channel ORDER BY 1";
        assertThat(planOf(large))
                .contains("Remote query on Spark: SELECT", "VERSION AS OF", "Scan lh_raw.stockline.sales");
        for (String local : List.of(
                QUERY,
                large + LOCALLY,
                "SELECT SUM(amount) FROM stockline.sales WHERE sale_date = '20240105'",
                "SELECT COUNT(*) FROM stockline.sales",
                "SELECT * FROM stockline.sales",
                "SELECT TOP 5 * FROM stockline.sales")) {
            assertThat(planOf(local)).doesNotContain("Spark:");
        }

        assertThat(sa.rows(large)).isEqualTo(sa.rows(large + LOCALLY));
        assertThat(planOf(large.replace("SUM", "AVG"))).doesNotContain("Spark:");
        assertThat(sa.fails(7303, large + ON_SPARK).getMessage()).startsWith("Cannot connect to Spark");
    }

    @Test
    void refusesHintsThatCannotBeFollowed() throws SQLException {
        sa.fails(1042, QUERY + " OPTION (USE HINT ('RUN_ON_SPARK', 'run_locally'))");
        try (Sql other = Sql.asAdministrator(TestServer.shared())) {
            other.fails(7202, "SELECT COUNT(*) FROM stockline.sales" + ON_SPARK);
        }
    }

    @Test
    void keepsRowFiltersOutOfPlans() throws SQLException {
        server.table("secrets").append("SELECT 'x' AS owner, 1 AS n");
        sa.addLogin("ann");
        sa.run(
                "CREATE FUNCTION dbo.mine(@owner varchar(max)) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @owner = 'hush'",
                "CREATE SECURITY POLICY dbo.own ADD FILTER PREDICATE dbo.mine(owner) ON dbo.secrets",
                "GRANT SELECT ON dbo.secrets TO ann; GRANT SHOWPLAN TO ann");
        try (Sql ann = Sql.as("ann", server)) {
            assertThat(String.join("\n", SparkSamples.plan(ann, "SELECT SUM(n) FROM secrets" + ON_SPARK)))
                    .contains("Remote query on Spark")
                    .doesNotContain("hush", "files", "Security predicate");
        }
    }

    @Test
    void sendsNoTableWhoseFilesLieOutside(@TempDir Path outside) throws Exception {
        server.table("leaky").append("SELECT 1 AS n");
        try (Stream<Path> files = Files.list(server.table("leaky").folder())) {
            Path file = files.filter(Files::isRegularFile).findAny().orElseThrow();
            Files.createSymbolicLink(file, Files.move(file, outside.resolve("moved.parquet")));
        }

        sa.fails(13822, "SELECT SUM(n) FROM leaky" + ON_SPARK);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/data/my lake/Tables/größe | file:/data/my lake/Tables/größe",
                "s3://bucket/lh/Tables/t | s3a://bucket/lh/Tables/t",
                "https://acct.blob.core.windows.net/box/Tables/t | abfss://box@acct.dfs.core.windows.net/Tables/t",
                "/data/t@v1 |",
                "/data/t* |",
                "/data/a\\b |"
            })
    void namesLocationsAsSparkDoes(String location, String url) {
        assertThat(SparkTables.url(Location.of(location))).isEqualTo(Optional.ofNullable(url));
    }

    private static String planOf(String query) throws SQLException {
        return String.join("\n", SparkSamples.plan(sa, query));
    }
}
