package io.lakeport.execution.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.result.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Queries that need ten times the memory limit, and a DuckDB that has given up. */
class ExhaustionTest {
    /** 4 million different values of over 400 bytes each: ten times 160 MB. */
    private static final String LARGE = "(SELECT value AS n, CAST(value AS varchar(10)) + REPLICATE('x', 400) AS s"
            + " FROM GENERATE_SERIES(1, 4000000)) large";

    private static final String TOTALS =
            "SELECT store_id, COUNT(DISTINCT sale_id) FROM stockline.sales GROUP BY store_id"
                    + " ORDER BY store_id OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))";

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    @Tag("long")
    void aQueryPastTheMemoryLimitSpillsOrFailsAloneWhileOthersGoOn() throws Exception {
        try (TestServer server = TestServer.limited("memory: 160MB");
                Sql greedy = Sql.asAdministrator(server)) {
            List<String> totals = greedy.rows(TOTALS);
            AtomicBoolean isOver = new AtomicBoolean();
            List<Future<Integer>> others = Stream.generate(() -> threads.submit(() -> {
                        try (Sql sql = Sql.asAdministrator(server)) {
                            int answers = 0;
                            for (; !isOver.get(); answers++) {
                                assertThat(sql.rows(TOTALS)).isEqualTo(totals);
                            }
                            return answers;
                        }
                    }))
                    .limit(2)
                    .toList();

            assertThat(greedy.fails(701, "SELECT LEN(STRING_AGG(CAST(s AS varchar(max)), ',')) FROM " + LARGE)
                            .getMessage())
                    .contains("limits.memory");
            String sort = "SELECT SUM(place), MAX(LEN(s))"
                    + " FROM (SELECT s, ROW_NUMBER() OVER (ORDER BY -n) AS place FROM " + LARGE + ") sorted";
            List<String> sorted = List.of();
            try {
                sorted = greedy.rows(sort);
            } catch (SQLException crowdedOut) {
                assertThat(crowdedOut.getErrorCode()).isEqualTo(701);
            }

            isOver.set(true);
            for (Future<Integer> other : others) {
                assertThat(other.get()).isPositive();
            }
            // With the memory to itself, it has to spill.
            assertThat(sorted.isEmpty() ? greedy.rows(sort) : sorted).containsExactly("8000002000000 | 407");
        }
    }

    @Test
    void spillingHasItsOwnLimit() throws Exception {
        try (TestServer server = TestServer.limited("memory: 64MB, spill: 1MB");
                Sql sql = Sql.asAdministrator(server)) {
            assertThat(sql.fails(1105, "SELECT DISTINCT s FROM " + LARGE).getMessage())
                    .contains("limits.spill");
            assertThat(sql.rows("SELECT MAX(sale_id) - MIN(sale_id) + 1 FROM stockline.sales WHERE quantity + 0 > -9"))
                    .containsExactly("" + TestServer.SALES);
        }
    }

    @Test
    void afterAFatalErrorItIsRebuiltAndNotReadyMeanwhile() throws Exception {
        try (TestServer server = TestServer.start();
                Sql sql = Sql.asAdministrator(server)) {
            DuckDatabase database =
                    server.server().services().pipeline().engine().database();
            assertThatThrownBy(() -> invalidate(database)).hasMessageContaining("configuration has been locked");
            database.unlock(List.of("debug_force_commit_failure", "debug_force_commit_revert_failure"));
            List<String> totals = sql.rows(TOTALS);
            sql.run("SELECT 1 AS n INTO #lost");
            CompletableFuture<Void> mayRebuild = new CompletableFuture<>();
            database.onRebuild(mayRebuild::join);

            invalidate(database);
            Future<List<String>> meanwhile = threads.submit(() -> sql.rows(TOTALS));
            Patience.until(() -> !server.isReady());
            mayRebuild.complete(null);

            assertThat(meanwhile.get()).isEqualTo(totals);
            assertThat(server.isReady()).isTrue();
            sql.fails(41305, "SELECT n FROM #lost");
            sql.run("DROP TABLE #lost; SELECT 2 AS n INTO #lost");
            // Functions in Java are there again too.
            assertThat(sql.rows("SELECT FORMAT(n, 'D3') FROM #lost")).containsExactly("002");
        }
    }

    private static void invalidate(DuckDatabase database) throws SQLException {
        try (Connection connection = database.connections(new Cancellation()).take();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE doomed (n INTEGER)");
            statement.execute("SET debug_force_commit_failure = true");
            statement.execute("SET debug_force_commit_revert_failure = true");
            assertThatThrownBy(() -> statement.execute("INSERT INTO doomed VALUES (1)"))
                    .hasMessageContaining("Failed to commit");
        }
    }
}
