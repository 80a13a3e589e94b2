package io.lakeport.remote.linked;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Links;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Procedures of linked databases as the sides of a comparison. Another Lakeport stands in for SQL Server. */
@Tag("long")
class LinkedProceduresTest {
    @Test
    void aListedFunctionOfPostgresIsCompared() throws Exception {
        String url = Postgres.shared()
                .newDatabase(
                        "CREATE TABLE calls (n int)",
                        "CREATE FUNCTION report(first int, day date, note text) RETURNS TABLE (id int, total numeric, d date, s text) LANGUAGE sql AS 'SELECT i, i * 1.5, day, note FROM generate_series(first, 3) i'",
                        "CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'INSERT INTO calls VALUES (1) RETURNING n'",
                        "CREATE FUNCTION unlisted() RETURNS int LANGUAGE sql AS 'SELECT 1'");
        String settings =
                Links.settings(url, Postgres.USER, Postgres.PASSWORD) + ", procedures: [public.report, public.writes]";
        try (TestServer server = TestServer.start((builder, folder) -> Links.add(builder, folder, "old", settings));
                Sql sa = Sql.asAdministrator(server)) {
            String comparison =
                    "SELECT status, id FROM sys.compare('EXEC old.[public].REPORT 2, ''2024-02-29'', @note = N''it''''s ?''',"
                            + " 'SELECT 2, 3.0, CAST(''2024-02-29'' AS date), ''it''''s ?''', 'id')";
            assertThat(sa.rows(comparison)).containsExactly("only left | 3");
            sa.fails(7411, "SELECT * FROM sys.compare('EXEC old.public.unlisted', 'SELECT 1', '')");
            sa.fails(7320, "SELECT * FROM sys.compare('EXEC old.public.writes', 'SELECT 1', '')");
            assertThat(sa.rows("SELECT * FROM old.public.calls")).isEmpty();

            sa.addLogin("ann");
            sa.run("USE old; CREATE USER ann; GRANT SELECT TO ann");
            try (Sql ann = Sql.as("ann", server)) {
                ann.fails(229, comparison);
                sa.run("GRANT EXECUTE TO ann");
                assertThat(ann.rows(comparison)).containsExactly("only left | 3");
            }
        }
    }

    @Test
    void whatAProcedureOfSqlServerChangesIsRolledBack() throws Exception {
        String query =
                "SELECT @n AS id, CAST('2024-02-29 01:02:03.003' AS datetime) AS t, CAST(1.5 AS money) AS m, CAST('a' AS char(3)) AS c, 1.25 AS d";
        try (TestServer old = TestServer.start();
                Sql there = Sql.asAdministrator(old)) {
            there.run(
                    "CREATE PROCEDURE report @n int AS CREATE ROLE left_behind; " + query,
                    "CREATE PROCEDURE late AS SELECT 1 AS n; THROW 50000, 'no', 1");
            String settings = Links.settings(old.url() + ";databaseName=lh_raw", "sa", TestServer.PASSWORD)
                    + ", procedures: [dbo.report, dbo.late]";
            try (TestServer server =
                            TestServer.start((builder, folder) -> Links.add(builder, folder, "old", settings));
                    Sql sa = Sql.asAdministrator(server)) {
                sa.run("CREATE PROCEDURE report @n int AS " + query);
                for (int i = 0; i < 2; i++) {
                    assertThat(sa.rows(
                                    "SELECT * FROM sys.compare('EXEC old.dbo.report @n = 7', 'EXEC report 7', 'id')"))
                            .isEmpty();
                }
                sa.fails(7320, "SELECT * FROM sys.compare('EXEC old.dbo.late', 'SELECT 1', '')");
            }
            assertThat(there.rows("SELECT DATABASE_PRINCIPAL_ID('left_behind')"))
                    .containsExactly("NULL");
        }
    }
}
