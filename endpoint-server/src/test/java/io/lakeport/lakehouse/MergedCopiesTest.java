package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.CacheSettings;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What becomes of the copies of small files. */
class MergedCopiesTest {
    private static final String SCAN = " OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))";

    @Test
    void copiesArePrivateHoldEveryValueAndGoWithTheirData() throws Exception {
        CacheSettings purgedOften = new CacheSettings(1 << 20, 1 << 20, null, Duration.ofMillis(100));
        try (TestServer server = TestServer.start((settings, home) -> settings.cache(purgedOften));
                Sql sql = Sql.asAdministrator(server)) {
            server.table("t")
                    .appendEach(IntStream.range(0, 16)
                            .mapToObj(file -> """
                    SELECT %d AS id, x::DOUBLE AS x, x::FLOAT AS y, 'é '::VARCHAR AS s, '\\x00\\xFF'::BLOB AS b, DATE '0001-01-01' AS d,
                        TIMESTAMP '9999-12-31 23:59:59.999999' AS t, '-1e36'::DECIMAL(38, 1) AS wide, {a: [1, NULL]} AS nested
                    FROM (VALUES ('0.0'), ('-0.0'), ('Infinity'), (NULL)) v(x)""".formatted(file))
                            .toList());
            String everything =
                    "SELECT id, CONVERT(varchar(30), SIGN(ATN2(x, -1))), y, s, b, d, t, wide, nested FROM t WHERE x IS NULL OR x = 0"
                            + SCAN;
            List<String> fromFiles = sql.rows(everything);

            Patience.until(() -> sql.rows("EXPLAIN " + everything).toString().contains("16 from merged copies"));
            assertThat(sql.rows(everything)).hasSize(48).containsExactlyInAnyOrderElementsOf(fromFiles);
            // A copy with files that the query rules out would meet rows on which it fails.
            assertThat(sql.rows("SELECT DISTINCT 1 / (id - 5) FROM t WHERE id = 6" + SCAN))
                    .containsExactly("1");
            Path copy = copies(server).get(0);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy.getParent())))
                    .isEqualTo("rwx------");
            assertThat(requiredColumns(copy))
                    .as("all but x and y, which hold NULL")
                    .isEqualTo(7);

            Files.delete(copy);
            assertThat(sql.rows(everything)).containsExactlyInAnyOrderElementsOf(fromFiles);
            Patience.until(
                    () -> !sql.rows(everything).isEmpty() && !copies(server).isEmpty());

            server.table("t").overwrite("SELECT 1 AS id");
            Patience.until(() -> copies(server).isEmpty());
        }
    }

    private static int requiredColumns(Path copy) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement count = duck.prepareStatement(
                        "SELECT count(*) FROM parquet_schema(?) WHERE name GLOB 'c[0-9]' AND repetition_type = 'REQUIRED'")) {
            count.setString(1, copy.toString());
            ResultSet result = count.executeQuery();
            result.next();
            return result.getInt(1);
        }
    }

    private static List<Path> copies(TestServer server) throws IOException {
        try (Stream<Path> folders = Files.list(server.configuration().cacheFolder());
                Stream<Path> files = Files.list(folders.findAny().orElseThrow())) {
            return files.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }
}
