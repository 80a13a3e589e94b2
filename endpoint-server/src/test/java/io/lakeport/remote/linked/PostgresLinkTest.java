package io.lakeport.remote.linked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Links;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Links to a real PostgreSQL. The expected values are those that were put into it. */
@Timeout(120)
class PostgresLinkTest {
    private static final String WRONG_PASSWORD = "Wrong-secret-2";

    private static String url;
    private static ServerSocket silent;
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws Exception {
        url = Postgres.shared()
                .newDatabase(
                        "CREATE TABLE mixed (n int, i int, big bigint, d numeric(12,2), f float8, flag bool, day date, moment timestamp,"
                                + " id uuid, s text, c char(4))",
                        "INSERT INTO mixed VALUES " + PushDownCheck.rows(""),
                        "CREATE TABLE sales AS SELECT n % 3 AS store, CAST(n AS numeric(12,2)) AS amount, 'r' || n % 2 AS region"
                                + " FROM generate_series(1, 10000) n",
                        "CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(100)");
        silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        String settings = Links.settings(url, Postgres.USER, Postgres.PASSWORD);
        server = TestServer.start((builder, folder) -> {
            Links.add(builder, folder, "pg", settings + ", server: OLDSRV");
            Links.add(builder, folder, "plain", settings + ", pushDown: false");
            Links.add(builder, folder, "hasty", settings + ", queryTimeout: 1, poolSize: 1");
            Links.add(
                    builder,
                    folder,
                    "refused",
                    "connectTimeout: 1, url: \"" + url + "?user=" + Postgres.USER + "&password=" + WRONG_PASSWORD
                            + "\"");
            Links.add(
                    builder,
                    folder,
                    "mute",
                    "connectTimeout: 1, url: \"jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/x\"");
            Links.add(builder, folder, "driverless", "connectTimeout: 1, url: \"jdbc:unheard:" + WRONG_PASSWORD + "\"");
        });
        sa = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws Exception {
        if (server != null) {
            sa.close();
            server.close();
            silent.close();
        }
    }

    @Test
    void pushingDownChangesNoAnswer() {
        PushDownCheck.run(sa, "pg.public.mixed", "plain.public.mixed", Integer.getInteger("queries", 80));
    }

    @Test
    void columnsKeepTheirValues() throws SQLException {
        Postgres.run(url, """
                CREATE DOMAIN price AS numeric(5,1);
                CREATE TABLE "Odd ""kinds" (b bool, s int2, n numeric, p price, k numeric(3,-2), m money, r real, f float8, c char(3),
                  v varchar(2), t text, d date, h time(3), z timestamptz, u uuid, y bytea, j jsonb, a int[]);
                INSERT INTO "Odd ""kinds" VALUES (true, -2, 1.000000000000000001, 2.5, 12300, 1.25, 0.1, 'NaN', 'é', '😀😀', E'\\\\Nx\\\\',
                  '0001-01-01', '23:59:59.999', '2024-01-01 01:00:00.000001+02', 'ff000000-0000-0000-0000-000000000001', '\\x00ff',
                  '{"a":1}', '{1,2}')""");
        assertThat(ResultText.results(
                                sa.connection(),
                                "SELECT b, s, n, p, k, m, r, f, c, v, t, d, h, z, u, y, j, a FROM pg.public.[odd \"kinds]")
                        .get(0))
                .containsExactly(
                        "b bit | s smallint | n decimal(38,18) | p decimal(5,1) | k decimal(5,0) | m money | r real | f float | c varchar(12)"
                                + " | v varchar(8) | t varchar(max) | d date | h time(3) | z datetime2(6) | u uniqueidentifier"
                                + " | y varbinary(max) | j varchar(max) | a varchar(max)",
                        sa.rows("""
                                SELECT CAST(1 AS bit), -2, 1.000000000000000001, 2.5, 12300, $1.25, CAST(0.1 AS real), 'NaN', 'é  ', '😀😀',
                                  '\\Nx\\', '0001-01-01', '23:59:59.999', '2023-12-31 23:00:00.000001', 'FF000000-0000-0000-0000-000000000001',
                                  0x00FF, '{"a": 1}', '{1,2}'""").get(0));
    }

    @Test
    void controlCharactersAndQuotesStayText() throws SQLException {
        Postgres.run(url, "CREATE TABLE notes AS SELECT E'\\t\\n\\r\\b\\f\\013\\\\''; DROP TABLE notes; --' AS t");
        String same = "CHAR(9) + CHAR(10) + CHAR(13) + CHAR(8) + CHAR(12) + CHAR(11) + '\\''; DROP TABLE notes; --'";
        assertThat(sa.rows("SELECT COUNT(*) FROM pg..notes WHERE t = " + same)).containsExactly("1");
        assertThat(sa.rows("SELECT COUNT(*) FROM pg..notes WHERE t = 'a' + CHAR(0)"))
                .containsExactly("0");
    }

    @Test
    void aValueThatDoesNotFitIsAnError() throws SQLException {
        Postgres.run(url, """
                CREATE VIEW unfit AS SELECT 1 AS fine, numeric 'NaN' AS nan, 1 / 3.0 AS third, 1e30 AS huge, date 'infinity' AS never,
                  date '0001-01-01 BC' AS bc, timestamp '10000-01-01' AS late, timestamptz '-infinity' AS early, time '24:00' AS midnight""");
        assertThat(sa.rows("SELECT fine FROM pg.public.unfit")).containsExactly("1");
        for (String column : List.of("nan", "third", "huge", "never", "bc", "late", "early", "midnight")) {
            assertThat(sa.fails(7341, "SELECT " + column + " FROM pg.public.unfit")
                            .getMessage())
                    .contains("'" + column + "'");
        }
    }

    @Test
    void aCaseInsensitiveColumnStaysSo() throws SQLException {
        Postgres.run(
                url,
                "CREATE COLLATION lax (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "CREATE TABLE people (name text COLLATE lax); INSERT INTO people VALUES ('Ada'), ('ADA'), ('Áda')");
        assertThat(sa.rows("SELECT COUNT(*), COUNT(DISTINCT name) FROM pg..people WHERE name = 'ada'"))
                .containsExactly("2 | 1");
        assertThat(sa.rows("SELECT COUNT(*) FROM pg..people GROUP BY name COLLATE Latin1_General_BIN2"))
                .containsExactly("1", "1", "1");
    }

    @Test
    void theSourceFiltersAndTotals() throws SQLException {
        try (CapturedLog log = new CapturedLog()) {
            assertThat(
                            sa.rows(
                                    "SELECT store, SUM(amount), AVG(store) FROM pg.public.sales WHERE amount <= 6 GROUP BY store ORDER BY 1"))
                    .containsExactly("0 | 9.00 | 0", "1 | 5.00 | 1", "2 | 7.00 | 2");
            assertThat(log.text())
                    .contains(
                            "pg: SELECT \"store\", sum(\"amount\"), sum(\"store\"), count(\"store\") FROM public.sales"
                                    + " WHERE \"amount\" <= 6.00 GROUP BY \"store\"");
        }
    }

    @Test
    void aRowFilterKeepsTheCallersConditionsFromTheSource() throws SQLException {
        Postgres.run(url, "CREATE TABLE guarded AS SELECT * FROM sales WHERE amount <= 6");
        sa.run(
                "USE pg",
                "CREATE FUNCTION dbo.first_store(@store int) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @store = 1",
                "CREATE SECURITY POLICY p ADD FILTER PREDICATE dbo.first_store(store) ON public.guarded",
                "USE lh_raw");
        try (CapturedLog log = new CapturedLog()) {
            assertThat(sa.rows("SELECT SUM(amount) FROM pg..guarded WHERE amount > 1 AND 1 / store > 0"))
                    .containsExactly("4.00");
            assertThat(log.text()).containsPattern("FROM public.guarded WHERE \"store\" = 1\\R");
        }
    }

    @Test
    void namesOfFourPartsReachTheLink() throws SQLException {
        String own = url.substring(url.lastIndexOf('/') + 1);
        for (String prefix : List.of("pg..", "PG." + own + ".", "oldsrv." + own + ".", "OLDSRV.pg.")) {
            assertThat(sa.rows("SELECT COUNT(sales.store) FROM " + prefix + "public.sales"))
                    .containsExactly("10000");
        }
        sa.fails(7202, "SELECT * FROM pg.other.public.sales");
        sa.fails(7202, "SELECT * FROM elsewhere.pg.public.sales");
    }

    @Test
    void aToolBrowsesItThroughJdbc() throws SQLException {
        try (Connection inside = server.connect("sa", TestServer.PASSWORD, "pg")) {
            List<String> columns = new ArrayList<>();
            var rows = inside.getMetaData().getColumns("pg", "public", "sales", "%");
            while (rows.next()) {
                columns.add(rows.getString("COLUMN_NAME") + " " + rows.getString("TYPE_NAME"));
            }
            assertThat(columns).containsExactly("store int", "amount decimal", "region varchar");
            assertThat(inside.getMetaData()
                            .getTables("pg", "public", "sal%", null)
                            .next())
                    .isTrue();
            assertThat(ResultText.rows(
                            inside, "SELECT COUNT(*) FROM sys.columns WHERE OBJECT_NAME(object_id) = 'mixed'"))
                    .containsExactly("11");
        }
    }

    @Test
    void aViewOverASourceThatIsDownIsStillListed() throws Exception {
        String doomed = Postgres.shared().newDatabase("CREATE TABLE t (n int)");
        String settings = Links.settings(doomed, Postgres.USER, Postgres.PASSWORD) + ", connectTimeout: 1";
        try (TestServer own = TestServer.start((builder, folder) -> Links.add(builder, folder, "old", settings));
                Sql admin = Sql.asAdministrator(own)) {
            admin.run("CREATE VIEW dbo.far AS SELECT n FROM old.public.t");
            Postgres.run(url, "DROP DATABASE " + doomed.substring(doomed.lastIndexOf('/') + 1) + " WITH (FORCE)");
            assertThat(admin.rows("SELECT name FROM sys.columns WHERE object_id = OBJECT_ID('far')"))
                    .containsExactly("n");
            assertThat(admin.rows("SELECT referenced_entity_name, referenced_id FROM sys.sql_expression_dependencies"))
                    .containsExactly("t | NULL");
            admin.run("SELECT * FROM INFORMATION_SCHEMA.VIEW_TABLE_USAGE");
        }
    }

    @Test
    void aChangeAtTheSourceShowsAtOnce() throws SQLException {
        sa.fails(208, "SELECT * FROM pg.public.fresh");
        Postgres.run(url, "CREATE TABLE fresh AS SELECT 1 AS a");
        assertThat(sa.rows("SELECT * FROM pg.public.fresh")).containsExactly("1");
        Postgres.run(url, "ALTER TABLE fresh ALTER a TYPE numeric(3,1) USING 1.5, ADD b text DEFAULT 'x'");
        assertThat(sa.rows("SELECT * FROM pg.public.fresh")).containsExactly("1.5 | x");
        Postgres.run(url, "DROP TABLE fresh");
        sa.fails(208, "SELECT * FROM pg.public.fresh");
    }

    @Test
    void aViewCannotWriteThroughTheLink() throws SQLException {
        Postgres.run(url, "CREATE SEQUENCE tickets; CREATE VIEW writer AS SELECT nextval('tickets') AS n");
        assertThat(sa.fails(7320, "SELECT n FROM pg.public.writer").getMessage())
                .contains("25006")
                .doesNotContain("nextval");
    }

    @Test
    void rowsStreamAndAQueryThatHasEnoughStopsTheSource() throws Exception {
        Postgres.run(url, "CREATE VIEW endless AS SELECT generate_series(1, 1000000000000) AS n");
        assertThat(sa.rows("SELECT TOP 2 n FROM pg.public.endless")).containsExactly("1", "2");
        awaitRunning("endless", 0);
    }

    @Test
    void aSlowSourceHoldsUpNoOneElseAndIsCancelled() throws Exception {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            CompletableFuture<Void> query = CompletableFuture.runAsync(() -> assertThatThrownBy(() -> statement
                            .executeQuery("SELECT SUM(n) FROM pg.public.slow")
                            .next())
                    .hasMessageContaining("cancel"));
            awaitRunning("slow", 1);
            assertThat(sa.rows("SELECT COUNT(*) FROM stockline.sales"))
                    .containsExactly(String.valueOf(TestServer.SALES));
            assertThat(sa.rows("SELECT COUNT(*) FROM pg.public.sales")).containsExactly("10000");
            statement.cancel();
            query.get(30, TimeUnit.SECONDS);
            awaitRunning("slow", 0);
        }
    }

    @Test
    void aChangeThatWaitsForItsSourceHoldsUpNoOtherChange() throws Exception {
        String stuck = Postgres.shared().newDatabase("CREATE TABLE t (n int)");
        String settings = Links.settings(stuck, Postgres.USER, Postgres.PASSWORD);
        try (TestServer own = TestServer.start((builder, folder) -> Links.add(builder, folder, "old", settings));
                Sql inside = new Sql(own.connect("sa", TestServer.PASSWORD, "old"));
                Sql outside = Sql.asAdministrator(own);
                Sql source = new Sql(DriverManager.getConnection(stuck, Postgres.USER, Postgres.PASSWORD))) {
            inside.run("DROP VIEW IF EXISTS public.gone");
            String waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'pg_collation'::regclass";
            source.run(waiting, "BEGIN; LOCK pg_collation");
            FutureTask<String> drop = new FutureTask<>(() -> {
                inside.run("DROP VIEW IF EXISTS public.gone");
                return "done";
            });
            new Thread(drop).start();
            while (source.rows(waiting).isEmpty()) {
                Thread.sleep(20);
            }
            outside.run("CREATE ROLE meanwhile");
            source.run("COMMIT");

            assertThat(drop.get()).isEqualTo("done");
        }
    }

    @Test
    void scansTakeTurnsWhereThereAreMoreThanConnections() throws SQLException {
        Postgres.run(url, "CREATE VIEW many AS SELECT generate_series(1, 30000) AS n");
        String all = String.join(" UNION ALL ", Collections.nCopies(25, "SELECT n FROM plain.public.many"));
        assertThat(sa.rows("SELECT COUNT(*) FROM (" + all + ") t")).containsExactly("750000");
    }

    @Test
    void aTimeOutStopsTheSourceAndFreesTheConnection() throws Exception {
        sa.fails(7399, "SELECT n FROM hasty.public.slow");
        awaitRunning("slow", 0);
        assertThat(sa.rows("SELECT COUNT(*) FROM hasty.public.sales")).containsExactly("10000");
    }

    @Test
    void aSourceThatCannotBeReachedFailsOnlyItsQueriesAndShowsNoCredentials() throws SQLException {
        try (CapturedLog log = new CapturedLog()) {
            String messages = sa.fails(7303, "SELECT * FROM refused.public.sales")
                            .getMessage()
                    + sa.fails(7303, "SELECT * FROM mute.public.sales").getMessage()
                    + sa.fails(7303, "SELECT * FROM driverless.dbo.sales").getMessage();
            assertThat(messages).contains("refused the login", "it is down", "no JDBC driver");
            assertThat(messages + log.text() + server.configuration().links())
                    .doesNotContain(WRONG_PASSWORD, Postgres.USER, Postgres.PASSWORD);
        }
        try (Sql inside = new Sql(server.connect("sa", TestServer.PASSWORD, "mute"))) {
            assertThat(inside.rows("SELECT name FROM sys.databases")).contains("mute", "pg", "lh_raw");
            assertThat(inside.rows("SELECT name FROM lh_raw.sys.tables")).contains("sales");
        }
    }

    private static void awaitRunning(String view, int queries) throws Exception {
        String count = "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'COPY %public."
                + view + "%'";
        try (Connection connection = Postgres.connect(url);
                Statement statement = connection.createStatement()) {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
            while (true) {
                var found = statement.executeQuery(count);
                found.next();
                if (found.getInt(1) == queries) {
                    return;
                }
                assertThat(System.nanoTime() - deadline)
                        .as("%s queries of %s at the source", queries, view)
                        .isNegative();
                Thread.sleep(20);
            }
        }
    }
}
