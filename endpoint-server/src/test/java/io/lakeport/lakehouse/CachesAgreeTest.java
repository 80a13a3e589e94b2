package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.config.CacheSettings;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two servers read one lakehouse, one with every cache and one with none. Through random commits, definitions, rights
 * and settings, each user gets the same answers and errors from both.
 */
@Tag("long")
class CachesAgreeTest {
    private static final long SEED = Long.getLong("caches.seed", 2);
    private static final int STEPS = Integer.getInteger("caches.steps", 220);
    private static final List<String> USERS = List.of("sa", "ann", "bob");

    private final Random random = new Random(SEED);
    private final Map<String, List<Sql>> connections = new HashMap<>();
    private final List<Function<RandomTable, String>> dashboard = new ArrayList<>();
    private final Map<String, RandomTable> tables = new TreeMap<>();
    private TestServer cached;
    private Path staging;
    private int creations;
    private int answers;

    @Test
    void answersAreTheSameWithEveryCacheOnAndOff(@TempDir Path folder) throws Exception {
        staging = folder;
        CacheSettings small = new CacheSettings(8 << 20, 32 << 20, null, Duration.ofMillis(700));
        CacheSettings none = new CacheSettings(0, 0, null, Duration.ofHours(1));
        try (DuckParquetWriter parquet = new DuckParquetWriter();
                TestServer first = TestServer.start((settings, home) -> settings.cache(small));
                TestServer plain = TestServer.start((settings, home) -> settings.cache(none)
                        .lakehouse(TestServer.DATABASE, first.lakehouse().toString()))) {
            cached = first;
            create("large", parquet);
            create("tiny", parquet);
            renameKeys();
            connect("sa", plain);
            both(
                    "sa",
                    "CREATE LOGIN ann WITH PASSWORD = '%1$s'; CREATE LOGIN bob WITH PASSWORD = '%1$s'"
                            .formatted(TestServer.PASSWORD));
            both("sa", "CREATE USER ann; CREATE USER bob; GRANT SELECT TO ann, bob");
            both("sa", """
                    CREATE FUNCTION dbo.allowed(@flag bit) RETURNS TABLE AS RETURN
                    SELECT 1 AS ok WHERE USER_NAME() = 'dbo' OR @flag = IIF(USER_NAME() = 'ann', 1, 0) OR SESSION_CONTEXT(N'all') = 1""");
            connect("ann", plain);
            connect("bob", plain);
            redefineView();
            IntStream.range(0, 14).forEach(shape -> dashboard.add(query(shape)));
            for (int step = 0; step < STEPS; step++) {
                act(parquet);
            }
            assertThat(answers).as("queries that gave rows").isGreaterThan(STEPS / 3);
            assertThat(reuseSeenBy(0))
                    .contains(
                            "stored result", "answer from the log", "partial results", "merged copies", "stored plan");
            assertThat(reuseSeenBy(1)).isBlank();
        }
    }

    private void act(DuckParquetWriter parquet) throws Exception {
        String table = pick(List.of("large", "large", "tiny"));
        String user = pick(USERS);
        switch (random.nextInt(44)) {
            case 0, 1, 2 -> tables.get(table).commit();
            case 3, 4 -> tables.get(table).grow(1);
            case 5 -> create(table, parquet);
            case 6 -> renameKeys();
            case 7 -> redefineView();
            case 8 -> both("sa", pick(List.of("DENY", "REVOKE", "REVOKE")) + " SELECT ON " + table + " TO bob");
            case 9 ->
                both(
                        "sa",
                        "DROP SECURITY POLICY IF EXISTS p; CREATE SECURITY POLICY p ADD FILTER PREDICATE dbo.allowed("
                                + column(tables.get(table), "boolean") + ") ON dbo." + table);
            case 10 ->
                both(
                        "sa",
                        "ALTER TABLE names ALTER COLUMN name "
                                + pick(List.of("ADD MASKED WITH (FUNCTION = 'default()')", "DROP MASKED")));
            case 11 -> both(user, "EXEC sp_set_session_context 'all', " + random.nextInt(2));
            case 12 ->
                both(
                        user,
                        pick(List.of(
                                "SET DATEFORMAT dmy", "SET DATEFORMAT mdy", "SET DATEFIRST 1", "SET DATEFIRST 7")));
            default -> {
                String sql = pick(dashboard).apply(tables.get(table)).replace("$t", table);
                both(user, sql);
                both(pick(USERS), sql);
            }
        }
    }

    private Function<RandomTable, String> query(int shape) {
        return table -> {
            String number = column(table, "integer", "long");
            String amount = column(table, "decimal(9,2)");
            String text = column(table, "string");
            String day = column(table, "date");
            return switch (shape) {
                case 0 ->
                    "SELECT COUNT(*), COUNT(%s), MIN(%s), MAX(%s), MAX(%s) FROM $t"
                            .formatted(text, number, amount, day);
                case 1 ->
                    "SELECT RTRIM(%s), COUNT(*), SUM(%s), AVG(%2$s) FROM $t GROUP BY %1$s".formatted(text, amount);
                case 2 ->
                    "SELECT %s, COUNT(*), MIN(%s) FROM $t WHERE %1$s > '20240227' GROUP BY ROLLUP (%1$s)"
                            .formatted(day, number);
                case 3 ->
                    "SELECT n.name, COUNT(*), SUM(%s * %1$s) FROM $t JOIN names n ON n.id = %s %% 7 GROUP BY n.name"
                            .formatted(amount, number);
                case 4 ->
                    "SELECT n.name, COUNT(%s) FROM $t LEFT JOIN names n ON n.id = %1$s GROUP BY n.name"
                            .formatted(number);
                case 5 ->
                    "SELECT n.id, COUNT(*) FROM names n LEFT JOIN $t ON n.id = %s %% 3 GROUP BY n.id".formatted(number);
                case 6 -> "SELECT COUNT(DISTINCT %s), COUNT(DISTINCT %s), COUNT(*) FROM $t".formatted(day, text);
                case 7 ->
                    "SELECT DATEPART(weekday, %s), COUNT(*) FROM $t GROUP BY DATEPART(weekday, %1$s)".formatted(day);
                case 8 -> "SELECT MAX(CAST(CONCAT('01/0', id + 2, '/2024') AS date)) FROM names WHERE id < 5";
                case 9 -> "SELECT name, COUNT(*) FROM some_names CROSS JOIN $t GROUP BY name";
                case 10 -> "SELECT COUNT(*) FROM $t WHERE %s = (SELECT MAX(%1$s) FROM $t)".formatted(amount);
                case 11 -> "SELECT * FROM tiny";
                case 12 ->
                    "SELECT COUNT(*) FROM $t WHERE %s %% 2 = IS_MEMBER(IIF(%1$s IS NULL, 'public', 'db_owner'))"
                            .formatted(number);
                default -> "SELECT SUM(1 / (%s %% 3)) FROM $t".formatted(number);
            };
        };
    }

    private static String column(RandomTable table, String... types) {
        return table.columnsOf(types).stream().findFirst().orElse("missing");
    }

    private void create(String name, DuckParquetWriter parquet) throws IOException {
        Path folder = cached.lakehouse().resolve("Tables").resolve(name);
        if (Files.exists(folder)) {
            Files.move(folder, staging.resolve("dropped" + creations));
        }
        RandomTable table = new RandomTable(
                SEED + creations++, folder, new DeltaWriter(parquet, staging.resolve("staged" + creations)));
        tables.put(name, table.appendingUpTo(name.equals("large") ? 100_000 : 12));
        table.grow(name.equals("large") ? 4 : 17);
    }

    private void renameKeys() {
        cached.table("names")
                .overwrite("SELECT i::INT id, 'name ' || (i + " + random.nextInt(100)
                        + ") % 4 AS name FROM range(9) r(i)");
    }

    private void redefineView() {
        both("sa", "CREATE OR ALTER VIEW some_names AS SELECT name FROM names WHERE id < " + random.nextInt(4));
    }

    private void connect(String user, TestServer plain) throws SQLException {
        connections.put(user, List.of(Sql.as(user, cached), Sql.as(user, plain)));
        connections.get(user).get(1).run("SET RESULT_SET_CACHING OFF");
    }

    private void both(String user, String sql) {
        List<List<String>> outcomes = connections.get(user).stream()
                .map(connection -> outcome(connection, sql))
                .toList();
        assertThat(outcomes.get(0)).as("seed %d, as %s: %s", SEED, user, sql).isEqualTo(outcomes.get(1));
        answers += outcomes.get(0).size() > 1 ? 1 : 0;
    }

    private static List<String> outcome(Sql connection, String sql) {
        try {
            return ResultText.results(connection.connection(), sql).stream()
                    .flatMap(List::stream)
                    .sorted()
                    .toList();
        } catch (SQLException e) {
            assertThat(e.getErrorCode()).as(sql).isNotIn(8624, 102);
            return List.of("error " + e.getErrorCode());
        }
    }

    private String reuseSeenBy(int server) throws SQLException {
        return String.join(
                " ",
                connections
                        .get("sa")
                        .get(server)
                        .rows(
                                "SELECT DISTINCT work_reused FROM queryinsights.exec_requests_history WHERE work_reused <> ''"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
