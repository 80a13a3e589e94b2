package io.lakeport.session.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.lakeport.config.CheckSettings;
import io.lakeport.config.Link;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Changing a check, reading its rows, and finding the commit that broke it. */
@Tag("long")
class CheckFindingsTest {
    private static volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start((settings, folder) -> settings.checks(CheckSettings.DEFAULT.withClock(() -> now))
                .link("old", Link.to("jdbc:sqlite:" + folder.resolve("old.db"))));
        sa = Sql.asAdministrator(server);
        sa.addLogin("ann");
        sa.addLogin("boss");
        sa.run("GRANT CREATE PROCEDURE TO ann; ALTER ROLE db_owner ADD MEMBER boss");
    }

    @AfterAll
    static void stop() throws SQLException {
        sa.close();
        server.close();
    }

    @AfterEach
    void dropTheCheck() throws SQLException {
        sa.run("IF EXISTS (SELECT 1 FROM sys.checks) EXEC sp_drop_check 'c'");
    }

    @Test
    void aPausedCheckKeepsItsRunsAndMissesNone() throws Exception {
        sa.run("EXEC sp_add_check 'c', 'SELECT 1 AS n', '@hourly'");
        pass(1);
        sa.run("EXEC sp_alter_check 'c', @enabled = 0");
        pass(5);
        assertThat(sa.rows("SELECT is_enabled, next_run_at FROM sys.checks")).containsExactly("0 | NULL");
        sa.run("EXEC sp_alter_check 'c', 'SELECT 1 AS n WHERE 1 = 0', @enabled = 1");
        pass(0);
        pass(1);
        assertThat(sa.rows("SELECT status, missed_runs FROM sys.check_runs ORDER BY run_number"))
                .containsExactly("failed | 0", "passed | 0");
        sa.fails(208, "EXEC sp_alter_check 'c', 'SELECT * FROM absent'");
        sa.fails(14266, "EXEC sp_alter_check 'c', @notify = 'nobody'");
        try (Sql boss = Sql.as("boss", server)) {
            boss.fails(14268, "EXEC sp_alter_check 'c', 'SELECT 2'");
            boss.fails(14268, "EXEC sp_add_check 'd', 'SELECT 2', '@yearly', @owner = 'LOGIN::sa'");
            boss.fails(14275, "SELECT * FROM sys.check_rows('c')");
            boss.run("EXEC sp_alter_check 'c', @enabled = 0");
            boss.fails(14268, "EXEC sp_alter_check 'c', @enabled = 1");
        }
    }

    @Test
    void rowsKeepTheirTypesUpToTheLimits() throws SQLException {
        String query =
                "SELECT 1.50 AS d, 1e-7 AS f, N'a\nb ' AS s, 0x00FF AS b, CAST('2024-02-29 01:02:03.003' AS datetime) AS t, NULL AS n,"
                        + " CAST('2024-01-01 01:00 +01:00' AS datetimeoffset(2)) AS o, CAST(CAST('01:02' AS time(0)) AS sql_variant) AS v";
        sa.run("EXEC sp_add_check 'c', '" + query.replace("'", "''") + "', '@yearly'; EXEC sp_run_check 'c'");
        assertThat(sa.rows("SELECT * FROM sys.check_rows('c')")).isEqualTo(sa.rows(query));
        sa.run(
                "EXEC sp_alter_check 'c', 'SELECT value FROM GENERATE_SERIES(1, 100001) ORDER BY 1'; EXEC sp_run_check 'c'");
        assertThat(sa.rows("SELECT COUNT(*), MAX(value) FROM sys.check_rows('c')"))
                .containsExactly("100000 | 100000");
        assertThat(sa.rows("SELECT row_count, kept_rows FROM sys.check_runs WHERE run_number = 2"))
                .containsExactly("100001 | 100000");
        assertThat(sa.rows("SELECT d FROM sys.check_rows('c', 1)")).containsExactly("1.50");
        sa.fails(14274, "SELECT * FROM sys.check_rows('c', 3)");
        now = now.plus(Duration.ofDays(31));
        pass(0);
        sa.fails(14276, "SELECT * FROM sys.check_rows('c', 1)");
    }

    @Test
    void rowsAndCommitsTakeTheirRights() throws SQLException {
        server.table("mine").append("SELECT 1 AS n");
        server.table("mine").append("SELECT -1 AS n");
        sa.run("GRANT SELECT ON mine TO ann");
        try (Sql ann = Sql.as("ann", server)) {
            ann.run("EXEC sp_add_check 'c', 'SELECT n FROM mine WHERE n < 0', '@yearly'; EXEC sp_run_check 'c'");
            assertThat(ann.rows("SELECT * FROM sys.check_rows('c')")).containsExactly("-1");
            ann.fails(229, "EXEC sp_bisect_check 'c'");
            sa.run("GRANT VIEW HISTORY ON mine TO ann");
            ann.run("EXEC sp_run_check 'c'");
            assertThat(ann.rows("EXEC sp_bisect_check 'c'").get(0)).startsWith("lh_raw.dbo.mine | 1 |");
            sa.run("REVOKE SELECT ON mine FROM ann");
            ann.fails(14275, "SELECT * FROM sys.check_rows('c')");
        }
    }

    @Test
    void aThousandCommitsTakeTwelveQueries() throws Exception {
        server.table("busy").append("SELECT 1 AS n");
        sa.run("EXEC sp_add_check 'c', 'SELECT n FROM busy WHERE n < 0', '@yearly'; EXEC sp_run_check 'c'");
        for (int version = 1; version <= 1000; version++) {
            if (version == 613) {
                server.table("busy").append("SELECT -1 AS n");
            } else {
                Files.writeString(
                        server.table("busy")
                                .folder()
                                .resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version)),
                        "{\"commitInfo\":{\"timestamp\":1,\"operation\":\"OPTIMIZE\"}}\n");
            }
        }
        assertThat(bisect()).matches("lh_raw.dbo.busy \\| 613 \\| .* \\| WRITE \\| 1[012] \\| NULL");
    }

    @Test
    void severalTablesAndALinkLeaveTheAnswerOpen() throws SQLException {
        try (Connection old = DriverManager.getConnection(
                server.configuration().links().get("old").url())) {
            old.createStatement().execute("CREATE TABLE t (n INTEGER)");
        }
        server.table("a").append("SELECT 1 AS n");
        server.table("b").append("SELECT 1 AS n");
        sa.run(
                "EXEC sp_add_check 'c', 'SELECT n FROM a EXCEPT SELECT n FROM b EXCEPT SELECT n FROM old.dbo.t', '@yearly'; EXEC sp_run_check 'c'");
        server.table("b").append("SELECT 2 AS n");
        server.table("a").append("SELECT 3 AS n");
        assertThat(bisect()).startsWith("lh_raw.dbo.a | 1 |").contains("Several tables", "linked database old");
    }

    @Test
    void noCommitIsNamedOnceVacuumHasRemovedThePassingVersion() throws Exception {
        server.table("cleaned").append("SELECT 1 AS n");
        sa.run("EXEC sp_add_check 'c', 'SELECT n FROM cleaned WHERE n < 0', '@yearly'; EXEC sp_run_check 'c'");
        server.table("cleaned").overwrite("SELECT -1 AS n");
        try (Stream<Path> files = Files.list(server.table("cleaned").folder())) {
            List<Path> old =
                    files.filter(file -> file.toString().endsWith(".parquet")).toList();
            server.table("cleaned").overwrite("SELECT -2 AS n");
            for (Path file : old) {
                Files.delete(file);
            }
        }
        assertThat(bisect()).startsWith("NULL | NULL").contains("VACUUM");
    }

    @Test
    void aRowFilterReadsThePresentWhileVersionsAreSearched() throws SQLException {
        server.table("deals").append("SELECT 'north' AS area, 1 AS n");
        server.table("areas").append("SELECT 'south' AS area");
        server.table("deals").append("SELECT 'south' AS area, -1 AS n");
        server.table("areas").overwrite("SELECT 'north' AS area");
        server.table("deals").append("SELECT 'north' AS area, -1 AS n");
        sa.run(
                "CREATE FUNCTION own(@area varchar(max)) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok FROM dbo.areas WHERE area = @area",
                "CREATE SECURITY POLICY reps ADD FILTER PREDICATE dbo.own(area) ON dbo.deals; GRANT SELECT, VIEW HISTORY ON deals TO ann");
        try (Sql ann = Sql.as("ann", server)) {
            ann.run("EXEC sp_add_check 'c', 'SELECT n FROM deals WHERE n < 0', '@yearly'; EXEC sp_run_check 'c'");
            assertThat(ann.rows("EXEC sp_bisect_check 'c'").get(0))
                    .startsWith("lh_raw.dbo.deals | 2 |")
                    .contains("A security predicate");
            assertThat(ann.rows("SELECT area FROM deals FOR SYSTEM_TIME ALL")).containsExactly("north", "north");
        }
    }

    @Test
    void commitsThatWereNotSearchedAreNotCleared() throws SQLException {
        server.table("shops").append("SELECT 1 AS n");
        server.table("shops").append("SELECT -1 AS n");
        sa.run(
                "CREATE FUNCTION listed(@n int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok FROM dbo.shops WHERE n = @n",
                "CREATE SECURITY POLICY listing ADD FILTER PREDICATE dbo.listed(n) ON dbo.shops",
                "EXEC sp_add_check 'c', 'SELECT n FROM shops WHERE n < 0', '@yearly'");
        assertThat(bisect())
                .startsWith("NULL | NULL")
                .contains("lh_raw.dbo.shops", "no table whose earlier versions can be searched")
                .doesNotContain("The cause is not");
    }

    @Test
    void noCommitIsNamedForWhatTheSearchCannotTakeBack() throws SQLException {
        server.table("kept").append("SELECT 1 AS n");
        server.table("kept").append("SELECT -1 AS n");
        sa.run("EXEC sp_add_check 'c', 'SELECT n FROM kept FOR SYSTEM_TIME ALL WHERE n < 0', '@yearly'");
        assertThat(bisect()).startsWith("NULL | NULL").contains("did not choose");
        sa.run("EXEC sp_alter_check 'c', 'SELECT store_id FROM stockline.stores'");
        assertThat(sa.rows("EXEC sp_bisect_check 'c'").get(0))
                .startsWith("NULL | NULL")
                .contains("run it again");
        assertThat(bisect()).startsWith("lh_raw.stockline.stores | 0 |").endsWith("NULL");
    }

    @Test
    void aViewOfAComparedProcedureShowsNoRowFromAfterAWithdrawal() throws Exception {
        server.table("entitled").append("SELECT 'vera' AS who");
        server.table("pay").append("SELECT 1 AS n");
        sa.addLogin("vera");
        sa.run(
                "CREATE VIEW my_pay AS SELECT n FROM pay WHERE USER_NAME() IN (SELECT who FROM entitled)",
                "GRANT SELECT ON my_pay TO vera; GRANT SELECT ON entitled TO vera",
                """
                CREATE PROCEDURE reads_late AS
                DECLARE @before int = (SELECT COUNT(*) FROM entitled)
                EXEC sp_getapplock 'started', 'Exclusive', 'Session'
                EXEC sp_getapplock 'gate', 'Exclusive', 'Session'
                SELECT COUNT(*) AS n FROM my_pay""",
                "GRANT EXECUTE ON reads_late TO vera");
        try (Sql vera = Sql.as("vera", server)) {
            List<String> found = heldAtTheGate(
                    () -> vera.rows("SELECT n_left FROM sys.compare('EXEC reads_late', 'SELECT -1', '')"), () -> {
                        server.table("entitled").overwrite("SELECT 'nobody' AS who");
                        server.table("pay").append("SELECT 2 AS n");
                    });
            assertThat(found).containsExactly("1");
        }
    }

    /** The query's procedure takes the lock 'started', and then waits for 'gate', which opens after the commits. */
    private static List<String> heldAtTheGate(Callable<List<String>> query, Runnable commits) throws Exception {
        sa.run("EXEC sp_getapplock 'gate', 'Exclusive', 'Session'");
        FutureTask<List<String>> run = new FutureTask<>(query);
        new Thread(run).start();
        String tryLock = """
                DECLARE @status int
                EXEC @status = sp_getapplock 'started', 'Exclusive', 'Session', 0
                IF @status >= 0 EXEC sp_releaseapplock 'started', 'Session'
                SELECT @status""";
        while (!run.isDone() && !sa.rows(tryLock).contains("-1")) {
            Thread.sleep(10);
        }
        commits.run();
        sa.run("EXEC sp_releaseapplock 'gate', 'Session'");
        return run.get();
    }

    @Test
    void aWithdrawalReachesTheNextStatementOfAComparedProcedure() throws Exception {
        server.table("allowed").append("SELECT 1 AS n");
        server.table("early").append("SELECT 1 AS n");
        server.table("late").append("SELECT 2 AS n");
        sa.run(
                "CREATE FUNCTION may(@n int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok FROM dbo.allowed WHERE n = @n",
                "CREATE SECURITY POLICY guard ADD FILTER PREDICATE dbo.may(n) ON dbo.early, ADD FILTER PREDICATE dbo.may(n) ON dbo.late",
                "CREATE PROCEDURE waits AS SELECT 1 AS n, 1 AS kept",
                "EXEC sp_add_check 'c', 'SELECT n_left, kept_left FROM sys.compare(''EXEC waits'', ''SELECT -1, -1'', '''')', '@yearly'",
                """
                ALTER PROCEDURE waits AS
                DECLARE @before int = (SELECT COUNT(*) FROM early, allowed)
                EXEC sp_getapplock 'started', 'Exclusive', 'Session'
                EXEC sp_getapplock 'gate', 'Exclusive', 'Session'
                SELECT (SELECT COUNT(*) FROM late) AS n, (SELECT MAX(n) FROM allowed) AS kept""");
        try (Sql other = Sql.asAdministrator(server)) {
            List<String> run = heldAtTheGate(() -> other.rows("EXEC sp_run_check 'c'"), () -> {
                server.table("allowed").overwrite("SELECT 3 AS n");
                server.table("late").append("SELECT 1 AS n");
            });
            assertThat(run.get(0)).contains("| failed |");
        }
        assertThat(sa.rows("SELECT * FROM sys.check_rows('c')")).containsExactly("0 | 1");
    }

    private static String bisect() throws SQLException {
        sa.run("EXEC sp_run_check 'c'");
        return sa.rows("EXEC sp_bisect_check 'c'").get(0);
    }

    private static void pass(int hours) {
        now = now.plus(Duration.ofHours(hours));
        assertThatCode(server.checks()::catchUp).doesNotThrowAnyException();
    }
}
