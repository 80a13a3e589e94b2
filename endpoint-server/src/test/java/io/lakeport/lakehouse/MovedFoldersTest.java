package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A name stands for the folder that it leads to now. */
class MovedFoldersTest {
    private static final String READ = "SELECT UPPER(s) FROM ";

    @TempDir
    static Path home;

    private static DuckParquetWriter parquet;
    private static TestServer server;
    private static Sql sql;

    @BeforeAll
    static void start() throws Exception {
        parquet = new DuckParquetWriter();
        for (String link : List.of("lakehouse", "above", "workspace", "allowed")) {
            point(link, Files.createDirectories(home.resolve(link + "-blue")));
        }
        Files.createDirectories(home.resolve("above/lh"));
        Files.createDirectories(home.resolve("rivals/Tables"));
        Files.createDirectories(home.resolve("bare"));
        Files.writeString(home.resolve("rivals/Tables/far.shortcut"), home + "/allowed/t");
        server = TestServer.start((builder, folder) -> builder.lakehouse("linked", home + "/lakehouse")
                .lakehouse("below", home + "/above/lh")
                .lakehouse("rivals", home + "/rivals")
                .lakehouse("bare", home + "/bare")
                .workspace(home + "/workspace")
                .allowLocation(home + "/allowed"));
        sql = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws Exception {
        sql.close();
        server.close();
        parquet.close();
    }

    @ParameterizedTest
    @CsvSource({
        "lakehouse, Tables/t,       linked.dbo.t",
        "above,     lh/Tables/s/t,  below.s.t",
        "workspace, found/Tables/t, found.dbo.t",
        "allowed,   t,              rivals.dbo.far"
    })
    void theNextStatementFollowsARepointedLink(String link, String folder, String table) throws Exception {
        String query = READ + table;
        for (String colour : List.of("blue", "green")) {
            write(link + "-" + colour + "/" + folder, colour);
        }
        assertThat(sql.rows(query)).containsExactly("BLUE");

        point(link, home.resolve(link + "-green"));
        assertThat(sql.rows(query)).containsExactly("GREEN");

        sql.run("SELECT 1 AS n INTO #kept");
        point(link, home.resolve(link + "-blue"));
        assertThat(sql.rows(query)).containsExactly("BLUE");
        assertThat(sql.rows("SELECT n FROM #kept; DROP TABLE #kept")).containsExactly("1");
    }

    @Test
    void listingsFollowTooAndTheOldTargetIsNoLongerAllowed() throws Exception {
        write("lakehouse-blue/Tables/idle", "blue");
        Files.setLastModifiedTime(home.resolve("lakehouse-blue/Tables/idle/_delta_log"), FileTime.fromMillis(0));
        new DeltaWriter(parquet, home.resolve("lakehouse-red/Tables/idle")).append("SELECT 1 AS renamed");
        Files.writeString(home.resolve("rivals/Tables/old.shortcut"), home + "/lakehouse-blue/Tables/idle");
        sql.rows(READ + "linked.dbo.idle");
        sql.rows(READ + "linked.dbo.idle");
        assertThat(sql.rows(READ + "rivals.dbo.old")).containsExactly("BLUE");

        point("lakehouse", home.resolve("lakehouse-red"));
        Patience.until(() -> sql.rows("SELECT COLUMN_NAME FROM linked.INFORMATION_SCHEMA.COLUMNS")
                .equals(List.of("renamed")));
        sql.fails(13822, READ + "rivals.dbo.old");
        point("lakehouse", home.resolve("lakehouse-blue"));
    }

    @ParameterizedTest
    @CsvSource({
        "rivals.dbo.a, rivals/Tables/a,       rivals/Tables/dbo/a",
        "rivals.dbo.b, rivals/Tables/b,       rivals/Tables/DBO.db/b",
        "rivals.s.c,   rivals/Tables/s.db/c,  rivals/Tables/s/c",
        "bare.s.d,     bare/s/d,              bare/Tables/s/d"
    })
    void aFolderThatTakesOverANameIsReadAtOnceAndSoIsTheOneLeftWithIt(String table, String first, String rival)
            throws Exception {
        write(first, "first");
        write("staged", "rival");
        assertThat(sql.rows(READ + table)).containsExactly("FIRST");

        Files.createDirectories(home.resolve(rival).getParent());
        Files.move(home.resolve("staged"), home.resolve(rival));
        assertThat(sql.rows(READ + table + " VERSION AS OF 0")).containsExactly("RIVAL");
        assertThat(sql.rows(READ + table)).containsExactly("RIVAL");

        TestServer.delete(home.resolve(rival.startsWith("bare") ? "bare/Tables" : rival));
        assertThat(sql.rows(READ + table)).containsExactly("FIRST");
    }

    @Test
    void aFolderTakesOverFromAShortcutAtOnce() throws Exception {
        write("rivals/Files/target", "shortcut");
        write("staged", "folder");
        Files.writeString(home.resolve("rivals/Tables/e.shortcut"), "../Files/target");
        assertThat(sql.rows(READ + "rivals.dbo.e")).containsExactly("SHORTCUT");

        Files.move(home.resolve("staged"), home.resolve("rivals/Tables/e"));
        assertThat(sql.rows(READ + "rivals.dbo.e")).containsExactly("FOLDER");
    }

    private static void write(String folder, String value) {
        new DeltaWriter(parquet, home.resolve(folder)).append("SELECT '" + value + "' AS s");
    }

    private static void point(String link, Path target) throws IOException {
        Path next = Files.createSymbolicLink(home.resolve("next"), target);
        Files.move(next, home.resolve(link), StandardCopyOption.ATOMIC_MOVE);
    }
}
