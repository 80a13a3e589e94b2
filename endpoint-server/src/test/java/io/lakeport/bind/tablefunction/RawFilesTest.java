package io.lakeport.bind.tablefunction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Clones;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a script cannot write: odd bytes, large files and links. */
class RawFilesTest {
    private static final String CLEAN = "\"id\",name\n1,\"Café, \"\"Z\"\"\"\n2,Bo\n";
    private static final List<String> ROWS = List.of("1 | Café, \"Z\"", "2 | Bo");

    private static TestServer server;
    private static Sql sql;
    private static Path files;

    @BeforeAll
    static void start() throws SQLException {
        server = TestServer.start((settings, folder) -> {
            files = folder.resolve("lh_raw/Files");
            files.resolve("inner/Tables").toFile().mkdirs();
            settings.lakehouse("inner", files.resolve("inner").toString())
                    .state(files.resolve("state").toString());
        });
        sql = Sql.asAdministrator(server);
    }

    @AfterAll
    static void stop() throws SQLException {
        sql.close();
        server.close();
    }

    private static String from(String path, String options) {
        return " FROM OPENROWSET(BULK '" + path + "'" + options + ")";
    }

    private static String saved(String name, byte[] content, String options) throws IOException {
        Files.write(files.resolve(name), content);
        return from("/Files/" + name, ", HEADER_ROW = TRUE" + options);
    }

    private static String saved(String content) throws IOException {
        return saved("saved [1].csv", content.getBytes(UTF_8), "");
    }

    private static byte[] gzipped(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static void assertClean(String from) throws SQLException {
        assertThat(sql.rows("SELECT *" + from + " ORDER BY id")).isEqualTo(ROWS);
    }

    @Test
    void aFileAsPeopleSaveItGivesTheCleanRows() throws Exception {
        String windows = CLEAN.replace("\n", "\r\n");
        for (String text : List.of(
                "\uFEFF" + windows,
                CLEAN.replace('\n', '\r'),
                CLEAN.strip(),
                CLEAN.replaceFirst("\n", "\r\n"),
                "\n\n" + CLEAN + "\n\n",
                "\r\n" + windows,
                windows + ",\r\n,\r\n",
                CLEAN + "  \n\u001a",
                CLEAN.replace("\n", ",,\n"),
                CLEAN.replace("\n2", "\n\n2"),
                CLEAN.replace("\n2", "\n \n 2"))) {
            assertClean(saved(text));
        }
        assertClean(saved("a.csv", ("\uFEFF" + windows).getBytes(StandardCharsets.UTF_16LE), ""));
        assertClean(saved("a.csv", CLEAN.getBytes(StandardCharsets.UTF_16), ""));
        assertClean(saved("a.csv", CLEAN.getBytes(StandardCharsets.UTF_16LE), ", DATAFILETYPE = 'widechar'"));
        assertClean(saved("a.csv", CLEAN.getBytes(StandardCharsets.ISO_8859_1), ", CODEPAGE = '1252'"));
        assertClean(saved("a.csv.gz", gzipped(CLEAN + ",\n"), ""));
        assertClean(saved("a.csv", ("Report\n\n" + CLEAN + "Total\n").getBytes(UTF_8), ", FIRSTROW = 3, LASTROW = 5"));
        Files.writeString(
                files.resolve("a.jsonl"),
                "\uFEFF{\"id\":1,\"name\":\"Caf\\u00e9, \\\"Z\\\"\"}\r\n\r\n  {\"id\":2,\"name\":\"Bo\"}\r\n");
        assertClean(from("/Files/a.jsonl", ""));
        assertThat(sql.rows("SELECT LEN(b)" + saved("\"a\nb\",b\r\n1,\"x\ny\"\r\n")))
                .containsExactly("3");
        assertThat(sql.rows("SELECT COUNT(*), COUNT(a)" + saved("a\n1\n\n2\n\n\n")))
                .containsExactly("3 | 2");
        assertThat(sql.rows("SELECT COUNT(*), COUNT(a)" + saved("a,b\n1,2\n,\n3,\n,\n")))
                .containsExactly("3 | 2");
    }

    @Test
    void anUnclearFileNamesTheOption() throws Exception {
        assertThat((Throwable)
                        sql.fails(4879, "SELECT *" + saved("a.csv", CLEAN.getBytes(StandardCharsets.ISO_8859_1), "")))
                .hasMessageContainingAll("line 2", "CODEPAGE");
        assertThat((Throwable)
                        sql.fails(4879, "SELECT *" + saved("a.csv", CLEAN.getBytes(StandardCharsets.UTF_16LE), "")))
                .hasMessageContaining("widechar");
        assertThat((Throwable) sql.fails(4879, "SELECT *" + saved("Report,\n" + CLEAN)))
                .hasMessageContaining("FIRSTROW");
        assertThat((Throwable) sql.fails(4879, "SELECT *" + saved("\"a\";\"b\"\n1;2\n")))
                .hasMessageContaining("FIELDTERMINATOR");
        assertThat((Throwable) sql.fails(4879, "SELECT *" + saved("a.csv.gz", Arrays.copyOf(gzipped(CLEAN), 20), "")))
                .hasMessageContaining("gzip");
    }

    @Test
    void aFaultBeyondTheSampleNamesItsLine() throws Exception {
        String good = "a,b,c\n1,1.5,\"two\nlines\"\n" + ("1,1.5," + "x".repeat(100) + "\n").repeat(25_000);
        String totals = "SELECT SUM(a), SUM(b)";
        assertThat((Throwable) sql.fails(4864, totals + saved(good + "007,1.5,x\n")))
                .hasMessageContaining("line 25004, column 'a': '007'");
        assertThat((Throwable) sql.fails(4864, totals + saved(good + "1,1.25,x\n")))
                .hasMessageContaining("line 25004, column 'b'");
        assertThat((Throwable) sql.fails(4879, totals + saved(good + "1,1.5\n")))
                .hasMessageContaining("line 25004 has 2 columns");
        String mixed = good + "1,1.5,x\r\n1,1.5,x\r\n";
        assertThat((Throwable) sql.fails(4879, totals + saved(mixed))).hasMessageContaining("PARSER_VERSION");
        assertThat(sql.rows(totals + saved("a.csv", mixed.getBytes(UTF_8), ", PARSER_VERSION = '1.0'")))
                .containsExactly("25003 | 37504.5");
    }

    @Test
    void aFileOverwrittenWithItsSizeAndTimeIsReadAnew() throws Exception {
        String query = "SELECT SUM(a)" + saved("same.csv", "a\n1\n".getBytes(UTF_8), "");
        FileTime time = Files.getLastModifiedTime(files.resolve("same.csv"));
        assertThat(sql.rows(query)).containsExactly("1");
        Files.setLastModifiedTime(Files.writeString(files.resolve("same.csv"), "a\n2\n"), time);
        assertThat(sql.rows(query)).containsExactly("2");
    }

    @Test
    void noPathLeavesTheRawFiles() throws Exception {
        Path stores = server.lakehouse().resolve("Tables/stockline/stores");
        Files.createSymbolicLink(Files.createDirectory(files.resolve("out")).resolve("stores"), stores);
        Files.createSymbolicLink(files.resolve("out/gone.parquet"), stores.resolve("none"));
        Files.writeString(files.resolve("inner/own.csv"), CLEAN);
        for (String path : List.of(
                "/Tables/stockline/stores/*.parquet",
                "/Files/../Tables/stockline/stores/",
                "/Files/..\\Tables",
                stores + "/*.parquet",
                stores.toUri().toString(),
                "/Files/out/stores/*.parquet",
                "/Files/out/*/*.parquet",
                "/Files/out/**",
                "/Files/out/gone.parquet",
                "/Files/inner/own.csv",
                "/Files/state/**")) {
            sql.fails(13822, "SELECT *" + from(path, ", FORMAT = 'PARQUET'"));
        }
    }

    @Test
    void aTableInsideFilesIsNotRead() throws Exception {
        server.table("moved").append("SELECT 1 AS secret");
        Path table = Files.move(
                server.lakehouse().resolve("Tables/moved"),
                Files.createDirectory(files.resolve("kept")).resolve("t"));
        Files.writeString(server.lakehouse().resolve("Tables/short.shortcut"), "../Files/kept/t");
        assertThat(sql.rows("SELECT secret FROM short")).containsExactly("1");
        sql.fails(4860, "SELECT *" + from("/Files/kept/**", ", FORMAT = 'PARQUET'"));
        sql.fails(13822, "SELECT *" + from("/Files/kept/t/_delta_log/00000000000000000000.json", ", FORMAT = 'JSONL'"));

        // The clone's log is now all that names the data file.
        Clones.write(table, table, server.lakehouse().resolve("Tables/clone"));
        TestServer.delete(table.resolve("_delta_log"));
        sql.fails(13822, "SELECT *" + from("/Files/kept/t/*.parquet", ""));
        assertThat(sql.rows("SELECT secret FROM clone")).containsExactly("1");
    }

    @Test
    void aConditionOnThePathSparesFilesAndThePlanSaysSo() throws Exception {
        Path folder = Files.createDirectory(files.resolve("days"));
        Files.writeString(folder.resolve("1.csv"), CLEAN);
        Files.writeString(folder.resolve("2.csv"), CLEAN);
        assertThat(String.join(
                        "\n",
                        sql.rows("EXPLAIN SELECT C1" + from("/Files/days/*.csv", "") + " r WHERE r.filepath(1) = '2'")))
                .contains("1 file read, 1 skipped");
    }

    @Test
    void aLinkInsideFilesIsFollowedOnce() throws Exception {
        Path folder = Files.createDirectory(files.resolve("linked"));
        Files.createSymbolicLink(folder.resolve("latest.csv"), Files.writeString(files.resolve("december.csv"), CLEAN));
        Files.createSymbolicLink(folder.resolve("loop"), folder);
        assertClean(from("/Files/linked/**", ", HEADER_ROW = TRUE"));
    }
}
