package io.lakeport.catalog.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.testing.Clones;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rights and protections while the files under them are renamed, copied, linked and taken away. */
class ChangingLakehouseTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String ROWS = "SELECT * FROM (VALUES (1, 'open'), (2, 'secret')) t(id, note)";
    private static final String FIRST_COMMIT = "_delta_log/00000000000000000000.json";

    private static TestServer server;
    private static Path second;
    private static Sql sa;
    private static Sql ann;

    enum Protection {
        DENY("DENY SELECT ON # TO ann", 229),
        COLUMN_DENY("DENY SELECT ON # (note) TO ann", 230),
        FILTER("CREATE SECURITY POLICY #_policy ADD FILTER PREDICATE dbo.is_open(note) ON #", 0),
        MASK("ALTER TABLE # ALTER COLUMN note ADD MASKED WITH (FUNCTION = 'default()')", 0);

        private final String sql;
        private final int error;

        Protection(String sql, int error) {
            this.sql = sql;
            this.error = error;
        }

        /** Makes a protected table in a schema of its own, and returns its name. */
        String table(String purpose) throws SQLException {
            String name = purpose + ordinal() + ".t";
            server.table(name).append(ROWS);
            sa.run(sql.replace("#", name));
            return name;
        }

        void assertHolds(String table) throws SQLException {
            if (error == 0) {
                assertThat(ann.rows("SELECT * FROM " + table)).isNotEmpty().noneMatch(row -> row.contains("secret"));
            } else {
                ann.fails(error, "SELECT * FROM " + table);
            }
        }
    }

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start((settings, folder) -> {
            second = folder.resolve("second/Tables");
            try {
                Files.createDirectories(second);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            settings.lakehouse("second", second.getParent().toString());
        });
        sa = Sql.asAdministrator(server);
        sa.addLogin("ann");
        sa.run(
                "GRANT SELECT, VIEW HISTORY TO ann; USE second; CREATE USER ann; GRANT SELECT TO ann; USE lh_raw",
                "CREATE FUNCTION is_open(@note varchar(max)) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE @note = 'open' OR USER_NAME() = 'dbo'");
        ann = Sql.as("ann", server);
    }

    @AfterAll
    static void stop() throws SQLException {
        ann.close();
        sa.close();
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void aSecondNameIsRefused(Protection protection) throws Exception {
        String table = protection.table("named");
        Path home = server.table(table).folder();
        String suffix = String.valueOf(protection.ordinal());
        Map<String, Path> lakehouses = Map.of("lh_raw", server.lakehouse().resolve("Tables"), "second", second);
        for (Map.Entry<String, Path> lakehouse : lakehouses.entrySet()) {
            Path tables = lakehouse.getValue();
            Files.createSymbolicLink(tables.resolve("link" + suffix), home);
            Files.createSymbolicLink(tables.resolve("schema_link" + suffix), home.getParent());
            Clones.write(home, home, tables.resolve("clone" + suffix));
            Clones.write(home, tables.resolve("link" + suffix), tables.resolve("clone_of_link" + suffix));
            for (String name : List.of("dbo.link#", "schema_link#.t", "dbo.clone#", "dbo.clone_of_link#")) {
                assertRefused(lakehouse.getKey() + "." + name.replace("#", suffix));
            }
        }
        protection.assertHolds(table);
    }

    @ParameterizedTest
    @EnumSource
    void aRenamedFolderOrSchemaIsRefused(Protection protection) throws Exception {
        String table = protection.table("moved");
        Path home = server.table(table).folder();
        String schema = home.getParent().getFileName().toString();
        Files.move(home, home.resolveSibling("renamed"));
        assertRefused(schema + ".renamed");
        Files.move(home.resolveSibling("renamed"), home);
        Files.move(home.getParent(), home.getParent().resolveSibling(schema + "x"));
        assertRefused(schema + "x.t");
        Files.move(home.getParent().resolveSibling(schema + "x"), second.resolve(schema));
        assertRefused("second." + table);
    }

    @ParameterizedTest
    @EnumSource
    void itFollowsAColumnThroughARename(Protection protection) throws Exception {
        String table = protection.table("mapped");
        renameNote(table);
        protection.assertHolds(table);
        protection.assertHolds(table + " VERSION AS OF 0");
    }

    @ParameterizedTest
    @EnumSource(names = {"COLUMN_DENY", "FILTER", "MASK"})
    void aTableThatIsRewrittenWithoutTheColumnIsRefused(Protection protection) throws Exception {
        String table = protection.table("rewritten");
        server.table(table).overwrite("SELECT 2 AS id, 'secret' AS remark");
        ann.fails(207, "SELECT * FROM " + table);
    }

    @Test
    void aDenyUnderEitherNameOfAColumnLimitsWhatElseIsHeld() throws Exception {
        String masked = Protection.MASK.table("unmasked");
        renameNote(masked);
        sa.run("GRANT UNMASK ON " + masked + " TO ann; DENY UNMASK ON " + masked + " (remark) TO ann");
        Protection.MASK.assertHolds(masked);

        String denied = Protection.COLUMN_DENY.table("passed");
        renameNote(denied);
        sa.run("CREATE USER friend WITHOUT LOGIN; GRANT SELECT ON " + denied + " TO ann WITH GRANT OPTION");
        ann.run("GRANT SELECT ON " + denied + " (id) TO friend");
        ann.fails(15151, "GRANT SELECT ON " + denied + " (remark) TO friend");
    }

    @Test
    void aViewReadsAnotherLakehouseWithItsCallersRights() throws Exception {
        server.table("far").append(ROWS);
        sa.addLogin("bob");
        sa.run(
                "USE second",
                "CREATE VIEW near AS SELECT note FROM lh_raw.dbo.far",
                "CREATE USER bob; GRANT SELECT ON near TO bob; USE lh_raw");
        try (Sql bob = Sql.as("bob", server)) {
            bob.fails(229, "SELECT * FROM second.dbo.near");
            sa.run("GRANT SELECT ON far (note) TO bob");
            assertThat(bob.rows("SELECT * FROM second.dbo.near")).containsExactlyInAnyOrder("open", "secret");
        }
        sa.fails(916, "EXEC('SELECT * FROM second.dbo.near') AS USER = 'bob'");
    }

    @Test
    void rightsOutlastANewTableAnEmptyMountAnAbsenceAndARestart() throws Exception {
        try (TestServer own = TestServer.start()) {
            own.table("kept").append(ROWS);
            try (Sql owner = Sql.asAdministrator(own)) {
                owner.addLogin("cy");
                owner.run(
                        "CREATE VIEW notes AS SELECT note FROM kept",
                        "GRANT SELECT ON notes TO cy; GRANT SELECT ON kept TO cy; DENY SELECT ON kept (id) TO cy",
                        "ALTER TABLE kept ALTER COLUMN note ADD MASKED WITH (FUNCTION = 'default()')");
                Path away = own.lakehouse().resolveSibling("away");
                Files.move(own.table("kept").folder(), own.lakehouse().resolveSibling("dropped"));
                owner.fails(208, "SELECT * FROM kept");
                own.table("kept").append(ROWS);
                assertKept(own);

                Files.move(own.lakehouse(), away);
                lookAt(owner);
                Files.createDirectories(own.lakehouse().resolve("Tables"));
                lookAt(owner);
                own.restart();
                Files.delete(own.lakehouse().resolve("Tables"));
                Files.move(away.resolve("Tables"), own.lakehouse().resolve("Tables"));
                assertKept(own);
            }
        }
    }

    private static void lookAt(Sql owner) throws SQLException {
        owner.run("BEGIN TRY EXEC sys.sp_refresh_metadata END TRY BEGIN CATCH END CATCH");
        assertThatThrownBy(() -> owner.run("SELECT * FROM kept")).isInstanceOf(SQLException.class);
    }

    private static void assertKept(TestServer own) throws SQLException {
        try (Sql cy = Sql.as("cy", own)) {
            assertThat(cy.rows("SELECT note FROM kept UNION SELECT note FROM notes"))
                    .containsExactly("XXXX");
            cy.fails(230, "SELECT id FROM kept");
        }
    }

    private static void assertRefused(String table) throws SQLException {
        assertThat(sa.rows("SELECT note FROM " + table)).as(table).contains("secret");
        assertThat(ann.fails(229, "SELECT * FROM " + table).getMessage()).contains("another name");
    }

    /** Turns column mapping on and renames {@code note} to {@code remark}, as the Delta protocol lays down. */
    private static void renameNote(String table) throws IOException {
        Path folder = server.table(table).folder();
        String line = Files.readAllLines(folder.resolve(FIRST_COMMIT)).stream()
                .filter(text -> text.startsWith("{\"metaData"))
                .findAny()
                .orElseThrow();
        JsonNode action = JSON.readTree(line);
        ObjectNode metadata = (ObjectNode) action.get("metaData");
        JsonNode schema = JSON.readTree(metadata.get("schemaString").asText());
        int id = 0;
        for (JsonNode field : schema.get("fields")) {
            String name = field.get("name").asText();
            ((ObjectNode) field)
                    .put("name", name.replace("note", "remark"))
                    .putObject("metadata")
                    .put("delta.columnMapping.id", ++id)
                    .put("delta.columnMapping.physicalName", name);
        }
        metadata.put("schemaString", schema.toString())
                .putObject("configuration")
                .put("delta.columnMapping.mode", "name");
        Files.writeString(
                folder.resolve("_delta_log/00000000000000000001.json"),
                "{\"protocol\":{\"minReaderVersion\":2,\"minWriterVersion\":5}}\n" + action + "\n");
    }
}
