package io.lakeport.remote.linked;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Links;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.types.Collation;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Links to a second, case-insensitive Lakeport, and where Docker runs to a real SQL Server too. */
class SqlServerLinkTest {
    private static final String KINDS = """
            CREATE VIEW dbo.kinds AS SELECT CAST('Ab' AS char(4)) AS c, CAST(N'Åb' AS nchar(3)) AS nc, CAST('x' AS varchar(5)) AS v,
              CAST('2024-02-29T10:00:00.003' AS datetime) AS dt, CAST('2024-02-29T10:01:00' AS smalldatetime) AS sd,
              CAST('1582-10-10' AS date) AS d, CAST('0001-01-01T00:00:00.0000001' AS datetime2) AS d2,
              CAST('1500-03-01T01:00:00.5+05:45' AS datetimeoffset(1)) AS dz, CAST('23:59:59.9999999' AS time) AS t,
              CAST(922337203685477.5807 AS money) AS m, CAST(-1.5 AS smallmoney) AS sm, CAST(255 AS tinyint) AS ti, CAST(1 AS bit) AS b,
              CAST(0.1 AS real) AS r, CAST('ff000000-0000-0000-0000-000000000001' AS uniqueidentifier) AS u, CAST(0x01 AS binary(2)) AS y""";

    private static final String ODD = """
            CREATE VIEW dbo.odd AS SELECT 1 AS fine, CAST(1 AS sql_variant) AS anything,
              CAST('abc' AS varchar(3)) COLLATE SQL_Latin1_General_CP1_CI_AS AS western""";

    private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();
    private static final List<String> URLS = new ArrayList<>();
    private static Sql sa;

    @BeforeAll
    static void start() throws SQLException {
        TestServer old = keep(TestServer.start((builder, folder) -> builder.lakehouse(
                TestServer.DATABASE,
                new Configuration.Lakehouse(
                        folder.resolve(TestServer.DATABASE).toString(), Collation.CASE_INSENSITIVE, null))));
        URLS.add(old.url() + ";databaseName=" + TestServer.DATABASE);
        if (DockerClientFactory.instance().isDockerAvailable()) {
            URLS.add(realSqlServer());
        }
        for (String url : URLS) {
            try (Sql source = direct(url)) {
                source.run(
                        KINDS,
                        ODD,
                        "CREATE VIEW dbo.mixed AS SELECT n, CAST(i AS int) AS i, CAST(big AS bigint) AS big,"
                                + " CAST(d AS money) AS d, CAST(f AS real) AS f, CAST(flag AS bit) AS flag, CAST(day AS date) AS day,"
                                + " CAST(moment AS datetime) AS moment, CAST(id AS uniqueidentifier) AS id, CAST(s AS nvarchar(9)) AS s,"
                                + " CAST(c AS char(4)) AS c FROM (VALUES " + PushDownCheck.rows("N")
                                + ") t(n, i, big, d, f, flag, day, moment, id, s, c)");
            }
        }
        TestServer server = keep(TestServer.start((builder, folder) -> {
            for (int i = 0; i < URLS.size(); i++) {
                String settings = Links.settings(URLS.get(i), "sa", TestServer.PASSWORD);
                Links.add(builder, folder, "old" + i, settings);
                Links.add(builder, folder, "plain" + i, settings + ", pushDown: false");
            }
        }));
        sa = keep(Sql.asAdministrator(server));
    }

    @AfterAll
    static void stop() throws Exception {
        while (!OPEN.isEmpty()) {
            OPEN.pop().close();
        }
    }

    @Test
    void pushingDownChangesNoAnswer() {
        for (int i = 0; i < URLS.size(); i++) {
            PushDownCheck.run(
                    sa, "old" + i + ".dbo.mixed", "plain" + i + ".dbo.mixed", Integer.getInteger("queries", 40));
        }
    }

    @Test
    void columnsKeepTheirTypesAndValues() throws SQLException {
        for (int i = 0; i < URLS.size(); i++) {
            try (Sql source = direct(URLS.get(i))) {
                for (String list : List.of(
                        "*",
                        "CAST(dz AS varchar(40)) AS dz, CAST(d AS varchar(40)) AS d, CAST(d2 AS varchar(40)) AS d2")) {
                    assertThat(result(sa, "SELECT " + list + " FROM old" + i + ".dbo.KINDS"))
                            .isEqualTo(result(source, "SELECT " + list + " FROM dbo.kinds"));
                }
            }
            assertThat(
                            sa.rows(
                                    "SELECT COUNT(*) FROM old" + i
                                            + ".dbo.kinds WHERE c = 'aB' AND nc = N'åB' AND dt = '2024-02-29T10:00:00.003'"
                                            + " AND sd = '2024-02-29 10:01' AND t > '23:59:59.9999998' AND d2 > '0001-01-01' AND sm = -1.5 AND ti = 255"))
                    .containsExactly("1");
        }
    }

    @Test
    void aColumnThatCannotBeReadFailsOnlyWhereItIsUsed() throws SQLException {
        for (int i = 0; i < URLS.size(); i++) {
            assertThat(sa.rows("SELECT fine, western FROM old" + i + ".dbo.odd WHERE western = 'ABC'"))
                    .containsExactly("1 | abc");
            sa.fails(7354, "SELECT anything FROM old" + i + ".dbo.odd");
        }
    }

    @Test
    void aJoinAcrossCollationsHasToChooseOne() throws SQLException {

        sa.run("CREATE TABLE #codes (code varchar(2)); INSERT #codes VALUES ('AB')");
        String query = "SELECT COUNT(*) FROM old0.dbo.kinds k JOIN #codes l ON k.c = l.code";
        sa.fails(468, query);
        assertThat(sa.rows(query + " COLLATE Latin1_General_CI_AS")).containsExactly("1");
        assertThat(sa.rows(query + " COLLATE DATABASE_DEFAULT")).containsExactly("0");
    }

    @Test
    void aLinkedTableJoinsWithALakehouse() throws SQLException {
        String totals = "(SELECT store_id, SUM(amount) AS total FROM %s.stockline.sales GROUP BY store_id)";
        assertThat(sa.rows("SELECT COUNT(*) FROM " + totals.formatted("old0") + " o JOIN " + totals.formatted("lh_raw")
                        + " l ON o.store_id = l.store_id AND o.total = l.total"))
                .isEqualTo(sa.rows("SELECT COUNT(DISTINCT store_id) FROM stockline.sales"));
    }

    /** Without the lengths of char and varchar, which a result announces with room for their bytes. */
    private static String result(Sql session, String query) throws SQLException {
        return ResultText.results(session.connection(), query).toString().replaceAll("( (var)?char)\\(\\d+\\)", "$1");
    }

    private static Sql direct(String url) throws SQLException {
        return new Sql(DriverManager.getConnection(url, "sa", TestServer.PASSWORD));
    }

    private static String realSqlServer() throws SQLException {
        GenericContainer<?> container = keep(new GenericContainer<>("mcr.microsoft.com/mssql/server:2022-latest"));
        container
                .withEnv(Map.of("ACCEPT_EULA", "Y", "MSSQL_SA_PASSWORD", TestServer.PASSWORD))
                .withExposedPorts(1433)
                .waitingFor(Wait.forLogMessage(".*Recovery is complete.*", 1))
                .start();
        String url = "jdbc:sqlserver://" + container.getHost() + ":" + container.getFirstMappedPort()
                + ";trustServerCertificate=true";
        try (Sql master = direct(url)) {
            master.run("CREATE DATABASE reports COLLATE " + Collation.CASE_INSENSITIVE.name());
        }
        return url + ";databaseName=reports";
    }

    private static <T extends AutoCloseable> T keep(T part) {
        OPEN.push(part);
        return part;
    }
}
