package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeport.testing.LibreOffice;
import io.lakeport.testing.Program;
import io.lakeport.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files of results, as other programs read them. */
@Tag("long")
class ResultFilesTest {
    private static final TestServer SERVER = TestServer.shared();

    @TempDir
    Path folder;

    @Test
    void aWorkbookKeepsTextAndEveryDigit() throws Exception {
        Path file = write("out.xlsx", """
    SELECT '007' AS code, '=1+1' AS formula, N' é_x0041_ ' AS padded, 12 AS n, CAST(1.5 AS money) AS m,
      CAST(9007199254740993 AS bigint) AS big, CAST(1 AS bit) AS b, NULL AS nothing, CAST('2024-02-29' AS date) AS d,
      CAST('1899-12-31' AS date) AS early, CAST('2024-02-29 13:14:15.123' AS datetime) AS t,
      CAST('2024-02-29 13:14:15.123456' AS datetime2(6)) AS fine, CAST('01:02:03' AS time(0)) AS clock""");
        assertThat(LibreOffice.firstSheet(file).get(1))
                .isEqualTo(
                        "\"007\",\"=1+1\",\" é_x0041_ \",12,1.5000,\"9007199254740993\",TRUE,,2024-02-29,\"1899-12-31\","
                                + "2024-02-29 13:14:15.123,\"2024-02-29 13:14:15.123456\",01:02:03");
    }

    @Test
    void overAMillionRowsGoOnInTheNextSheetWithASmallHeap() throws Exception {
        Path file = folder.resolve("big.xlsx");
        Program client = Program.run(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Lakeport.class.getName(),
                        "query",
                        "--server",
                        "127.0.0.1:" + SERVER.port(),
                        "--trust-server-certificate",
                        "--output",
                        file.toString(),
                        "SELECT value, CONCAT('customer number ', value) AS name FROM GENERATE_SERIES(1, 1048577) ORDER BY 1"),
                Map.of("LAKEPORT_PASSWORD", TestServer.PASSWORD),
                "");
        assertThat(client.status()).as(client.output()).isZero();
        try (ZipFile zip = new ZipFile(file.toFile())) {
            assertThat(new String(
                            zip.getInputStream(zip.getEntry("xl/worksheets/sheet2.xml"))
                                    .readAllBytes(),
                            StandardCharsets.UTF_8))
                    .contains(">name<", "number 1048576<", "number 1048577<")
                    .doesNotContain("number 1048575<");
        }
    }

    @Test
    void parquetHasTheColumnsTypes() throws Exception {
        Path file = write("out.parquet", """
    SELECT '007' AS a, CAST(255 AS tinyint) AS a, CAST(-12345678901234567890.12 AS decimal(38,2)), CAST(1.5 AS money) AS m,
      0x00FF AS bytes, CAST('0001-01-01' AS date) AS d, CAST('9999-12-31 01:02:03.123456' AS datetime2(6)) AS t,
      CAST('2024-01-01 01:00 +01:00' AS datetimeoffset(0)) AS o, CAST(NULL AS real) AS r, CAST('01:02:03' AS time(0)) AS c""");
        assumeTrue(
                Program.run(List.of("python3", "-c", "import pyarrow"), Map.of(), "")
                                .status()
                        == 0,
                "pyarrow is not installed");
        String show =
                "import sys, pyarrow.parquet as p\nt = p.read_table(sys.argv[1])\nfor f, c in zip(t.schema, t.columns): print(f.name, f.type, c[0].as_py())";
        assertThat(Program.run(List.of("python3", "-c", show, file.toString()), Map.of(), "")
                        .output()
                        .lines())
                .containsExactly(
                        "a string 007",
                        "a_2 int16 255",
                        "_3 decimal128(38, 2) -12345678901234567890.12",
                        "m decimal128(19, 4) 1.5000",
                        "bytes binary b'\\x00\\xff'",
                        "d date32[day] 0001-01-01",
                        "t timestamp[us] 9999-12-31 01:02:03.123456",
                        "o timestamp[us, tz=UTC] 2024-01-01 00:00:00+00:00",
                        "r float None",
                        "c time64[us] 01:02:03");
    }

    @Test
    void aFailedRunLeavesNoFile() {
        for (String name : List.of("out.xlsx", "out.parquet", "out.csv")) {
            Run.on(SERVER, "query", "--output", folder.resolve(name).toString(), "SELECT 1 AS n; THROW 50000, 'no', 1")
                    .lines(2);
        }
        assertThat(Run.on(
                                SERVER,
                                "query",
                                "--output",
                                folder.resolve("long.xlsx").toString(),
                                "SELECT REPLICATE(CAST('x' AS varchar(max)), 32768) AS text")
                        .err())
                .contains("column 'text'", "32767");
        assertThat(Run.on(
                                SERVER,
                                "query",
                                "--output",
                                folder.resolve("two.parquet").toString(),
                                "SELECT 1; SELECT 2")
                        .err())
                .contains("holds one result");
        assertThat(folder).isEmptyDirectory();
    }

    private Path write(String name, String sql) {
        Path file = folder.resolve(name);
        assertThat(Run.on(SERVER, "query", "--output", file.toString(), sql).lines(0))
                .isEmpty();
        return file;
    }
}
