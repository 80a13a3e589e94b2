package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.catalog.activity.Request;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.session.state.Services;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random star queries get the same rows and errors with rollups on and off, through random commits, changes of the
 * dimensions, rights and restarts. The dimensions lack some keys, and every other version repeats some.
 */
@Tag("long")
class RollupsAgreeTest {
    private static final long SEED = Long.getLong("rollups.seed", 5);
    private static final int ROUNDS = Integer.getInteger("rollups.rounds", 9);
    private static final int QUERIES_EACH_ROUND = 36;
    private static final String OFF = " OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))";

    private static final Map<String, String> JOINS = Map.of(
            "s", "shops s ON s.id = f.shop",
            "w", "words w ON w.word = f.word COLLATE Latin1_General_100_CI_AS_KS_WS_SC_UTF8",
            "d", "days d ON f.day = d.day");
    private static final List<String> KEYS =
            List.of("s.region", "s.size", "w.kind", "d.week", "f.flag", "f.word", "MONTH(f.day)");
    private static final List<String> MEASURES = List.of(
            "COUNT(*)",
            "SUM(f.amount)",
            "AVG(f.amount)",
            "MAX(f.amount)",
            "COUNT(f.shop)",
            "SUM(CAST(f.shop AS bigint))",
            "MIN(s.size)",
            "COUNT(DISTINCT s.region)");
    private static final List<String> CONDITIONS = List.of(
            "s.region IN ('r$', 'r1')",
            "s.size > $",
            "s.size IS NULL",
            "w.kind <> $",
            "d.week = $",
            "f.flag = $ % 2",
            "f.day >= DATEADD(day, $, '20240227')",
            "6 / (s.size - 3 - $) <> 1");

    private final Random random = new Random(SEED);
    private final Map<String, Sql> users = new TreeMap<>();
    private TestServer server;
    private RandomTable facts;
    private boolean repeatsKeys = true;
    private int answered;
    private int fromRollups;

    @Test
    void answersAreTheSameWithRollupsOnAndOff(@TempDir Path staging) throws Exception {
        try (DuckParquetWriter parquet = new DuckParquetWriter();
                TestServer started = TestServer.start()) {
            server = started;
            facts = new RandomTable(
                    SEED, server.lakehouse().resolve("Tables/facts"), new DeltaWriter(parquet, staging));
            facts.appendingUpTo(50_000).grow(14);
            changeDimensions();
            try (Sql sql = Sql.asAdministrator(server)) {
                sql.addLogin("ann");
                sql.run("GRANT SELECT TO ann", """
                        CREATE FUNCTION dbo.allowed(@value int) RETURNS TABLE AS RETURN
                        SELECT 1 AS ok WHERE USER_NAME() = 'dbo' OR @value % 2 = 1""");
            }
            connect();
            for (int round = 0; round < ROUNDS; round++) {
                change(round);
                for (int i = 0; i < QUERIES_EACH_ROUND; i++) {
                    compare(pick(List.copyOf(users.keySet())), query());
                }
            }
            assertThat(answered).as("queries that gave no error").isGreaterThan(ROUNDS * QUERIES_EACH_ROUND / 2);
            assertThat(fromRollups).as("those that used a rollup").isGreaterThan(answered / 2);
            assertThat(users.get("sa").rows("SELECT DISTINCT table_name FROM sys.rollups"))
                    .containsExactly("lh_raw.dbo.facts");
            assertThat(users.get("ann").rows("SELECT table_name FROM sys.rollups"))
                    .isEmpty();

            String rollups = "SELECT keys, measures FROM sys.rollups ORDER BY 1, 2";
            List<String> before = users.get("sa").rows(rollups);
            restart(() -> {});
            assertThat(users.get("sa").rows(rollups)).as("after a restart").isEqualTo(before);
            fromRollups = 0;
            compare("sa", "SELECT f.flag, SUM(f.amount) FROM sold f GROUP BY f.flag");
            assertThat(fromRollups).isOne();
            restart(this::changeDimensions);
            assertThat(users.get("sa").rows(rollups)).noneMatch(rollup -> rollup.contains("shops"));
            for (int i = 0; i < QUERIES_EACH_ROUND; i++) {
                compare("sa", query());
            }
            assertThat(users.get("sa").rows(rollups)).isNotEmpty();
            restart(this::damageSavedRows);
            assertThat(users.get("sa").rows(rollups)).as("after damage").isEmpty();
        }
    }

    private void restart(Runnable whileDown) throws Exception {
        server.restart(whileDown);
        connect();
        Patience.until(() -> !server.server().services().pipeline().rollups().isBuilding());
    }

    private void damageSavedRows() {
        try (Stream<Path> files = Files.walk(server.configuration().cacheFolder())) {
            for (Path file : files.filter(path -> path.getFileName().toString().matches("[0-9a-f]{64}"))
                    .toList()) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[bytes.length / 3] ^= 1;
                Files.write(file, bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void change(int round) throws Exception {
        switch (round % 9) {
            case 2 ->
                users.get("sa")
                        .run("CREATE SECURITY POLICY p" + round
                                + " ADD FILTER PREDICATE dbo.allowed(size) ON dbo.shops");
            case 3 -> changeDimensions();
            case 5 ->
                users.get("sa")
                        .run(
                                "DROP SECURITY POLICY p" + (round - 3),
                                "CREATE SECURITY POLICY q ADD FILTER PREDICATE dbo.allowed(" + column("boolean")
                                        + ") ON dbo.facts");
            case 7 -> {
                users.get("sa").run("DROP SECURITY POLICY q");
                restart(() -> {});
            }
            default -> facts.commit();
        }
        // A commit may have replaced all rows by a few.
        while (Integer.parseInt(
                        users.get("sa").rows("SELECT COUNT(*) FROM facts").get(0))
                < 150_000) {
            facts.grow(8);
        }
        users.get("sa")
                .run(
                        "CREATE OR ALTER VIEW sold AS SELECT %s AS shop, %s AS word, %s AS day, %s AS flag, %s AS amount FROM facts"
                                .formatted(
                                        column("integer", "long"),
                                        column("string"),
                                        column("date"),
                                        column("boolean"),
                                        column("decimal(9,2)")));
    }

    private String column(String... types) {
        return facts.columnsOf(types).stream().findFirst().orElse("NULL");
    }

    private void changeDimensions() {
        int salt = random.nextInt(100);
        repeatsKeys = !repeatsKeys;
        server.table("shops").overwrite("""
                SELECT i::INT AS id, 'r' || hash(i, %d) %% 3 || repeat(' ', (i %% 2 = 0)::INT) AS region, nullif(hash(i) %% 5, 0)::INT AS size
                FROM (FROM range(-900, 900) UNION ALL FROM range(%1$d, %1$d + %d) UNION ALL SELECT NULL) r(i)""".formatted(salt, repeatsKeys ? 3 : 0));
        server.table("words")
                .overwrite("FROM (VALUES ('A', %d), ('é/😀 ', 1), ('%s', 2)) w(word, kind)"
                        .formatted(salt % 3, repeatsKeys ? "É/😀" : "b"));
        server.table("days")
                .overwrite("SELECT DATE '2024-02-27' + i::INT AS day, ((i + %d) %% 2)::INT AS week FROM range(3) r(i)"
                        .formatted(salt));
    }

    private String query() {
        List<String> keys = some(KEYS, 0, 2);
        List<String> columns = new ArrayList<>(keys);
        // Which of two equal strings stands for their group is not defined.
        columns.replaceAll(key -> key.equals("s.region") || key.equals("f.word") ? "RTRIM(" + key + ")" : key);
        columns.addAll(some(MEASURES, 1, 2));
        String where = String.join(" AND ", some(CONDITIONS, 1, 2)).replace("$", String.valueOf(random.nextInt(3)));
        StringBuilder from = new StringBuilder("sold f");
        new TreeMap<>(JOINS).forEach((alias, join) -> {
            if ((columns + where).contains(alias + ".") || random.nextInt(6) == 0) {
                from.append(pick(List.of(" JOIN ", " LEFT JOIN "))).append(join);
            }
        });
        String grouping = String.join(", ", keys);
        return "SELECT " + String.join(", ", columns) + " FROM " + from + " WHERE " + where
                + (keys.isEmpty()
                        ? ""
                        : " GROUP BY " + (random.nextInt(5) == 0 ? "ROLLUP (" + grouping + ")" : grouping));
    }

    private void compare(String user, String query) throws Exception {
        List<String> expected = outcome(user, query + OFF);
        assertThat(outcome(user, query))
                .as("seed %d, as %s: %s", SEED, user, query)
                .isEqualTo(expected);
        Services services = server.server().services();
        if (!expected.toString().contains("error")) {
            // A request enters the history before its connection takes the next.
            users.get(user).run("SET NOCOUNT OFF");
            List<Request> history = services.activity().history();
            answered++;
            fromRollups += history.get(history.size() - 1).stats().savings().contains(QueryStats.Saving.ROLLUP) ? 1 : 0;
        }
        Patience.until(() -> !services.pipeline().rollups().isBuilding());
    }

    private List<String> outcome(String user, String query) {
        try {
            return users.get(user).rows(query).stream().sorted().toList();
        } catch (SQLException e) {
            assertThat(e.getErrorCode()).as(query).isIn(8115, 8134);
            return List.of("error " + e.getErrorCode());
        }
    }

    private void connect() throws SQLException {
        users.put("sa", Sql.asAdministrator(server));
        users.put("ann", Sql.as("ann", server));
    }

    private List<String> some(List<String> choices, int fewest, int most) {
        List<String> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, fewest + random.nextInt(most - fewest + 1));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
