package io.lakeport.app;

import static io.lakeport.testing.Sql.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerConnectionPoolDataSource;
import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.lakeport.config.Configuration.Oidc;
import io.lakeport.jdbc.LakeportDataSource;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.sql.PooledConnection;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lakeport's JDBC driver against a real server and a real issuer. */
class DriverTest {
    private static final String AUDIENCE = "lakeport";
    private static final String SA = "&user=sa&password=" + TestServer.PASSWORD;

    private static MockOAuth2Server issuer;
    private static TestServer server;
    private static Sql sa;
    /** When {@code prices} held one row, and {@code sellers} let {@code ann} see it. */
    private static Instant earlier;

    @BeforeAll
    static void start() throws Exception {
        issuer = new MockOAuth2Server();
        issuer.start(InetAddress.getLoopbackAddress(), 0);
        server = TestServer.start((settings, folder) ->
                settings.oidc(new Oidc(issuer.issuerUrl("tenant").toString(), AUDIENCE)));
        sa = Sql.asAdministrator(server);
        sa.run("CREATE USER nightly FROM EXTERNAL PROVIDER");
        server.table("prices").append("SELECT 10 AS price");
        server.table("sellers").append("SELECT 'ann' AS name");
        earlier = Instant.now();
        Thread.sleep(5);
        server.table("prices").append("SELECT 20 AS price");
        server.table("sellers").overwrite("SELECT 'bo' AS name");
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
        issuer.shutdown();
    }

    @Test
    void theMetaDataDescribesLakeport() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url() + SA)) {
            DatabaseMetaData about = connection.getMetaData();

            assertThat(about.getDatabaseProductName()).isEqualTo("Lakeport");
            assertThat(sa.rows("SELECT @@VERSION").get(0)).contains("Lakeport " + about.getDatabaseProductVersion());
            assertThat(about.getDriverName()).isEqualTo("Lakeport JDBC driver");
            assertThat(about.getURL()).isEqualTo("jdbc:lakeport://" + address() + "/lh_raw");
            assertThat(about.isReadOnly() && connection.isReadOnly()).isTrue();
            assertThat(about.supportsResultSetConcurrency(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE))
                    .isFalse();
            assertThat(about.getConnection()).isSameAs(connection);
            assertThat(connection.prepareCall("sp_tables").getConnection()).isSameAs(connection);
            assertThat(connection
                            .createStatement()
                            .executeQuery("SELECT 1")
                            .getClass()
                            .getSimpleName())
                    .isEqualTo("SQLServerResultSet");
        }
    }

    @Test
    void foreignKeysAreListedFromBothEnds() throws SQLException {
        sa.run(
                "ALTER TABLE stockline.stores ADD CONSTRAINT pk_stores PRIMARY KEY NONCLUSTERED (store_id) NOT ENFORCED",
                "ALTER TABLE stockline.sales ADD CONSTRAINT sold_in FOREIGN KEY (store_id)"
                        + " REFERENCES stockline.stores (store_id) NOT ENFORCED");
        String key = "lh_raw | stockline | stores | store_id | lh_raw | stockline | sales | store_id | 1 | 3 | 3"
                + " | sold_in | pk_stores | 7";
        try (Connection connection = DriverManager.getConnection(url() + SA)) {
            DatabaseMetaData about = connection.getMetaData();

            assertThat(ResultText.lines(about.getImportedKeys(null, "stockline", "sales")))
                    .hasSize(2)
                    .endsWith(key);
            assertThat(ResultText.lines(about.getImportedKeys(null, "stockline", "stores")))
                    .hasSize(1);
            connection.setCatalog("master");
            assertThat(ResultText.lines(about.getExportedKeys("lh_raw", null, "stores")))
                    .endsWith(key);
            assertThat(ResultText.lines(
                            about.getCrossReference("lh_raw", "stockline", "stores", "lh_raw", null, "sales")))
                    .endsWith(key);
        }
    }

    @Test
    void parametersAreDescribed() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url() + SA)) {
            ParameterMetaData parameters = connection
                    .prepareStatement(
                            "SELECT TOP (?) 1 FROM stockline.sales WHERE sale_date > ? AND store_id IN (1, ?)")
                    .getParameterMetaData();

            assertThat(parameters.getParameterTypeName(1)).isEqualTo("bigint");
            assertThat(parameters.getParameterTypeName(2)).isEqualTo("date");
            assertThat(parameters.getParameterTypeName(3)).isEqualTo("int");
        }
    }

    @Test
    void aPoolHoldsEachConnectionAtItsMoment() throws SQLException {
        HikariConfig pool = new HikariConfig();
        pool.setDataSourceClassName(LakeportDataSource.class.getName());
        pool.addDataSourceProperty("url", url());
        pool.addDataSourceProperty("asOf", earlier.toString());
        pool.setUsername("sa");
        pool.setPassword(TestServer.PASSWORD);
        pool.setMaximumPoolSize(1);
        try (HikariDataSource source = new HikariDataSource(pool)) {
            for (int use = 0; use < 2; use++) {
                try (Sql held = new Sql(source.getConnection())) {
                    assertThat(held.rows("SELECT SUM(price) FROM prices")).containsExactly("10");
                    held.fails(22440, "EXEC sys.sp_set_as_of NULL");
                }
            }
        }
        assertThat(sa.rows("SELECT SUM(price) FROM prices")).containsExactly("30");
    }

    @Test
    void asOfCoversViewsFunctionsAndProcedures() throws SQLException {
        sa.run(
                "CREATE VIEW total AS SELECT SUM(price) AS n FROM prices",
                "CREATE FUNCTION dbo.inlined() RETURNS int AS BEGIN RETURN (SELECT n FROM total) END",
                "CREATE FUNCTION dbo.stepped() RETURNS @t TABLE (n int) AS BEGIN INSERT @t SELECT n FROM total; RETURN END",
                "CREATE PROCEDURE report AS EXEC ('SELECT n, dbo.inlined(), (SELECT n FROM dbo.stepped()) FROM total')");
        try (Sql held = new Sql(DriverManager.getConnection(url() + SA + "&asOf=" + earlier))) {
            assertThat(held.rows("EXEC report")).containsExactly("10 | 10 | 10");
            assertThat(held.rows("SELECT SUM(price) FROM prices VERSION AS OF 1"))
                    .containsExactly("30");
        }
        assertThat(sa.rows("EXEC report")).containsExactly("30 | 30 | 30");
        refusal(22440, () -> DriverManager.getConnection(url() + SA + "&asOf=2999-01-01"));
        assertThatThrownBy(() -> DriverManager.getConnection(url() + SA + "&asOf=2025-02-30"))
                .hasMessageContaining("asOf must be a time");
    }

    @Test
    void asOfNeedsTheRightToHistoryAndBringsBackNoLostRows() throws SQLException {
        sa.addLogin("ann");
        sa.run(
                "GRANT SELECT, VIEW HISTORY TO ann",
                "CREATE FUNCTION dbo.sellers_now() RETURNS @t TABLE (name varchar(9)) AS"
                        + " BEGIN INSERT @t SELECT name FROM sellers; RETURN END",
                "CREATE FUNCTION dbo.may_see(@price int) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE USER_NAME() = 'dbo'"
                        + " OR USER_NAME() IN (SELECT name FROM sellers UNION SELECT name FROM dbo.sellers_now())",
                "CREATE SECURITY POLICY by_seller ADD FILTER PREDICATE dbo.may_see(price) ON dbo.prices");
        try (Sql ann = new Sql(DriverManager.getConnection(url() + "&asOf=" + earlier, "ann", TestServer.PASSWORD))) {
            assertThat(ann.rows("SELECT name FROM sellers")).containsExactly("ann");
            assertThat(ann.rows("SELECT COUNT(*) FROM prices")).containsExactly("0");
            sa.run("DENY VIEW HISTORY ON sellers TO ann");
            ann.fails(229, "SELECT name FROM sellers");
        } finally {
            sa.run("DROP SECURITY POLICY by_seller");
        }
    }

    @Test
    void aPoolResetKeepsOnlyAPermanentMoment() throws SQLException {
        SQLServerConnectionPoolDataSource source = new SQLServerConnectionPoolDataSource();
        // With no retries, this driver fails on any server's acknowledgement of a reset.
        source.setURL(server.url() + ";databaseName=lh_raw;connectRetryCount=1");
        PooledConnection pooled = source.getPooledConnection("sa", TestServer.PASSWORD);
        for (int permanent = 0; permanent <= 1; permanent++) {
            try (Sql first = new Sql(pooled.getConnection())) {
                first.run("EXEC sys.sp_set_as_of '" + earlier + "', " + permanent);
                assertThat(first.rows("SELECT SUM(price) FROM prices")).containsExactly("10");
            }
            try (Sql next = new Sql(pooled.getConnection())) {
                assertThat(next.rows("SELECT SUM(price) FROM prices")).containsExactly(permanent == 1 ? "10" : "30");
            }
        }
        pooled.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theNextBorrowerOfAHikariConnectionGetsNothingOfTheLast(boolean autoCommit) throws SQLException {
        HikariConfig pool = new HikariConfig();
        pool.setDataSourceClassName(LakeportDataSource.class.getName());
        pool.addDataSourceProperty("url", url());
        pool.addDataSourceProperty("user", "sa");
        pool.addDataSourceProperty("password", TestServer.PASSWORD);
        pool.setMaximumPoolSize(1);
        if (!autoCommit) {
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
            pool.setConnectionInitSql("EXEC sp_set_session_context 'pool', 'reports'");
        }
        Set<String> sessions = new HashSet<>();
        try (HikariDataSource source = new HikariDataSource(pool)) {
            for (int use = 0; use < 14; use++) {
                try (Sql borrower = new Sql(source.getConnection());
                        PreparedStatement prepared = borrower.connection().prepareStatement("SELECT ? + " + use)) {
                    assertThat(
                                    borrower.rows(
                                            "SELECT SESSION_CONTEXT(N'tenant'), OBJECT_ID('tempdb..#mine'), CAST(SESSION_CONTEXT(N'pool') AS sysname),"
                                                    + " transaction_isolation_level FROM sys.dm_exec_sessions WHERE session_id = @@SPID"))
                            .containsExactly(autoCommit ? "NULL | NULL | NULL | 2" : "NULL | NULL | reports | 3");
                    assertThat(borrower.connection().getAutoCommit()).isEqualTo(autoCommit);
                    borrower.run(
                            "EXEC sp_set_session_context 'tenant', 7, 1; SELECT 1 AS n INTO #mine; IF @@TRANCOUNT > 0 COMMIT");
                    borrower.connection().clearWarnings();
                    assertThat(borrower.rows("SELECT n FROM #mine")).containsExactly("1");
                    for (int run = 0; run < 3; run++) {
                        prepared.setInt(1, run);
                        assertThat(ResultText.lines(prepared.executeQuery())).endsWith(String.valueOf(run + use));
                    }
                    sessions.addAll(
                            borrower.rows("SELECT login_time FROM sys.dm_exec_sessions WHERE session_id = @@SPID"));
                }
            }
        }
        assertThat(sessions).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO REVERT", "COOKIE INTO @cookie"})
    void aResetEndsAConnectionThatMayNotRevert(String option) throws SQLException {
        sa.run("IF USER_ID('confined') IS NULL CREATE USER confined WITHOUT LOGIN");
        try (Sql pooled = new Sql(DriverManager.getConnection(url() + SA))) {
            pooled.run("EXECUTE AS USER = 'confined'");
            pooled.connection().endRequest();
            assertThat(pooled.rows("SELECT USER_NAME()")).containsExactly("dbo");

            pooled.run("DECLARE @cookie varbinary(8000); EXECUTE AS USER = 'confined' WITH " + option);
            pooled.connection().endRequest();
            pooled.fails(18059, "SELECT USER_NAME()");
            assertThat(pooled.connection().isValid(10)).isFalse();
        }
    }

    @Test
    void entraIsNeverAskedForAScopeThatWasNotGiven() {
        assertThatThrownBy(() -> DriverManager.getConnection(
                        url() + "&issuer=https://login.microsoftonline.invalid/t/v2.0&clientId=a&clientSecret=b"))
                .hasMessageContaining("needs a scope");
    }

    @Test
    void signsInWithATokenOrAsAServicePrincipal() throws SQLException {
        String token =
                issuer.issueToken("tenant", "nightly", AUDIENCE, Map.of()).serialize();
        String service = "&issuer=" + issuer.issuerUrl("tenant") + "&clientId=nightly&clientSecret=s%26cret&scope=";

        for (String credentials : new String[] {"&accessToken=" + token, service + AUDIENCE}) {
            try (Sql job = new Sql(DriverManager.getConnection(url() + credentials))) {
                assertThat(job.rows("SELECT USER_NAME()")).containsExactly("nightly");
            }
        }
        refusal(18456, () -> DriverManager.getConnection(url() + service + "another"));
        assertThatThrownBy(() -> DriverManager.getConnection(url() + "&clientId=nightly&clientSecret=x"))
                .hasMessage("A service principal needs issuer too.");
    }

    @Test
    void theSecretGoesOnlyToTheIssuerThatTheClientNames() throws IOException {
        HttpServer web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String base = "http://127.0.0.1:" + web.getAddress().getPort();
        String discovery = "{\"issuer\": \"" + base + "/%s\", \"token_endpoint\": \"%s\"}";
        serve(web, "/other/", 200, discovery.formatted("impostor", base + "/token"));
        serve(web, "/plain/", 200, discovery.formatted("plain", "ftp://127.0.0.1/token"));
        serve(web, "/strict/", 200, discovery.formatted("strict", base + "/token"));
        serve(web, "/token", 401, "{\"error_codes\": [1], \"error\": \"invalid_client\"}");
        web.start();
        try {
            Map.of(
                            base + "/other",
                            "No issuer that calls itself",
                            base + "/plain",
                            "token_endpoint is not an https address",
                            base + "/strict",
                            "The issuer gave no token: invalid_client.",
                            "ftp://127.0.0.1",
                            "issuer must be an https address")
                    .forEach((address, message) -> assertThatThrownBy(() -> DriverManager.getConnection(
                                    url() + "&clientId=a&clientSecret=hush&issuer=" + address))
                            .hasMessageContaining(message)
                            .hasMessageNotContaining("hush"));
        } finally {
            web.stop(0);
        }
    }

    @Test
    void theNextHostServesWhenOneRefusesOrHangs() throws Exception {
        try (Socket unheard = new Socket();
                ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            unheard.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String refusing = "127.0.0.1:" + unheard.getLocalPort();
            String hanging = "127.0.0.1:" + silent.getLocalPort();

            try (Sql found =
                    new Sql(DriverManager.getConnection(url(refusing, hanging, address()) + SA + "&loginTimeout=3"))) {
                assertThat(found.rows("SELECT DB_NAME()")).containsExactly("lh_raw");
            }
            assertThatThrownBy(() -> DriverManager.getConnection(url(refusing, refusing) + SA))
                    .hasMessageStartingWith("No host gave a connection. " + refusing);
            refusal(18456, () -> DriverManager.getConnection(url(address(), hanging), "nobody", "wrong"));
        }
    }

    private static void serve(HttpServer web, String path, int status, String json) {
        web.createContext(path, exchange -> {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(json.getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
    }

    private static String address() {
        return "127.0.0.1:" + server.port();
    }

    private static String url(String... hosts) {
        return "jdbc:lakeport://" + (hosts.length == 0 ? address() : String.join(",", hosts))
                + "/lh_raw?trustServerCertificate=true";
    }
}
