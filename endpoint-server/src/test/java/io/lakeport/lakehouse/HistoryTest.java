package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The parts of a table's past that need a hand on its files. The rest is in the scripts under {@code sql/history}. */
class HistoryTest {
    @AutoClose
    private static final TestServer SERVER = TestServer.start();

    @AutoClose
    private final Connection connection = SERVER.connect();

    HistoryTest() throws SQLException {}

    @Test
    void timesAreThoseThatTheWriterRecordedAndNotThoseOfTheFiles() throws Exception {
        threeDays("timed");
        for (String source : List.of(
                "timed TIMESTAMP AS OF '2024-01-02'",
                "timed TIMESTAMP AS OF '2024-01-02 23:59:59.999' AS t",
                "timed TIMESTAMP AS OF '2024-01-03 01:00 +02:00'",
                "timed FOR SYSTEM_TIME AS OF '2024-01-02T12:00:00'",
                "timed OPTION (FOR TIMESTAMP AS OF '2024-01-02T12:00:00.28')",
                "timed@v1 OPTION (FOR TIMESTAMP AS OF '2024-01-03T12:00:00')")) {
            assertThat(rows("SELECT id FROM " + source)).as(source).containsExactly("1");
        }
        assertThat(rows("DESCRIBE HISTORY timed LIMIT 2").stream().map(row -> row.substring(0, 14)))
                .containsExactly("2 | 2024-01-03", "1 | 2024-01-02");
    }

    @Test
    void theHintHoldsInFunctionsThatRunStatementByStatement() throws Exception {
        threeDays("nested");
        ResultText.results(connection, """
                CREATE FUNCTION dbo.nested_ids() RETURNS @t TABLE (id bigint) AS
                BEGIN INSERT @t SELECT id FROM nested; RETURN END""");
        assertThat(rows("SELECT id FROM dbo.nested_ids() OPTION (FOR TIMESTAMP AS OF '2024-01-02T12:00:00')"))
                .containsExactly("1");
    }

    @Test
    void aVacuumedVersionNamesTheOldestReadableOne() throws Exception {
        Files.delete(threeDays("vacuumed"));
        for (String source : List.of(
                "vacuumed@v0", "vacuumed TIMESTAMP AS OF '2024-01-01 12:00'", "sys.table_diff('vacuumed', 0)")) {
            assertFails("SELECT COUNT(*) FROM " + source, "VACUUM", "oldest readable version is 1");
        }
        assertThat(rows("SELECT id FROM vacuumed@v1")).containsExactly("1");
        assertThat(row("DESCRIBE DETAIL vacuumed"))
                .containsAllEntriesOf(
                        Map.of("oldestReadableVersion", "1", "version", "2", "numFiles", "1", "numRows", "1"));
    }

    @Test
    void aCleanedUpVersionNamesTheOldestReadableOne() throws Exception {
        threeDays("cleaned");
        var kernel = DefaultEngine.create(new Configuration());
        Table.forPath(kernel, SERVER.table("cleaned").folder().toString()).checkpoint(kernel, 1);
        Files.delete(commit("cleaned", 0));
        assertFails("SELECT * FROM cleaned@v0", "log clean-up", "oldest readable version is 1");
        assertFails("SELECT * FROM cleaned TIMESTAMP AS OF '2024-01-01 12:00'", "oldest readable version is 1");
        assertThat(rows("SELECT version FROM sys.table_history('cleaned')")).containsExactly("2", "1");
        assertThat(row("DESCRIBE DETAIL cleaned")).containsEntry("oldestReadableVersion", "1");
        assertThat(row("EXEC sp_get_table_health_metrics 'cleaned'")).containsEntry("CheckpointVersion", "1");
    }

    @Test
    void theChangeFeedAndTheDetailsPassThroughFiltersAndMasks() throws Exception {
        DeltaWriter table = SERVER.table("fed");
        table.append("SELECT * FROM (VALUES (1, 10), (2, 20)) t(id, pay)");
        edit(commit("fed", 0), "\"configuration\":\\{", "$0\"delta.enableChangeDataFeed\":\"true\"");
        table.overwrite("SELECT * FROM (VALUES (1, 11), (2, 21)) t(id, pay)");
        String changes = "SELECT id, pay, _change_type, _commit_version FROM sys.table_changes('fed', 1)";
        assertThat(rows(changes))
                .containsExactlyInAnyOrder(
                        "1 | 10 | delete | 1", "2 | 20 | delete | 1", "1 | 11 | insert | 1", "2 | 21 | insert | 1");

        for (String batch : List.of(
                "CREATE FUNCTION is_two(@id int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok WHERE @id = 2",
                "CREATE SECURITY POLICY two ADD FILTER PREDICATE dbo.is_two(id) ON dbo.fed",
                "ALTER TABLE fed ALTER COLUMN pay ADD MASKED WITH (FUNCTION = 'default()')",
                "CREATE USER clerk WITHOUT LOGIN; GRANT SELECT, VIEW HISTORY ON fed TO clerk; EXECUTE AS USER = 'clerk'")) {
            ResultText.results(connection, batch);
        }
        assertThat(rows(changes)).containsExactlyInAnyOrder("2 | 0 | delete | 1", "2 | 0 | insert | 1");
        assertThat(row("DESCRIBE DETAIL fed"))
                .containsAllEntriesOf(
                        Map.of("numFiles", "NULL", "sizeInBytes", "NULL", "numRows", "NULL", "properties", "NULL"));
    }

    @Test
    void theHealthReportTellsOfSmallFilesAndDeletedRows() throws Exception {
        SERVER.table("small").partitionedBy("p").append("SELECT i AS id, i % 50 AS p FROM range(499) AS r(i)");
        assertThat(row("EXEC sys.sp_get_table_health_metrics @table_name = 'dbo.small'"))
                .hasSize(36)
                .containsAllEntriesOf(Map.of(
                        "PotentialAnomalyDescription", "Many small files",
                        "PhysicalRowCount", "499",
                        "FileRowCount[1,10)", "1",
                        "FileRowCount[10,100)", "49",
                        "FileDeletedRowCount[0]", "50",
                        "FileSize[1,1KiB)", "50"));

        // The protocol's own example of an inline vector, which marks six rows.
        SERVER.table("holed").append("SELECT i AS id FROM range(30) AS r(i)");
        edit(
                commit("holed", 0),
                "\"dataChange\"",
                "\"deletionVector\":{\"storageType\":\"i\",\"pathOrInlineDv\":\"wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L\","
                        + "\"sizeInBytes\":40,\"cardinality\":6},$0");
        assertThat(row("EXEC sys.sp_get_table_health_metrics 'holed'"))
                .containsAllEntriesOf(
                        Map.of("PotentialAnomalyType", "2", "DeletedRowCount", "6", "DeletedBitmapCount", "1"));
    }

    /** Overwrites the table on each of the first three days of 2024, and returns the first day's file. */
    private static Path threeDays(String name) throws IOException {
        Path first = null;
        for (int version = 0; version < 3; version++) {
            SERVER.table(name).overwrite("SELECT " + version + " AS id");
            long millis =
                    Instant.parse("2024-01-0" + (version + 1) + "T00:00:00Z").toEpochMilli();
            edit(commit(name, version), "\"timestamp\":\\d+", "\"timestamp\":" + millis);
            try (Stream<Path> files = Files.list(SERVER.table(name).folder())) {
                first = first == null
                        ? files.filter(Files::isRegularFile).findAny().orElseThrow()
                        : first;
            }
        }
        return first;
    }

    private static Path commit(String table, int version) {
        return SERVER.table(table).folder().resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
    }

    private static void edit(Path file, String pattern, String replacement) throws IOException {
        Files.writeString(file, Files.readString(file).replaceFirst(pattern, replacement));
    }

    private List<String> rows(String sql) throws SQLException {
        return ResultText.rows(connection, sql);
    }

    private Map<String, String> row(String sql) throws SQLException {
        List<String> lines = ResultText.results(connection, sql).get(0);
        assertThat(lines).hasSize(2);
        String[] headers = lines.get(0).split(" \\| ");
        Map<String, String> cells = new HashMap<>();
        for (String value : lines.get(1).split(" \\| ")) {
            cells.put(headers[cells.size()].split(" ")[0], value);
        }
        return cells;
    }

    private void assertFails(String sql, String... words) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> rows(sql))
                .withMessageContainingAll(words)
                .satisfies(failure -> assertThat(failure.getErrorCode()).isEqualTo(22441));
    }
}
