package io.lakeport.app.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Http;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static TestServer server;
    private static Sql admin;

    @BeforeAll
    static void start() throws Exception {
        server = TestServer.start();
        admin = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws Exception {
        admin.close();
        server.close();
    }

    @Test
    void needViewServerStateAndNameNothing() throws Exception {
        admin.addLogin("prometheus");
        Http scraper = new Http(server, "prometheus");
        assertThat(new Http(server, "nobody").get("/metrics").statusCode()).isEqualTo(401);
        assertThat(scraper.get("/metrics").statusCode()).isEqualTo(403);

        admin.run("USE master; GRANT VIEW SERVER STATE TO prometheus; USE lh_raw", "SELECT * FROM stockline.stores");
        assertThat(scraper.get("/metrics").body())
                .contains("jvm_memory_used_bytes", "process_files_open_files", "lakeport_sessions ")
                .doesNotContain("lh_raw", "stockline", "prometheus");
    }

    @Test
    void countQueriesTheirFilesAndTheirCacheHits() throws Exception {
        String oneMonth = "SELECT MAX(amount * quantity) FROM stockline.sales WHERE sale_date >= '20241201'";
        Map<String, Double> before = scrape();
        admin.run(oneMonth, oneMonth);
        admin.fails(208, "SELECT * FROM missing");
        admin.run("SELECT 'reads no table'");

        assertThat(growthSince(before))
                .containsEntry("lakeport_query_duration_seconds_count{outcome=\"succeeded\"}", 2.0)
                .containsEntry("lakeport_query_duration_seconds_count{outcome=\"failed\"}", 1.0)
                .containsEntry("lakeport_scan_files_read_total", 1.0)
                .containsEntry("lakeport_scan_files_skipped_total", 35.0)
                .containsEntry("lakeport_cache_hits_total{kind=\"result\"}", 1.0);
        assertThat(scrape().get("lakeport_cache_used_bytes{medium=\"memory\"}")).isPositive();
    }

    @Test
    void doNotCountTheFilesOfARestrictedUser() throws Exception {
        admin.addLogin("ann");
        admin.run("GRANT SELECT (amount, sale_date) ON stockline.sales TO ann");
        Map<String, Double> before = scrape();
        try (Sql ann = Sql.as("ann", server)) {
            ann.run("SELECT SUM(amount) FROM stockline.sales WHERE sale_date < '20220301'", "SELECT 1");
        }

        assertThat(growthSince(before))
                .containsEntry("lakeport_query_duration_seconds_count{outcome=\"succeeded\"}", 1.0)
                .containsEntry("lakeport_scan_files_read_total", 0.0)
                .containsEntry("lakeport_scan_files_skipped_total", 0.0);
    }

    @Test
    void showATableThatCannotBeRead() throws Exception {
        assertThat(scrape())
                .containsEntry("lakeport_sync_tables", 3.0)
                .containsEntry("lakeport_sync_tables_failing", 0.0);

        Path log = Files.createDirectories(server.lakehouse().resolve("Tables/broken/_delta_log"));
        Files.writeString(log.resolve("00000000000000000000.json"), "not JSON\n");
        Patience.until(() -> scrape().get("lakeport_sync_duration_seconds_count{outcome=\"failed\"}") > 0);
        Patience.until(() -> scrape().get("lakeport_sync_tables_failing") == 1);
        assertThat(scrape().get("lakeport_sync_duration_seconds_count{outcome=\"changed\"}"))
                .isEqualTo(3);
    }

    @Test
    void showHowChecksStand() throws Exception {
        admin.run(
                "EXEC sys.sp_add_check 'finds', 'SELECT store_id FROM stockline.stores', '0 0 1 1 *'",
                "EXEC sys.sp_run_check 'finds'; EXEC sys.sp_run_check 'finds'",
                "SELECT 1");

        assertThat(scrape())
                .containsEntry("lakeport_checks{status=\"failed\"}", 1.0)
                .containsEntry("lakeport_checks{status=\"passed\"}", 0.0)
                .containsEntry("lakeport_check_duration_seconds_count{status=\"failed\"}", 2.0);
    }

    private static Map<String, Double> growthSince(Map<String, Double> before) throws Exception {
        Map<String, Double> growth = scrape();
        growth.replaceAll((name, value) -> value - before.getOrDefault(name, 0.0));
        return growth;
    }

    private static Map<String, Double> scrape() throws Exception {
        return new Http(server, "sa")
                .get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("lakeport_"))
                .map(line -> line.split(" "))
                .collect(Collectors.toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }
}
