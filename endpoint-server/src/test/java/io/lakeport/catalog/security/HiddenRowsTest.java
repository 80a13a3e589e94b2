package io.lakeport.catalog.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that a view or a security predicate hides show in no error, at no earlier moment and in no open transaction. */
class HiddenRowsTest {
    private static final String STAFF =
            "SELECT * FROM (VALUES ('amy', 'sales', 100, '7'), ('boss', 'board', 950000, 'hush')) t(name, dept, salary, code)";
    private static final String TRAP = "CAST(IIF(salary > 900000, CONCAT(name, ':', salary), '0') AS int)";

    /** Each hides the rows whose department is not among those that # gives. */
    private static final List<String> HIDING = List.of(
            "SELECT s.* FROM staff s JOIN (#) a ON a.dept = s.dept",
            "SELECT * FROM staff WHERE dept IN (#)",
            "SELECT * FROM staff s WHERE EXISTS (SELECT 1 FROM (#) a WHERE a.dept = s.dept)",
            "SELECT name, dept, MAX(salary) AS salary, code FROM staff WHERE dept IN (#) GROUP BY name, dept, code",
            "SELECT s.* FROM (#) a CROSS APPLY (SELECT * FROM staff WHERE dept = a.dept) s");

    private static TestServer server;
    private static Sql sa;
    private static Sql ann;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start();
        server.table("staff").append(STAFF);
        server.table("allowed").append("SELECT 'ann' AS member, 'sales' AS dept UNION ALL SELECT 'zed', 'board'");
        server.table("guarded").append("SELECT 'ann' AS member, 'sales' AS dept UNION ALL SELECT 'zed', 'board'");
        sa = Sql.asAdministrator(server);
        sa.addLogin("ann");
        sa.run(
                "CREATE SCHEMA v",
                "GRANT SELECT, EXECUTE ON SCHEMA::v TO ann",
                "CREATE FUNCTION me() RETURNS sysname AS BEGIN DECLARE @n sysname; WHILE @n IS NULL SET @n = USER_NAME(); RETURN @n END",
                "CREATE FUNCTION own(@m sysname) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @m = USER_NAME()",
                "CREATE VIEW mine AS SELECT dept FROM allowed WHERE member = SUSER_SNAME()",
                "CREATE SECURITY POLICY own_rows ADD FILTER PREDICATE dbo.own(member) ON guarded");
        ann = Sql.as("ann", server);
    }

    @AfterAll
    static void stop() throws SQLException {
        ann.close();
        sa.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT dept FROM dbo.allowed WHERE member = USER_NAME()",
                "SELECT dept FROM dbo.allowed WHERE member = CURRENT_USER OR IS_ROLEMEMBER('db_owner') = 1",
                "SELECT dept FROM dbo.allowed WHERE member = dbo.me()",
                "SELECT dept FROM dbo.mine",
                "SELECT dept FROM dbo.guarded"
            })
    void noConditionMeetsARowThatIsHiddenFromThisCaller(String departments) throws SQLException {
        for (String shape : HIDING) {
            String query = shape.replace("#", departments);
            sa.run(
                    "CREATE OR ALTER VIEW v.staff AS " + query.replace(" staff", " dbo.staff"),
                    "CREATE OR ALTER FUNCTION v.f(@n int) RETURNS TABLE AS RETURN SELECT * FROM ("
                            + query.replace(" staff", " dbo.staff") + ") q WHERE salary > @n");
            for (String source : List.of("v.staff", "v.f(1)", "(VALUES (1), (2)) k(n) CROSS APPLY v.f(k.n)")) {
                for (String trap : List.of(TRAP + " = 0", "1 / IIF(salary > 900000, 0, 1) = 1", "code = 7")) {
                    assertThat(ann.rows("SELECT DISTINCT name FROM " + source + " WHERE " + trap))
                            .as(query + " / " + source + " / " + trap)
                            .containsExactly("amy");
                }
            }
        }
    }

    @Test
    void anOrdinaryViewNeverQuotesAHiddenValue() throws SQLException {
        for (String shape : HIDING) {
            sa.run("CREATE OR ALTER VIEW v.fixed AS "
                    + shape.replace("#", "SELECT dept FROM dbo.allowed WHERE member = 'ann'")
                            .replace(" staff", " dbo.staff"));
            for (String query : List.of(
                    "SELECT name FROM v.fixed WHERE " + TRAP + " = 0",
                    "SELECT name FROM v.fixed WHERE code = 7",
                    "SELECT name FROM v.fixed WHERE CAST(CONCAT(salary, salary) AS int) > 0",
                    "SELECT name INTO #t FROM v.fixed WHERE " + TRAP + " = 0; SELECT * FROM #t; DROP TABLE #t",
                    "IF EXISTS (SELECT 1 FROM v.fixed WHERE " + TRAP + " = 1) SELECT 'any' ELSE SELECT 'amy'",
                    "DECLARE c CURSOR LOCAL FOR SELECT name FROM v.fixed WHERE " + TRAP + " = 0; OPEN c; FETCH c")) {
                String seen = ResultText.results(
                                ann.connection(),
                                "BEGIN TRY " + query + " END TRY BEGIN CATCH SELECT ERROR_MESSAGE() END CATCH")
                        .toString();
                assertThat(seen)
                        .as(shape + " / " + query)
                        .containsAnyOf("amy", "withheld")
                        .doesNotContain("boss", "950000", "hush");
            }
        }
    }

    @Test
    void aModulesOwnErrorQuotesNoValueButAViewThatHidesNoRowDoes() throws SQLException {
        sa.run(
                "CREATE VIEW v.sums AS SELECT SUM(CAST(code AS int)) AS n FROM dbo.staff",
                "CREATE PROCEDURE v.p AS SELECT SUM(CAST(code AS int)) FROM dbo.staff",
                "CREATE FUNCTION v.t() RETURNS @t TABLE (c varchar(2)) AS BEGIN INSERT @t SELECT code FROM dbo.staff; RETURN END",
                "CREATE VIEW v.codes AS SELECT code FROM dbo.staff");

        assertThat(ann.fails(245, "SELECT * FROM v.sums").getMessage()).doesNotContain("hush");
        assertThat(ann.fails(245, "EXEC v.p").getMessage()).doesNotContain("hush");
        assertThat(ann.fails(2628, "SELECT * FROM v.t()").getMessage()).doesNotContain("'hu");
        assertThat(ann.fails(245, "SELECT CAST(code AS int) FROM v.codes").getMessage())
                .contains("hush");
        assertThat(sa.fails(245, "SELECT * FROM v.sums").getMessage()).contains("hush");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SNAPSHOT", "REPEATABLE READ", "SERIALIZABLE"})
    void anOpenTransactionSeesNoRowThatWasCommittedAfterAWithdrawal(String level) throws SQLException {
        String schema = level.replace(' ', '_');
        server.table(schema + ".rights").append("SELECT 'ann' AS member");
        for (String table : List.of("first", "later", "viewed")) {
            server.table(schema + "." + table).append("SELECT 1 AS n");
        }
        for (String batch : List.of(
                "EXEC sp_refresh_metadata",
                "CREATE FUNCTION #.ok(@n int) RETURNS TABLE AS RETURN SELECT 1 AS ok FROM #.rights WHERE member = USER_NAME()",
                "CREATE SECURITY POLICY #.p ADD FILTER PREDICATE #.ok(n) ON #.first, ADD FILTER PREDICATE #.ok(n) ON #.later",
                "CREATE VIEW #.v AS SELECT n FROM #.viewed JOIN #.rights ON member = USER_NAME()",
                "CREATE PROCEDURE #.gated @reads bit AS IF EXISTS (SELECT 1 FROM #.rights WHERE member = USER_NAME()) IF @reads = 1 SELECT n FROM #.viewed",
                "GRANT SELECT, EXECUTE ON SCHEMA::# TO ann; DENY SELECT ON #.viewed TO ann")) {
            sa.run(batch.replace("#", schema));
        }
        try (Sql open = Sql.as("ann", server)) {
            open.run("SET TRANSACTION ISOLATION LEVEL " + level + "; BEGIN TRAN; SELECT * FROM " + schema + ".rights");
            assertThat(open.rows("SELECT n FROM " + schema + ".first")).containsExactly("1");
            open.run("EXEC " + schema + ".gated 0");

            server.table(schema + ".rights").overwrite("SELECT 'bob' AS member");
            server.table(schema + ".later").append("SELECT 2 AS n");
            server.table(schema + ".viewed").append("SELECT 2 AS n");
            for (String name : List.of("first", "later", "v")) {
                assertThat(open.rows("SELECT n FROM " + schema + "." + name))
                        .as(name)
                        .isEmpty();
            }
            assertThat(open.rows("EXEC " + schema + ".gated 1")).containsExactly("1");
            assertThat(open.rows("SELECT member FROM " + schema + ".rights")).containsExactly("ann");
        }
    }

    @Test
    void aComparisonAndACheckSayWhatLimitedThem() throws SQLException {
        server.table("masked").append(STAFF);
        sa.run(
                "GRANT SELECT ON guarded TO ann; GRANT SELECT ON masked TO ann; GRANT CREATE PROCEDURE TO ann",
                "ALTER TABLE masked ALTER COLUMN salary ADD MASKED WITH (FUNCTION = 'default()')");

        assertThat(comparisonWarning("SELECT dept FROM guarded")).contains("security predicate", "lh_raw.dbo.guarded");
        assertThat(comparisonWarning("SELECT name, salary FROM masked")).contains("mask", "lh_raw.dbo.masked");
        assertThat(comparisonWarning("SELECT name FROM masked")).isEmpty();

        ann.run(
                "EXEC sp_add_check 'limited', 'SELECT 1 FROM masked WHERE salary > 900000', '@yearly'; EXEC sp_run_check 'limited'",
                "EXEC sp_add_check 'whole', 'SELECT 1 FROM masked WHERE name IS NULL', '@yearly'; EXEC sp_run_check 'whole'");
        assertThat(
                        ann.rows(
                                "SELECT check_name, status, is_limited, IIF(warning LIKE '%mask%lh_raw.dbo.masked%', 1, 0) FROM sys.check_runs"))
                .containsExactlyInAnyOrder("limited | passed | 1 | 1", "whole | passed | 0 | 0");
    }

    private static String comparisonWarning(String side) throws SQLException {
        try (Statement statement = ann.connection().createStatement()) {
            assertThat(statement
                            .executeQuery("SELECT * FROM sys.compare('" + side + "', '" + side + "', '1')")
                            .next())
                    .isFalse();
            return statement.getWarnings() == null
                    ? ""
                    : statement.getWarnings().getMessage();
        }
    }
}
