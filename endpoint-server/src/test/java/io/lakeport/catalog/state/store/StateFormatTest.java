package io.lakeport.catalog.state.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.Counter;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Principal;
import io.lakeport.config.Configuration;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files {@code format-N.db} and {@code format-N.json} were written by format N, and never change. */
class StateFormatTest {
    private static final String RENAME =
            "UPDATE entity SET body = replace(body, '\"ann\"', '\"anna\"') WHERE kind = 'Principal'";

    @TempDir
    Path folder;

    @Test
    void aStateOfFormat1OpensWhole() throws Exception {
        assertThat(entities(fixture(folder)).stream()
                        .<Class<?>>map(Entity::getClass)
                        .map(Class::getSimpleName))
                .contains(
                        "Counter",
                        "Grant",
                        "Mask",
                        "Module",
                        "Ownership",
                        "Policy",
                        "Principal",
                        "Schema",
                        "TableIdentity");
        try (TestServer server = TestServer.start((settings, own) -> fixture(own.resolve("state")));
                Sql ann = Sql.as("ann", server)) {
            server.table("deals")
                    .append("SELECT * FROM (VALUES ('ann', 'ann@example.org', 1), ('bob', 'b', 2)) t(rep, mail, cost)");
            assertThat(ann.rows("SELECT rep, mail, reports.twice(2) FROM reports.deals"))
                    .containsExactly("ann | aXXX@XXXX.com | 4");
            assertThat(ann.rows("EXEC reports.list")).containsExactly("7");
            assertThat(ann.rows("SELECT IS_ROLEMEMBER('analysts'), SCHEMA_NAME()"))
                    .containsExactly("1 | reports");
            ann.fails(230, "SELECT cost FROM dbo.deals");
        }
    }

    @Test
    void anExportOfFormat1HoldsTheSame() throws Exception {
        StateBackup.restore(resource("format-1.json", folder.resolve("export.json")), at(folder.resolve("restored")));
        assertThat(entities(folder.resolve("restored"))).isEqualTo(entities(fixture(folder.resolve("original"))));
    }

    @Test
    void format1IsMigratedAndIsKeptAsABackup() throws Exception {
        List<Entity> migrated = entities(fixture(folder));
        try (Stream<Path> backups = Files.list(folder.resolve("backups"));
                Connection backup = DriverManager.getConnection(
                        "jdbc:sqlite:" + backups.findAny().orElseThrow())) {
            assertThat(SqliteState.formatOf(backup)).isEqualTo(1);
            assertThat(StateStore.read(backup)).isEqualTo(migrated);
        }
    }

    @Test
    void aStateAndAnExportOfFormat2HoldTheirKeysSynonymsAndChecks() throws Exception {
        List<Entity> stored = entities(
                resource("format-2.db", folder.resolve(SqliteState.FILE)).getParent());
        assertThat(stored.stream().filter(Constraint.class::isInstance).map(Constraint.class::cast))
                .extracting(key -> key.name() + " " + key.kind() + " "
                        + key.columns().get(0).name())
                .hasSize(8)
                .contains("pk PRIMARY_KEY id", "uq UNIQUE mail", "fk FOREIGN_KEY boss");
        try (TestServer server = TestServer.start(
                        (settings, own) -> resource("format-2.db", own.resolve("state/" + SqliteState.FILE)));
                Sql sa = Sql.asAdministrator(server)) {
            assertThat(sa.rows("SELECT COUNT(*) FROM dbo.shops")).containsExactly("23");
            assertThat(sa.rows("SELECT name, schedule, time_zone, owner_name, status, sample"
                            + " FROM sys.checks JOIN sys.check_runs ON check_name = name AND run_number = 1"))
                    .containsExactly("leeds | 0 6 * * * | Europe/Oslo | sa | failed | [{\"store_name\":\"Leeds\"}]");
        }
        StateBackup.restore(resource("format-2.json", folder.resolve("export.json")), at(folder.resolve("restored")));
        assertThat(entities(folder.resolve("restored"))).isEqualTo(stored);
    }

    /** Commit ec01f7e wrote it. Its sa is disabled, and a check that was dropped had found 'erased-person'. */
    @Test
    void aStateOfTheLastReleaseWithFormat2KeepsItsDenialsAndLosesWhatItHadErased() throws Exception {
        Path file = resource("format-2-payroll.db", folder.resolve(SqliteState.FILE));
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).contains("erased-person");
        List<Entity> stored;
        try (Connection old = DriverManager.getConnection("jdbc:sqlite:" + file)) {
            stored = StateStore.read(old);
        }
        assertThat(entities(folder)).isEqualTo(stored);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path kept : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(kept, StandardCharsets.ISO_8859_1)).doesNotContain("erased-person");
            }
        }

        try (TestServer server = TestServer.start(
                        (settings, own) -> resource("format-2-payroll.db", own.resolve("state/" + SqliteState.FILE)));
                Sql admin = Sql.as("admin", server);
                Sql ann = Sql.as("ann", server)) {
            Sql.refusal(18470, server::connect);
            ann.fails(229, "SELECT * FROM stockline.stores VERSION AS OF 0");
            admin.run("GRANT VIEW HISTORY TO ann");
            assertThat(ann.rows("SELECT COUNT(*) FROM stockline.stores VERSION AS OF 0"))
                    .containsExactly("23");
            ann.fails(229, "SELECT * FROM stockline.products VERSION AS OF 0");
        }
    }

    @Test
    void aMigrationBacksUpFirstAndTheOlderLakeportThenRefusesTheState() throws Exception {
        List<Entity> before = entities(fixture(folder));
        try (StateDatabase migrated = SqliteState.open(folder, next(RENAME))) {
            assertThat(new StateStore(migrated).current().all(Principal.class))
                    .extracting(Principal::name)
                    .contains("anna")
                    .doesNotContain("ann");
        }
        try (Stream<Path> backups = Files.list(folder.resolve("backups"));
                Connection backup = DriverManager.getConnection(
                        "jdbc:sqlite:" + backups.max(Path::compareTo).orElseThrow())) {
            assertThat(SqliteState.formatOf(backup)).isEqualTo(StateFormat.CURRENT.version());
            assertThat(StateStore.read(backup)).isEqualTo(before);
        }
        assertThatThrownBy(() -> SqliteState.open(folder)).hasMessageContaining("Use a newer Lakeport");
        assertThatThrownBy(() -> StateBackup.export(at(folder), folder.resolve("e.json")))
                .hasMessageContaining("Use a newer Lakeport");
    }

    @Test
    void aMigrationThatFailsChangesNothing() throws Exception {
        List<Entity> before = entities(fixture(folder));
        assertThatThrownBy(() -> SqliteState.open(folder, next(RENAME, "DROP TABLE absent")))
                .hasMessageContaining("absent");
        assertThat(entities(folder)).isEqualTo(before);
    }

    @Test
    void anOlderExportIsMigratedOnItsWayIn() {
        StateBackup.restore(
                resource("format-1.json", folder.resolve("export.json")),
                next(RENAME),
                () -> SqliteState.open(folder, next(RENAME)));
        try (StateDatabase migrated = SqliteState.open(folder, next(RENAME))) {
            assertThat(new StateStore(migrated).current().all(Principal.class))
                    .extracting(Principal::name)
                    .contains("anna");
        }
    }

    @Test
    void anExportOfAStateInUseIsPrivateAndImportsWithTheSameIds() throws Exception {
        Path file = folder.resolve("export.json");
        try (StateDatabase inUse = SqliteState.open(fixture(folder.resolve("live")))) {
            new StateStore(inUse)
                    .commit(draft -> draft.put(Principal.of(draft.newId(), "", "zoë", Principal.Type.ROLE)));
            StateBackup.export(at(folder.resolve("live")), file);
            assertThatThrownBy(() -> StateBackup.restore(file, at(folder.resolve("live"))))
                    .hasMessageContaining("in use");
            assertThatThrownBy(() -> SqliteState.open(folder.resolve("live"))).hasMessageContaining("in use");
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        Files.writeString(file, Files.readString(file).replace("\n", "\r\n"), StandardCharsets.UTF_16);
        assertThat(StateBackup.restore(file, at(folder.resolve("new"))).earlier())
                .isEmpty();
        assertThat(entities(folder.resolve("new"))).isEqualTo(entities(folder.resolve("live")));
    }

    @Test
    void anImportKeepsACopyOfWhatItReplacesAndReusesNoId() throws Exception {
        try (StateDatabase database = SqliteState.open(folder)) {
            new StateStore(database)
                    .commit(draft -> draft.putAll(
                            List.of(new Counter(30_000), Principal.of(30_000, "", "late", Principal.Type.ROLE))));
        }
        List<Entity> before = entities(folder);
        Path copy = StateBackup.restore(resource("format-1.json", folder.resolve("export.json")), at(folder))
                .earlier()
                .orElseThrow();
        assertThat(entities(folder)).contains(new Counter(30_000)).doesNotContain(before.get(1));
        try (Connection backup = DriverManager.getConnection("jdbc:sqlite:" + copy)) {
            assertThat(StateStore.read(backup)).isEqualTo(before);
        }
    }

    @Test
    void aDamagedOrNewerExportIsRefusedAndChangesNothing() throws Exception {
        List<Entity> before = entities(fixture(folder));
        Path file = resource("format-1.json", folder.resolve("export.json"));
        String whole = Files.readString(file);
        for (String damaged : List.of(
                "",
                "[]",
                "{}",
                "null",
                whole + whole,
                whole.substring(0, whole.length() / 2),
                whole.replace("DENY", "GRANT"))) {
            Files.writeString(file, damaged);
            assertThatThrownBy(() -> StateBackup.restore(file, at(folder)))
                    .hasMessageContaining("cannot be imported")
                    .hasMessageNotContaining("PBKDF2");
        }
        Files.writeString(file, whole.replaceFirst("1", "999"));
        assertThatThrownBy(() -> StateBackup.restore(file, at(folder))).hasMessageContaining("Use a newer Lakeport");
        assertThat(entities(folder)).isEqualTo(before);
    }

    static Configuration at(Path state) {
        return Configuration.builder().state(state.toString()).build();
    }

    static StateFormat next(String... step) {
        return new StateFormat(Stream.concat(StateFormat.CURRENT.steps().stream(), Stream.of(List.of(step)))
                .toList());
    }

    static List<Entity> entities(Path state) throws SQLException {
        try (StateDatabase database = SqliteState.open(state);
                Connection connection = database.connect()) {
            return StateStore.read(connection);
        }
    }

    private static Path fixture(Path state) {
        return resource("format-1.db", state.resolve(SqliteState.FILE)).getParent();
    }

    private static Path resource(String name, Path copy) {
        try (InputStream bytes = StateFormatTest.class.getResourceAsStream(name)) {
            Files.createDirectories(copy.getParent());
            Files.copy(bytes, copy);
            return copy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
