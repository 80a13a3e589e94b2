package io.lakeport.sync;

import static io.lakeport.sync.TestLakehouse.assertFails;
import static io.lakeport.sync.TestLakehouse.names;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.storage.LakehouseException.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscoveryTest {
    @TempDir
    Path home;

    private TestLakehouse lh;

    @BeforeEach
    void open() throws IOException {
        lh = new TestLakehouse(home);
    }

    @AfterEach
    void close() {
        lh.close();
    }

    @Test
    void listsTablesAndSchemasAndNothingElse() throws IOException {
        for (String path : List.of(
                "t",
                "s/u",
                "spark.db/v",
                "s/too/deep",
                "sys/w",
                "_temporary/x",
                ".hidden",
                "n".repeat(129),
                "../Files/f")) {
            lh.create(path, "a");
        }
        touch("plain/part-0.parquet");
        touch("stray.txt");
        Files.createDirectories(lh.tables.resolve("unborn/_delta_log"));

        assertThat(names(lh.lakehouse.tables())).containsExactly("dbo.t", "s.u", "spark.v");
    }

    @Test
    void theFolderInDboWinsOverTheOneBesideIt() throws IOException {
        lh.create("t", "beside");
        lh.create("dbo/t", "inside");

        assertThat(lh.files("t")).containsExactly("inside");
        assertThat(names(lh.lakehouse.tables())).containsExactly("dbo.t");
    }

    @Test
    void anotherLetterCaseMatchesOnlyWhileItIsTheOnlyOne() throws IOException {
        lh.create("Items", "upper");
        assertThat(lh.files("items")).containsExactly("upper");

        lh.create("items", "lower");
        assertThat(lh.files("items")).containsExactly("lower");
        assertThat(lh.lakehouse.find("dbo", "ITEMS")).isEmpty();
        assertThat(lh.lakehouse.explainMissing("dbo", "ITEMS").orElseThrow()).contains("dbo.Items, dbo.items");
    }

    @Test
    void aNameIsNeverTakenForAPath() throws IOException {
        TestLog.create(lh.root.resolve("Files/f"), "a");

        assertThat(lh.lakehouse.find("dbo", "../Files/f")).isEmpty();
        assertThat(lh.lakehouse.find("../Files", "f")).isEmpty();
    }

    @Test
    void saysWhatAMissingNameMayHaveMeant() throws IOException {
        touch("../Files/orders.csv");
        touch("plain/year=2024/part-0.parquet");
        touch("ice/metadata/v1.metadata.json");
        touch("hudi/.hoodie/hoodie.properties");

        Map.of("orders", "Files/orders.csv", "plain", "plain Parquet", "ice", "Iceberg", "hudi", "Hudi")
                .forEach((name, words) -> assertThat(
                                lh.lakehouse.explainMissing("dbo", name).orElseThrow())
                        .contains(words));
        assertThat(lh.lakehouse.explainMissing("dbo", "nothing")).isEmpty();
    }

    @Test
    void followsShortcutsToTablesAndSchemasAsTheyChange() throws IOException {
        TestLog.create(lh.allowed.resolve("one"), "first");
        TestLog.create(lh.allowed.resolve("two"), "second");
        Files.createSymbolicLink(lh.tables.resolve("far"), lh.allowed);
        Path shortcut = lh.tables.resolve("t.shortcut");
        Files.writeString(shortcut, "\"" + lh.allowed.resolve("one") + "\"\r\n", StandardCharsets.UTF_16);

        assertThat(names(lh.lakehouse.tables())).containsExactly("dbo.t", "far.one", "far.two");
        assertThat(lh.files("t")).containsExactly("first");
        Files.writeString(shortcut, "\uFEFF../../allowed/two");
        assertThat(lh.files("t")).containsExactly("second");
    }

    @Test
    void badShortcutsAreListedWithTheirErrors() throws IOException {
        TestLog.create(lh.forbidden, "secret");
        Files.createSymbolicLink(lh.tables.resolve("link"), lh.forbidden);
        Files.writeString(lh.tables.resolve("file.shortcut"), lh.allowed + "/../allowed-not");
        Files.createSymbolicLink(lh.tables.resolve("loop"), lh.tables.resolve("loop"));
        Files.createSymbolicLink(lh.tables.resolve("dangling"), lh.allowed.resolve("nothing"));

        assertThat(lh.lakehouse.tables()).hasSize(4).allMatch(table -> table.error() != null);
        assertFails(Kind.OUTSIDE_ALLOWED_LOCATIONS, () -> lh.files("link"), "lh.dbo.link", "--allow-location");
        assertFails(Kind.OUTSIDE_ALLOWED_LOCATIONS, () -> lh.files("file"), "allowedLocations");
        assertFails(Kind.BAD_SHORTCUT, () -> lh.files("dangling"), "does not exist");
    }

    @Test
    void findsNewLakehousesInAWorkspaceWithOrWithoutTables() throws IOException {
        Path workspace = Files.createDirectories(home.resolve("workspace"));
        try (Lakehouses all = Lakehouses.open(Map.of(), workspace.toString(), List.of())) {
            TestLog.create(workspace.resolve("Gold.Lakehouse/Tables/t"), "a");
            TestLog.create(workspace.resolve("bare/u"), "a");

            assertThat(names(all.find("gold").orElseThrow().tables())).containsExactly("dbo.t");
            assertThat(names(all.find("bare").orElseThrow().tables())).containsExactly("dbo.u");
            assertThat(all.readableRoots()).containsExactly(workspace.toRealPath());
        }
    }

    @Test
    void aMissingFolderFailsTheOpening() {
        String missing = home.resolve("nowhere").toString();

        assertFails(
                Kind.UNAVAILABLE, () -> Lakehouses.open(Map.of("x", missing), null, List.of()), missing, "not exist");
    }

    private void touch(String path) throws IOException {
        Path file = lh.tables.resolve(path).normalize();
        Files.createDirectories(file.getParent());
        Files.createFile(file);
    }
}
