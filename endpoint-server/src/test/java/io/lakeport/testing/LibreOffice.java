package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Opens workbooks in a real spreadsheet. */
public final class LibreOffice {
    private LibreOffice() {}

    /** As CSV, with each value as it is shown. Cells of text are in quotes, and no others. */
    public static List<String> firstSheet(Path workbook) throws IOException, InterruptedException {
        assumeTrue(Program.isOnPath("soffice"), "LibreOffice is not installed");
        Path folder = workbook.resolveSibling("office");
        Program office = Program.run(
                List.of(
                        "soffice",
                        "-env:UserInstallation=" + folder.toUri(),
                        "--headless",
                        "--convert-to",
                        "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,true",
                        "--outdir",
                        folder.toString(),
                        workbook.toString()),
                Map.of("LC_ALL", "C.UTF-8"),
                "");
        assertThat(office.status()).as(office.output()).isZero();
        return Files.readAllLines(
                folder.resolve(workbook.getFileName().toString().replace(".xlsx", ".csv")));
    }
}
