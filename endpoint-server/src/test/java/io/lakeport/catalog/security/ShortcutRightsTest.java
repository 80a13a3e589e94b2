package io.lakeport.catalog.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.delta.log.LogFile;
import io.lakeport.testing.Clones;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Someone who can write files in the lakehouse mart points them at the tables of lh_raw, in which mia has no user. */
class ShortcutRightsTest {
    private static final String PAY = "SELECT * FROM (VALUES ('ann', 100), ('boss', 950000)) t(name, salary)";

    private static TestServer server;
    private static Path mart;
    private static Path outside;
    private static Sql sa;
    private static Sql mia;

    enum Route {
        SHORTCUT_FILE,
        LINK,
        LINK_TO_LINK,
        SCHEMA_SHORTCUT,
        CLONE,
        CLONE_THROUGH_LINK,
        LINKED_DATA_FILE;

        /** Returns the name of the table in mart. */
        String to(Path home, String name) throws IOException {
            Path here = mart.resolve(name);
            switch (this) {
                case SHORTCUT_FILE -> Files.writeString(mart.resolve(name + ".shortcut"), home.toString());
                case LINK -> Files.createSymbolicLink(here, home);
                case LINK_TO_LINK ->
                    Files.createSymbolicLink(here, Files.createSymbolicLink(outside.resolve(name), home));
                case SCHEMA_SHORTCUT -> Files.createSymbolicLink(here, home.getParent());
                case CLONE -> Clones.write(home, home, here);
                case CLONE_THROUGH_LINK -> {
                    Clones.write(home, here.resolve("inner"), here);
                    Files.createSymbolicLink(here.resolve("inner"), home);
                }
                case LINKED_DATA_FILE -> {
                    Clones.write(home, here, here);
                    Files.createSymbolicLink(here.resolve(dataFile(home).getFileName()), dataFile(home));
                }
            }
            return this == SCHEMA_SHORTCUT ? name + ".t" : "dbo." + name;
        }
    }

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start((settings, folder) -> {
            mart = folder.resolve("mart/Tables");
            outside = folder.resolve("outside");
            assertThat(mart.toFile().mkdirs() && outside.toFile().mkdirs()).isTrue();
            Path workspace = folder.resolve("workspace");
            linkToNewLakehouse(folder.resolve("hr"), folder.resolve("hr1"));
            linkToNewLakehouse(workspace.resolve("live"), workspace.resolve("blue"));
            settings.lakehouse("hr", folder.resolve("hr").toString()).workspace(workspace.toString());
            settings.lakehouse("mart", mart.getParent().toString()).allowLocation(outside.toString());
        });
        sa = new Sql(server.connect("sa", TestServer.PASSWORD, "mart"));
        sa.addLogin("mia");
        sa.run("GRANT SELECT, VIEW HISTORY TO mia");
        mia = new Sql(server.connect("mia", TestServer.PASSWORD, "mart"));
    }

    @AfterEach
    void dropHerUser() throws SQLException {
        inSource("DROP USER IF EXISTS mia");
    }

    @AfterAll
    static void stop() throws SQLException {
        mia.close();
        sa.close();
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void aReaderNeedsSelectOnTheTarget(Route route) throws Exception {
        String target = "hr" + route.ordinal() + ".t";
        server.table(target).append(PAY);
        String name = route.to(server.table(target).folder(), "route" + route.ordinal());
        String view = "v" + route.ordinal();
        sa.run("EXEC sys.sp_refresh_metadata", "CREATE VIEW " + view + " AS SELECT * FROM " + name);
        String listings = ("SELECT (SELECT COUNT(*) FROM sys.tables WHERE object_id = OBJECT_ID('#')),"
                        + " (SELECT COUNT(*) FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA + '.' + TABLE_NAME = '#'),"
                        + " (SELECT COUNT(*) FROM sys.lakehouse_tables WHERE schema_name + '.' + table_name = '#')")
                .replace("#", name);

        for (String read : List.of(
                "SELECT * FROM #",
                "SELECT COUNT(*) FROM #",
                "SELECT * FROM " + view,
                "DESCRIBE DETAIL #",
                "DESCRIBE HISTORY #",
                "SELECT * FROM sys.table_diff('#', 0)")) {
            assertThat(mia.fails(229, read.replace("#", name)).getMessage()).contains("lh_raw." + target);
        }
        assertThat(mia.rows(listings)).containsExactly("0 | 0 | 0");

        inSource("CREATE USER mia; GRANT SELECT ON " + target + " (name) TO mia");
        mia.fails(229, "SELECT name FROM " + name);
        inSource("GRANT SELECT ON " + target + " TO mia");
        assertThat(mia.rows("SELECT MAX(salary) FROM " + view)).containsExactly("950000");
        assertThat(mia.rows(listings)).containsExactly("1 | 2 | 1");
        assertThat(sa.rows(
                        "SELECT DISTINCT action FROM sys.audit_log WHERE login_name = 'mia' AND detail LIKE '%lh_raw."
                                + target + "%'"))
                .containsExactlyInAnyOrder("READ", "REFUSED");

        assertThat(mia.fails(229, "SELECT * FROM " + name + " VERSION AS OF 0").getMessage())
                .contains("VIEW HISTORY");
        inSource("GRANT VIEW HISTORY ON " + target + " TO mia");
        assertThat(mia.rows("SELECT COUNT(*) FROM " + name + " VERSION AS OF 0"))
                .containsExactly("2");

        inSource("DENY SELECT ON " + target + " TO mia; DROP USER mia");
        mia.fails(229, "SELECT * FROM " + name);
    }

    @Test
    void aCloneThatKeepsErasedRowsIsHistory() throws Exception {
        server.table("erased").append(PAY);
        String clone = Route.CLONE.to(server.table("erased").folder(), "kept");
        inSource("CREATE USER mia; GRANT SELECT ON erased TO mia");
        assertThat(mia.rows("SELECT COUNT(*) FROM " + clone)).containsExactly("2");

        server.table("erased").overwrite(PAY + " WHERE name = 'ann'");
        assertThat(mia.fails(229, "SELECT * FROM " + clone).getMessage()).contains("VIEW HISTORY");
        inSource("GRANT VIEW HISTORY ON erased TO mia");
        assertThat(mia.rows("SELECT COUNT(*) FROM " + clone)).containsExactly("2");
    }

    @Test
    void aCloneThatKeepsADroppedColumnIsHistory() throws Exception {
        server.table("narrowed").append(PAY);
        Path source = server.table("narrowed").folder();
        String clone = Route.CLONE.to(source, "wide");
        inSource("CREATE USER mia; GRANT SELECT ON narrowed TO mia");

        // A column that only the clone has is in none of the source's files.
        commitSchema(
                mart.resolve("wide"),
                fields -> fields.add(((ObjectNode) fields.get(1).deepCopy()).put("name", "bonus")));
        assertThat(mia.rows("SELECT MAX(salary), MAX(bonus) FROM " + clone)).containsExactly("950000 | NULL");

        commitSchema(source, fields -> fields.remove(1));
        assertThat(mia.fails(229, "SELECT salary FROM " + clone).getMessage()).contains("VIEW HISTORY");
        inSource("GRANT VIEW HISTORY ON narrowed TO mia");
        assertThat(mia.rows("SELECT MAX(salary) FROM " + clone)).containsExactly("950000");
    }

    @Test
    void aCommitThatIsALinkIsTheHistoryOfItsTarget() throws Exception {
        server.table("logged").append(PAY);
        Path log = Files.createDirectories(mart.resolve("borrowed/_delta_log"));
        Files.createSymbolicLink(
                commit(log.getParent(), 0), commit(server.table("logged").folder(), 0));

        assertThat(mia.fails(229, "DESCRIBE HISTORY borrowed").getMessage()).contains("lh_raw.dbo.logged");
        inSource("CREATE USER mia; GRANT SELECT ON logged TO mia");
        assertThat(mia.fails(229, "DESCRIBE DETAIL borrowed").getMessage()).contains("VIEW HISTORY");
        inSource("GRANT VIEW HISTORY ON logged TO mia");
        assertThat(mia.rows("DESCRIBE HISTORY borrowed")).hasSize(1);
    }

    @Test
    void soIsOneThatOnlyTheHistoryReads() throws Exception {
        server.table("older").append(PAY);
        DeltaWriter own = new DeltaWriter(server.table("older").parquet(), mart.resolve("mixed"));
        own.append(PAY);
        own.append(PAY);
        assertThat(mia.rows("DESCRIBE HISTORY mixed")).hasSize(2);

        Files.delete(commit(own.folder(), 0));
        Files.createSymbolicLink(
                commit(own.folder(), 0), commit(server.table("older").folder(), 0));
        assertThat(mia.fails(229, "DESCRIBE HISTORY mixed").getMessage()).contains("lh_raw.dbo.older");
    }

    @Test
    void theRulesFollowALakehouseWhoseLinkIsRepointed() throws Exception {
        DuckParquetWriter parquet = server.table("unused").parquet();
        Path link = mart.getParent().resolveSibling("hr");
        Path first = Files.readSymbolicLink(link).resolve("Tables/pay");
        new DeltaWriter(parquet, first).append(PAY);
        String left = Route.CLONE.to(first, "left_behind");
        String following = Route.CLONE.to(link.resolve("Tables/pay"), "follower");
        String highest = "SELECT MAX(salary) FROM ";
        assertThat(sa.rows(highest + left)).containsExactly("950000");
        assertThat(sa.rows(highest + following)).containsExactly("950000");

        // No table of hr has been read in the new folder when mia comes.
        Path second = outside.resolve("hr2/Tables/pay");
        FileUtils.copyDirectory(first.toFile(), second.toFile());
        Files.delete(link);
        Files.createSymbolicLink(link, outside.resolve("hr2"));
        mia.fails(229, highest + Route.SHORTCUT_FILE.to(second, "fresh"));
        assertThat(sa.rows(highest + "hr.dbo.pay")).containsExactly("950000");

        mia.fails(13822, highest + left);
        assertThat(mia.fails(229, highest + following).getMessage()).contains("hr.dbo.pay");
        sa.run("USE hr; CREATE USER mia; GRANT SELECT ON pay TO mia; USE mart");
        assertThat(mia.rows(highest + following)).containsExactly("950000");
    }

    @Test
    void aLinkedLakehouseInAWorkspaceNeedsNoRightsWhereItLeads() throws Exception {
        Path workspace = mart.getParent().resolveSibling("workspace");
        new DeltaWriter(server.table("unused").parquet(), workspace.resolve("blue/Tables/pay")).append(PAY);

        sa.run("USE live; CREATE USER mia; GRANT SELECT TO mia; USE mart");
        assertThat(mia.rows("SELECT COUNT(*) FROM live.dbo.pay")).containsExactly("2");
        mia.fails(916, "SELECT COUNT(*) FROM blue.dbo.pay");
    }

    @Test
    void aFileThatIsSwappedForALinkWithoutACommitIsNoticed() throws Exception {
        server.table("swapped").append(PAY);
        DeltaWriter own = new DeltaWriter(server.table("swapped").parquet(), mart.resolve("own"));
        own.append("SELECT 'mia' AS name, 1 AS salary");
        assertThat(mia.rows("SELECT name FROM own")).containsExactly("mia");

        Path file = dataFile(own.folder());
        Files.delete(file);
        Files.createSymbolicLink(file, dataFile(server.table("swapped").folder()));
        mia.fails(24722, "SELECT name, salary FROM own");
        mia.fails(229, "SELECT name, salary FROM own");
    }

    @Test
    void dataThatNoTableHoldsNeedsSelectOnItsLakehouseUnlessItLiesInAnAllowedLocation() throws Exception {
        DuckParquetWriter parquet = server.table("unused").parquet();
        new DeltaWriter(parquet, server.lakehouse().resolve("Files/staged")).append(PAY);
        new DeltaWriter(parquet, outside.resolve("open")).append(PAY);
        String staged = Route.LINK.to(server.lakehouse().resolve("Files/staged"), "staged");

        assertThat(mia.rows("SELECT COUNT(*) FROM " + Route.LINK.to(outside.resolve("open"), "opened")))
                .containsExactly("2");
        mia.fails(229, "SELECT * FROM " + staged);
        inSource("CREATE USER mia; GRANT SELECT TO mia");
        assertThat(mia.rows("SELECT COUNT(*) FROM " + staged)).containsExactly("2");
    }

    @Test
    void aShortcutInsideOneLakehouseNeedsItsTargetToo() throws Exception {
        server.table("secret.pay").append(PAY);
        Files.createSymbolicLink(
                server.table("alias").folder(), server.table("secret.pay").folder());
        inSource("CREATE USER mia; GRANT SELECT ON SCHEMA::dbo TO mia");

        mia.fails(229, "SELECT * FROM lh_raw.dbo.alias");
        inSource("GRANT SELECT ON secret.pay TO mia");
        assertThat(mia.rows("SELECT COUNT(*) FROM lh_raw.dbo.alias")).containsExactly("2");
    }

    private static void linkToNewLakehouse(Path link, Path lakehouse) {
        try {
            Files.createDirectories(lakehouse.resolve("Tables"));
            Files.createSymbolicLink(link, lakehouse);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Path commit(Path table, long version) {
        return table.resolve("_delta_log").resolve(LogFile.commit(version).name());
    }

    /** Changes the columns in a second commit that rewrites no file. */
    private static void commitSchema(Path table, Consumer<ArrayNode> change) throws IOException {
        ObjectMapper json = new ObjectMapper();
        for (String line : Files.readAllLines(commit(table, 0))) {
            JsonNode action = json.readTree(line);
            if (action.get("metaData") instanceof ObjectNode metadata) {
                JsonNode schema = json.readTree(metadata.get("schemaString").asText());
                change.accept((ArrayNode) schema.get("fields"));
                metadata.put("schemaString", schema.toString());
                Files.writeString(commit(table, 1), action + "\n");
            }
        }
    }

    private static void inSource(String batch) throws SQLException {
        sa.run("USE lh_raw; " + batch + "; USE mart");
    }

    private static Path dataFile(Path table) throws IOException {
        try (Stream<Path> files = Files.list(table)) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .findAny()
                    .orElseThrow();
        }
    }
}
