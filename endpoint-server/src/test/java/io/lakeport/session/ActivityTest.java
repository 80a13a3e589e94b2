package io.lakeport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What sessions see of each other. Error numbers are those of Microsoft's "KILL (Transact-SQL)". */
class ActivityTest {
    private static final String RUNNING = """
            SELECT s.login_name, r.command, t.text FROM sys.dm_exec_requests r
            JOIN sys.dm_exec_sessions s ON s.session_id = r.session_id
            CROSS APPLY sys.dm_exec_sql_text(r.sql_handle) t WHERE r.session_id <> @@SPID""";

    @Test
    void anAdministratorSeesARunningRequestAndKillsIt() throws Exception {
        try (TestServer server = TestServer.start();
                Sql sa = Sql.asAdministrator(server)) {
            sa.addLogin("ann");
            sa.addLogin("bob");
            try (Sql ann = Sql.as("ann", server);
                    Sql bob = Sql.as("bob", server)) {
                String spid = ann.rows("SELECT @@SPID").get(0);
                CompletableFuture<Void> waiting =
                        CompletableFuture.runAsync(() -> assertThatThrownBy(() -> ann.run("WAITFOR DELAY '01:00'"))
                                .isInstanceOf(SQLException.class));
                Patience.until(() -> sa.rows(RUNNING).equals(List.of("ann | WAITFOR | WAITFOR DELAY '01:00'")));

                String handle = sa.rows("SELECT sql_handle FROM sys.dm_exec_requests WHERE session_id = " + spid)
                        .get(0);
                assertThat(bob.rows(RUNNING)).isEmpty();
                assertThat(bob.rows("SELECT text FROM sys.dm_exec_sql_text(" + handle + ")"))
                        .isEmpty();
                assertThat(bob.rows("EXEC sp_who")).singleElement().asString().contains("bob");
                assertThat(bob.rows("SELECT COUNT(*) FROM sys.dm_exec_connections"))
                        .containsExactly("1");
                sa.run("GRANT VIEW DATABASE STATE TO bob");
                assertThat(bob.rows(RUNNING)).hasSize(1);

                bob.fails(6102, "KILL " + spid);
                bob.fails(6106, killRequest(sa, spid));
                sa.fails(6104, "KILL " + sa.rows("SELECT @@SPID").get(0));
                sa.fails(6106, "KILL 30000");
                sa.run("KILL " + spid);
                waiting.join();
                Patience.until(() -> sa.rows("SELECT login_name, status FROM queryinsights.exec_sessions_history")
                        .equals(List.of("ann | Killed")));
                assertThat(sa.rows("SELECT status FROM queryinsights.exec_requests_history WHERE login_name = 'ann'"))
                        .containsExactly("Canceled");
            }
        }
    }

    @Test
    void statisticsComeAsMessagesBesideTheRows() throws Exception {
        try (Connection connection = TestServer.shared().connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET STATISTICS IO, TIME, XML ON");
            assertThat(
                            statement.execute(
                                    "SELECT SUM(amount) FROM stockline.sales WHERE sale_date < '20220301' OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))"))
                    .isTrue();
            assertThat(statement.getMoreResults()).isTrue();
            ResultSet plan = statement.getResultSet();
            assertThat(plan.next()).isTrue();
            assertThat(plan.getString("Microsoft SQL Server 2005 XML Showplan"))
                    .contains("LogicalOp=\"Aggregate\"", "ActualRows=\"1\"", "SegmentReads=\"2\" SegmentSkips=\"34\"");
            assertThat(statement.getMoreResults()).isFalse();
            List<String> messages = Stream.iterate(
                            statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                    .map(SQLWarning::getMessage)
                    .toList();
            assertThat(String.join("\n", messages))
                    .contains("Table 'lh_raw.stockline.sales': 2 files read", "34 skipped", "Elapsed time");
        }
    }

    @Test
    void killingARequestLeavesItsSessionAndHitsNoOther() throws Exception {
        try (TestServer server = TestServer.start();
                Sql sa = Sql.asAdministrator(server)) {
            String spid;
            try (Sql other = Sql.asAdministrator(server)) {
                spid = other.rows("SELECT @@SPID").get(0);
                CompletableFuture<Void> waiting =
                        CompletableFuture.runAsync(() -> other.fails(3617, "WAITFOR DELAY '01:00'"));
                Patience.until(() -> !sa.rows(RUNNING).isEmpty());
                String kill = killRequest(sa, spid);
                sa.run(kill);
                waiting.join();
                assertThat(other.rows("SELECT @@SPID")).containsExactly(spid);
                sa.fails(6106, kill);
            }
            Patience.until(() -> sa.rows("SELECT 1 FROM sys.dm_exec_sessions WHERE session_id = " + spid)
                    .isEmpty());
            try (Sql next = Sql.asAdministrator(server)) {
                assertThat(next.rows("SELECT @@SPID")).doesNotContain(spid);
            }
        }
    }

    private static String killRequest(Sql sa, String spid) throws SQLException {
        return "KILL '"
                + sa.rows("SELECT dist_statement_id FROM sys.dm_exec_requests WHERE session_id = " + spid)
                        .get(0) + "'";
    }
}
