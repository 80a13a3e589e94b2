package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class DeployCommandTest {
    private final TestServer server = TestServer.start();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void pruningBringsTheServerBackToItsScript() throws Exception {
        try (Sql sa = Sql.asAdministrator(server)) {
            sa.addLogin("ann");
            sa.run(
                    "CREATE VIEW v AS SELECT 1 AS n",
                    "GRANT SELECT ON v TO ann; GRANT CREATE PROCEDURE TO ann",
                    "EXEC sp_add_check 'c', 'SELECT n FROM v', '@yearly', @owner = 'LOGIN::ann'; EXEC sp_run_check 'c'");
            String script = script();
            assertThat(deploy(script, "--prune").lines(0)).isEmpty();
            sa.run(
                    "ALTER VIEW v AS SELECT 2 AS n",
                    "CREATE SCHEMA s",
                    "CREATE ROLE r; CREATE USER bob WITHOUT LOGIN; ALTER ROLE r ADD MEMBER bob; ALTER AUTHORIZATION ON SCHEMA::s TO bob",
                    "CREATE TYPE s.code FROM int",
                    "CREATE FUNCTION s.f(@n int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS ok",
                    "CREATE VIEW s.a WITH SCHEMABINDING AS SELECT ok FROM s.f(1)",
                    "CREATE SYNONYM s.y FOR v",
                    "CREATE SECURITY POLICY s.p ADD FILTER PREDICATE s.f(store_id) ON stockline.stores",
                    "ALTER TABLE stockline.stores ALTER COLUMN region ADD MASKED WITH (FUNCTION = 'default()')",
                    "ALTER TABLE stockline.stores ADD CONSTRAINT pk PRIMARY KEY NONCLUSTERED (store_id) NOT ENFORCED",
                    "EXEC sp_declare_types 'stockline.stores', 'store_name varchar(50)'; EXEC sp_addextendedproperty 'note', 'x', 'SCHEMA', 's'",
                    "GRANT SELECT ON stockline.stores TO r WITH GRANT OPTION; DENY SELECT ON stockline.sales (amount) TO ann",
                    "EXEC sp_add_check 'd', 'SELECT 1', '@yearly'; EXEC sp_alter_check 'c', @enabled = 0");
            String drifted = script();

            assertThat(deploy(script, "--dry-run").lines(0))
                    .containsExactly("change check c", "change module [dbo].[v]");
            assertThat(deploy(script, "--dry-run", "--prune", "--force").lines(0))
                    .contains("drop   check d", "drop   user [bob]", "drop   module [s].[f]");
            Run unforced = deploy(script, "--prune");
            assertThat(unforced.status()).isEqualTo(2);
            assertThat(unforced.err()).contains("the mask on", "the security predicate", "DENY SELECT", "--force");
            assertThat(script()).isEqualTo(drifted);

            deploy(script, "--prune", "--force").lines(0);
            assertThat(script()).isEqualTo(script);
            assertThat(sa.rows("SELECT check_name FROM sys.check_runs")).containsExactly("c");

            sa.run("EXEC sp_drop_check 'c'");
            assertThat(deploy(drifted).err()).doesNotContain("lakeport:");
            assertThat(sa.rows("SELECT name, owner_name, is_enabled FROM sys.checks ORDER BY 1"))
                    .containsExactly("c | ann | 0", "d | sa | 1");

            sa.addLogin("boss");
            sa.run("ALTER ROLE db_owner ADD MEMBER boss");
            assertThat(deployAs("boss", drifted, "--prune").lines(0)).isEmpty();
        }
    }

    @Test
    void aScriptCannotCommitAPartOfItself() throws Exception {
        String before = script();
        for (String script : List.of(
                "CREATE ROLE a; COMMIT",
                "CREATE ROLE a; ROLLBACK; CREATE ROLE b",
                "CREATE ROLE a; ROLLBACK; BEGIN TRAN; CREATE ROLE b",
                "CREATE ROLE a\nGO\nSELECT * FROM absent",
                "CREATE ROLE a; USE master")) {
            deploy(script).lines(2);
            deploy(script, "--prune", "--force").lines(2);
        }
        assertThat(script()).isEqualTo(before);
    }

    @Test
    void pruningKeepsWhatTheScriptStates() throws Exception {
        server.table("Twin").append("SELECT 1 AS n");
        server.table("twin").append("SELECT 2 AS n");
        try (Sql sa = Sql.asAdministrator(server)) {
            sa.run(
                    "CREATE VIEW Totals AS SELECT 1 AS n",
                    "CREATE USER Bob WITHOUT LOGIN; CREATE ROLE Readers; GRANT SELECT ON Twin TO Bob",
                    "EXEC sp_add_check 'Daily', 'SELECT 1', '@yearly'; EXEC sp_run_check 'Daily'");
            String script = script();
            String respelled = script.replace("Totals", "totals")
                    .replace("Bob", "BOB")
                    .replace("Readers", "readers")
                    .replace("Daily", "daily");
            assertThat(deploy(respelled, "--prune").lines(0)).isEmpty();
            for (String option : List.of("ROWCOUNT 1", "TEXTSIZE 8", "FMTONLY ON")) {
                assertThat(deploy(script + "SET " + option, "--prune").lines(0)).isEmpty();
            }
            assertThat(sa.rows("SELECT check_name FROM sys.check_runs")).containsExactly("Daily");
            assertThat(deploy(script.replace("[Twin]", "[twin]"), "--prune").lines(0))
                    .containsExactly(
                            "drop   permission GRANT SELECT ON [dbo].[Twin] TO [Bob]",
                            "add    permission GRANT SELECT ON [dbo].[twin] TO [Bob]");
        }
    }

    @Test
    void changingWhatAPredicateUsesNeedsForce() throws Exception {
        try (Sql sa = Sql.asAdministrator(server)) {
            sa.run(
                    "CREATE VIEW allowed AS SELECT 1 AS n",
                    "CREATE SYNONYM listed FOR allowed",
                    "CREATE FUNCTION f(@n int) RETURNS TABLE AS\nRETURN SELECT 1 AS ok FROM dbo.listed WHERE n = @n",
                    "CREATE SECURITY POLICY p ADD FILTER PREDICATE dbo.f(store_id) ON stockline.stores WITH (SCHEMABINDING = OFF)");
        }
        String script = script();
        deploy(script.replace("\n", "\r\n"), "--dry-run").lines(0);
        for (String changed : List.of(script.replace("n = @n", "1 = 1"), script.replace("1 AS n", "2 AS n"))) {
            assertThat(deploy(changed).err()).contains("the security predicate", "--force");
            deploy(changed, "--force", "--dry-run").lines(0);
        }
    }

    private String script() {
        return Run.on(server, "script").out();
    }

    private Run deploy(String script, String... flags) throws IOException {
        return deployAs("sa", script, flags);
    }

    private Run deployAs(String user, String script, String... flags) throws IOException {
        Path file = Files.writeString(folder.resolve("script.sql"), script);
        return Run.on(
                server,
                "deploy",
                Stream.concat(Stream.of("--user", user, "--file", file.toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }
}
