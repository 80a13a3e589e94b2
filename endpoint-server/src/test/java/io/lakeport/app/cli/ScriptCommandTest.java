package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class ScriptCommandTest {
    /** Rights as the catalog lists them, and as the users meet them. */
    private static final String RIGHTS = """
            SELECT class_desc, CASE class WHEN 1 THEN OBJECT_NAME(major_id) WHEN 3 THEN SCHEMA_NAME(major_id) WHEN 4 THEN USER_NAME(major_id) END,
              minor_id, USER_NAME(grantee_principal_id), USER_NAME(grantor_principal_id), permission_name, state_desc
            FROM sys.database_permissions ORDER BY 1, 2, 3, 4, 5, 6
            SELECT USER_NAME(role_principal_id), USER_NAME(member_principal_id) FROM sys.database_role_members ORDER BY 1, 2
            SELECT name, type, default_schema_name, USER_NAME(owning_principal_id) FROM sys.database_principals ORDER BY 1
            SELECT SCHEMA_NAME(schema_id), name, type, USER_NAME(principal_id) FROM sys.objects ORDER BY 1, 2
            SELECT name, USER_NAME(principal_id) FROM sys.schemas ORDER BY 1
            EXEC reports.odd
            SELECT class, name, value, SQL_VARIANT_PROPERTY(value, 'BaseType') FROM sys.extended_properties ORDER BY 1, 2
            SELECT TYPE_NAME(user_type_id), max_length FROM sys.columns WHERE object_id = OBJECT_ID('stockline.stores') ORDER BY column_id
            EXEC dbo.as_builder
            EXECUTE AS USER = 'ann'; SELECT * FROM reports.a_top ORDER BY 1; REVERT
            EXECUTE AS USER = 'builder'; BEGIN TRY EXEC ('SELECT * FROM dbo.peek') END TRY BEGIN CATCH SELECT ERROR_NUMBER() AS refused END CATCH; REVERT""";

    @TempDir
    Path folder;

    @Test
    void runsAgainOnTheSameServerAndOnAFreshOne() throws Exception {
        try (TestServer first = TestServer.start();
                TestServer fresh = TestServer.start()) {
            Path setUp = Path.of(getClass().getResource("/cli/definitions.sql").toURI());
            Run.on(first, "query", "--file", setUp.toString()).lines(0);
            List<String> rights = rights(first);
            Run script = Run.on(first, "script");
            Path file = Files.write(folder.resolve("lh_raw.sql"), script.lines(0));

            assertThat(rights).contains("1,Lxx", "2,Bxx", "229", "$(x),quoted");
            assertThat(script.out()).doesNotContain("Secret-pass", "pbkdf2", "hidden text");
            for (TestServer server : List.of(first, fresh, fresh)) {
                Run.on(server, "query", "--file", file.toString()).lines(0);

                assertThat(Run.on(server, "script").lines(0)).isEqualTo(script.lines(0));
                assertThat(rights(server)).isEqualTo(rights);
            }
            assertThat(Run.on(first, "query", "CREATE PROCEDURE dbo.sealed WITH ENCRYPTION AS PRINT 'hidden text'")
                            .status())
                    .isZero();
            assertThat(Run.on(first, "script").out())
                    .contains("[dbo].[sealed] is encrypted")
                    .doesNotContain("hidden text");
            keepsADenialOverTheGrantOfOneWhoHasGainedControl(first, file);
            assertThat(Run.on(
                                    first,
                                    "query",
                                    "DENY VIEW DEFINITION ON dbo.peek TO risen; EXECUTE AS USER = 'risen'; EXEC sp_script")
                            .err())
                    .contains("VIEW DEFINITION permission denied");
            for (String call : List.of("sp_script", "sp_set_author 'dbo.peek', 'dbo'", "sp_limit_schema 'stockline'")) {
                assertThat(Run.on(first, "query", "EXECUTE AS USER = 'builder'; EXEC " + call)
                                .err())
                        .contains("CONTROL permission denied");
            }
        }
    }

    @Test
    void aReplayThatWouldLiftAProtectionFailsWholeAndNamesIt() throws Exception {
        try (TestServer server = TestServer.start();
                Sql sa = Sql.asAdministrator(server)) {
            server.table("pay").append("SELECT 'ann' AS name, 1 AS salary");
            server.table("grown").append("SELECT 1 AS id");
            sa.run(
                    "CREATE USER ann WITHOUT LOGIN; CREATE USER bob WITHOUT LOGIN; GRANT SELECT ON pay TO ann",
                    "GRANT SELECT ON stockline.sales (amount) TO ann; ALTER AUTHORIZATION ON stockline.products TO bob",
                    "CREATE FUNCTION own(@n sysname) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @n = USER_NAME()",
                    "CREATE SECURITY POLICY p ADD FILTER PREDICATE dbo.own(store_name) ON stockline.stores",
                    "CREATE SECURITY POLICY dormant ADD FILTER PREDICATE dbo.own('x') ON grown WITH (STATE = OFF)",
                    "ALTER TABLE pay ALTER COLUMN name ADD MASKED WITH (FUNCTION = 'partial(2, \"x\", 0)')",
                    "CREATE VIEW everything AS SELECT * FROM grown",
                    "CREATE VIEW marker AS SELECT 1 AS n");
            Path file = Files.write(
                    folder.resolve("older.sql"), Run.on(server, "script").lines(0));
            sa.run("DROP VIEW marker");

            for (List<String> step : List.of(
                    List.of(
                            "ALTER SECURITY POLICY p ADD FILTER PREDICATE dbo.own(name) ON pay",
                            "predicate of dbo.p on dbo.pay",
                            "ALTER SECURITY POLICY p DROP FILTER PREDICATE ON pay"),
                    List.of(
                            "ALTER SECURITY POLICY dormant WITH (STATE = ON)",
                            "predicate of dbo.dormant",
                            "DROP SECURITY POLICY dormant"),
                    List.of(
                            "DENY SELECT ON pay TO ann",
                            "DENY SELECT ON dbo.pay TO ann",
                            "REVOKE SELECT ON pay FROM ann"),
                    List.of(
                            "DENY SELECT ON stockline.sales (amount) TO ann",
                            "stockline.sales (amount) TO ann",
                            "REVOKE SELECT ON stockline.sales FROM ann"),
                    List.of(
                            "ALTER AUTHORIZATION ON stockline.products TO dbo; DENY SELECT ON stockline.products TO bob",
                            "stockline.products TO bob",
                            "REVOKE SELECT ON stockline.products FROM bob"),
                    List.of(
                            "ALTER TABLE pay ALTER COLUMN name ADD MASKED WITH (FUNCTION = 'default()')",
                            "mask on dbo.pay (name)",
                            "ALTER TABLE pay ALTER COLUMN name DROP MASKED"))) {
                sa.run(step.get(0));
                assertRefused(server, file, step.get(1));
                sa.run(step.get(2));
            }
            server.table("grown").overwrite("SELECT 1 AS id, 2 AS salary");
            assertRefused(server, file, "* stands for in dbo.everything");

            sa.run("EXEC sp_refreshview 'everything'; DENY SELECT ON grown TO ann");
            Run.on(server, "query", "--file", file.toString()).lines(0);
            assertThat(sa.rows("SELECT n FROM marker")).containsExactly("1");
            sa.fails(229, "EXEC ('SELECT * FROM grown') AS USER = 'ann'");
        }
    }

    private static void assertRefused(TestServer server, Path script, String protection) {
        String before = Run.on(server, "script").out();
        Run replay = Run.on(server, "query", "--file", script.toString());
        assertThat(replay.status()).isEqualTo(2);
        assertThat(replay.err()).contains(protection);
        assertThat(Run.on(server, "script").out()).isEqualTo(before);
    }

    private static void keepsADenialOverTheGrantOfOneWhoHasGainedControl(TestServer server, Path file)
            throws Exception {
        Run.on(server, "query", """
                CREATE USER risen WITHOUT LOGIN; GRANT SELECT ON stockline.products TO risen WITH GRANT OPTION
                DENY SELECT ON stockline.products TO builder
                EXECUTE AS USER = 'risen'; GRANT SELECT ON stockline.products TO builder; REVERT
                ALTER ROLE db_owner ADD MEMBER risen""").lines(0);
        Files.write(file, Run.on(server, "script").lines(0));
        Run.on(server, "query", "--file", file.toString()).lines(0);

        assertThat(Run.on(server, "query", "EXECUTE AS USER = 'builder'; SELECT * FROM stockline.products")
                        .err())
                .contains("Error 229");
    }

    private static List<String> rights(TestServer server) {
        return Run.on(server, "query", "--format=csv", RIGHTS).lines(0);
    }
}
