package io.lakeport.remote.linked;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.CacheSettings;
import io.lakeport.testing.Links;
import io.lakeport.testing.Patience;
import io.lakeport.testing.PgBouncer;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Behind a transaction pooler, Lakeport shares PostgreSQL's sessions with other programs. */
@Timeout(180)
class PoolerTest {
    /** The pooler itself keeps the other settings apart for each client. */
    private static final String LEFTOVERS = """
            SELECT name FROM pg_settings WHERE source = 'session'
              AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone')
            UNION ALL SELECT statement FROM pg_prepared_statements""";

    private static final String LOCKS = "SELECT objid FROM pg_locks WHERE locktype = 'advisory'"
            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

    @Test
    void aLinkLeavesNothingInTheSessionAndReliesOnNothingInIt() throws Exception {
        String url = Postgres.shared()
                .newDatabase(
                        "CREATE TABLE t (z timestamptz, y bytea, f float8)",
                        "INSERT INTO t VALUES ('2024-01-01 01:00+02', '\\x00ff', 0.1::float8 + 0.2)",
                        "CREATE SEQUENCE s",
                        "CREATE VIEW writes AS SELECT nextval('s') AS n",
                        "CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(100)");
        try (PgBouncer pooler = PgBouncer.before(url, 1);
                TestServer server = TestServer.start((builder, folder) -> {
                    String settings = Links.settings(pooler.url(), Postgres.USER, Postgres.PASSWORD);
                    Links.add(builder, folder, "pg", settings);
                    Links.add(builder, folder, "hasty", settings + ", queryTimeout: 1");
                });
                Sql sql = Sql.asAdministrator(server)) {
            String query = "SELECT COUNT(*) FROM pg.public.t WHERE CAST(z AS varchar(30)) LIKE '2023-12-31 23:00%'"
                    + " AND y = 0x00FF AND f - 0.3e0 > 0";
            // The driver would name a statement at its fifth use.
            for (int round = 0; round < 7; round++) {
                assertThat(sql.rows(query)).containsExactly("1");
            }
            assertThat(rows(pooler.url(), LEFTOVERS)).isEmpty();
            Postgres.run(pooler.url(), "CREATE TABLE theirs AS SELECT 1 AS n");

            Postgres.run(pooler.url(), "SET bytea_output = 'escape'; SET extra_float_digits = 0");
            assertThat(sql.rows(query)).containsExactly("1");
            assertThat((Throwable) sql.fails(7320, "SELECT n FROM pg.public.writes"))
                    .as("a write in a read-only transaction")
                    .hasMessageContaining("25006");
            sql.fails(7399, "SELECT n FROM hasty.public.slow");
            Postgres.run(pooler.url(), "INSERT INTO theirs VALUES (2)");
        }
    }

    @Test
    void theStateLeavesNoSettingAndNoLock() throws Exception {
        String url = Postgres.shared().newDatabase();
        try (PgBouncer pooler = PgBouncer.before(url, 3)) {
            try (TestServer server = TestServer.start((builder, folder) -> builder.state(pooler.url())
                            .stateUser(Postgres.USER)
                            .statePassword(() -> Postgres.PASSWORD)
                            .cache(new CacheSettings(0, 0, folder.resolve("cache"), Duration.ofMinutes(1))));
                    Sql sql = Sql.asAdministrator(server)) {
                for (int n = 0; n < 7; n++) {
                    sql.run("CREATE VIEW v" + n + " AS SELECT " + n + " AS n");
                }
                sql.run("EXEC sys.sp_add_check 'c', 'SELECT n FROM v6', '@yearly'", "EXEC sys.sp_run_check 'c'");
                assertThat(sql.rows("SELECT status FROM sys.check_runs")).containsExactly("failed");
                assertThat(rows(url, LOCKS))
                        .as("the sign that the server lives")
                        .hasSize(1);
            }
            for (int session = 0; session < 3; session++) {
                assertThat(rows(pooler.url(), LEFTOVERS)).isEmpty();
            }
            Patience.until(() -> rows(url, LOCKS).isEmpty());
        }
    }

    private static List<String> rows(String url, String query) throws SQLException {
        try (Connection connection = Postgres.connect(url)) {
            return ResultText.rows(connection, query);
        }
    }
}
