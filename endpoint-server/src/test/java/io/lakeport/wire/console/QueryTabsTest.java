package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Patience;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The query tabs, in Chromium. The tests leave pictures in {@code target/screenshots}. */
@Tag("long")
class QueryTabsTest {
    private static final String WAITING = "SELECT session_id FROM sys.dm_exec_requests WHERE command = 'WAITFOR'";

    @RegisterExtension
    static final Console CONSOLE = new Console((settings, folder) -> {});

    @Test
    void aTabKeepsItsSessionAndShowsItsTransaction() throws Exception {
        CONSOLE.admin.run("CREATE VIEW kept AS SELECT 1 AS one");
        Browser browser = CONSOLE.signIn("sa", "");
        browser.run("SELECT 7 AS n INTO #mine; SET DATEFORMAT dmy; BEGIN TRAN");
        browser.run("DROP VIEW kept");
        browser.reload();
        assertThat(browser.texts(".session .badge")).containsExactly("Open transaction");

        browser.click("New tab");
        assertThat(browser.run("USE master; SELECT * FROM #mine")).isEqualTo("Failed");
        browser.click("Query 1");
        assertThat(browser.written()).isEqualTo("DROP VIEW kept");
        browser.run("ROLLBACK; SELECT one, n, MONTH('01/02/2024'), DB_NAME() FROM kept, #mine");
        assertThat(browser.rows()).containsExactly("1|7|2|lh_raw");
        assertThat(browser.texts(".session").get(0)).startsWith("Session");
    }

    @Test
    void aSecondWindowSharesTheDraftAndTheSignIn() throws Throwable {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.write("SELECT 'old'");
        browser.inAnotherWindow(() -> browser.write("SELECT 'new'"));
        Patience.until(() -> browser.written().equals("SELECT 'new'"));
        browser.click("Run");
        assertThat(browser.rows()).containsExactly("new");

        browser.inAnotherWindow(() -> {
            browser.click("Sign out");
            browser.texts("#sign-in");
        });
        browser.texts("#sign-in");
        Patience.until(() -> browser.evaluate("document.querySelector('.tabulator-row')") == null);
    }

    @Test
    void aNarrowWindowShowsTheCurrentTabAndLeavesTheTree() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "#query");
        browser.narrow();
        for (int i = 0; i < 5; i++) {
            browser.click("New tab");
        }
        assertThat(browser.evaluate("""
                        (tab => document.elementFromPoint(tab.right - 9, tab.top + 9)?.textContent)(
                            document.querySelector('.tab [aria-selected=true]').getBoundingClientRect())""")).isEqualTo("Query 6");
        browser.click("Tables");
        assertThat(browser.texts("#tree a")).contains("sales");
        browser.click("Query");
        assertThat(browser.evaluate("document.querySelector('main').checkVisibility()"))
                .isEqualTo(true);
    }

    @Test
    void nothingRunsInPlaceOfALostSession() throws Exception {
        CONSOLE.admin.run("CREATE VIEW spared AS SELECT 1 AS one");
        Browser browser = CONSOLE.signIn("sa", "");
        browser.run("BEGIN TRAN; SELECT @@SPID");
        // A hidden page does not ask after its session, so it is the run that finds the loss.
        browser.evaluate("void Object.defineProperty(document, 'hidden', {value: true})");
        CONSOLE.admin.run("KILL " + browser.rows().get(0));
        assertThat(browser.run("DROP VIEW spared")).isEqualTo("Not");
        assertThat(browser.texts(".lost").get(0)).startsWith("Nothing was run.");
        browser.screenshots("lost-session");
        browser.run("SELECT one, @@TRANCOUNT FROM spared");
        assertThat(browser.rows()).containsExactly("1|0");
    }

    @Test
    void aMessageComesAtOnceAndCancelKeepsTheSession() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.start("SELECT 1 AS n INTO #t; PRINT 'first'; WAITFOR DELAY '01:00:00'");
        Patience.until(() -> browser.texts(".messages p").contains("first"));
        browser.click("Cancel");
        assertThat(browser.verdict()).isEqualTo("Cancelled");
        Patience.until(() -> CONSOLE.admin.rows(WAITING).isEmpty());
        assertThat(browser.run("SELECT * FROM #t")).isEqualTo("Done");
    }

    @Test
    void theEditorCompletesMarksErrorsAndWorksByKeyboard() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.write("SELECT * FROM stockline");
        browser.press(".");
        assertThat(browser.texts(".CodeMirror-hint")).contains("sales", "stores");
        browser.press(Keys.ESCAPE);
        browser.write("SELECT * FROM stockline.stores AS s WHERE s.store_n");
        browser.press(Keys.chord(Keys.CONTROL, " "));
        assertThat(browser.texts(".CodeMirror-hint")).containsExactly("store_name");
        browser.press(Keys.ENTER, " > DATEDIFF_");
        browser.press(Keys.chord(Keys.CONTROL, " "));
        assertThat(browser.texts(".CodeMirror-hint")).containsExactly("DATEDIFF_BIG");
        browser.press(Keys.ESCAPE);

        browser.write("");
        browser.press(Keys.TAB);
        assertThat(browser.written()).isEqualTo("    ");
        browser.press(Keys.F5);
        assertThat(browser.texts(".status")).containsExactly("There is nothing to run.");
        browser.press(Keys.ESCAPE, Keys.TAB);
        assertThat(browser.evaluate("document.activeElement.textContent")).isEqualTo("Run");

        assertThat(browser.run("SELECT region,\n  COUNT(*),\n  store_name\nFROM stockline.stores GROUP BY region"))
                .isEqualTo("Failed");
        assertThat(browser.texts(".messages .error").get(0)).startsWith("Error 8120, line 3:");
        assertThat(browser.evaluate("document.querySelector('.faulty').parentNode.querySelector('pre').textContent"))
                .isEqualTo("  store_name");
        browser.screenshots("error");
    }

    @Test
    void aPlanRunsNothingAndEarlierQueriesAreListed() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.write(
                "SELECT SUM(amount) FROM stockline.sales; SET SHOWPLAN_TEXT OFF; SET NOEXEC ON; SET NOEXEC OFF\nGO\n"
                        + "CREATE VIEW planned AS SELECT 1 AS one\nGO\nSET FMTONLY ON");
        browser.click("Plan");
        assertThat(browser.texts("pre.plan").get(0)).contains("Scan lh_raw.stockline.sales");
        browser.verdict();
        browser.run("SELECT OBJECT_ID('planned')");
        assertThat(browser.rows()).containsExactly("NULL");
        browser.click("Earlier queries");
        browser.clickOn(".earlier-query");
        assertThat(browser.texts("[role=tab][aria-selected=true]")).containsExactly("Query 2");
        assertThat(browser.written()).isEqualTo("SELECT OBJECT_ID('planned')");
        browser.screenshots("earlier-queries");
        browser.click("Copy link");
        Patience.until(() -> browser.clipboard().endsWith("#query/lh_raw/SELECT%20OBJECT_ID('planned')"));
    }

    @Test
    void theGridSortsFiltersCopiesAndKeepsValuesExact() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.run("""
                SELECT * FROM (VALUES (9007199254740993, N'<b>=1+1</b>', 16793404.94e0), (9007199254740992, N'=1+1', NULL),
                    (10, REPLICATE(N'日本語', 13), 2e0)) AS t(n, [<i>label], [constructor])""");
        assertThat(browser.texts(".tabulator-col-title span")).containsExactly("n", "<i>label", "constructor");
        browser.clickOn(".tabulator-col-title span");
        browser.type("[aria-label='Filter n']", "> 10");
        Patience.until(() -> browser.rows().size() == 2);
        assertThat(browser.rows())
                .containsExactly("9007199254740992|=1+1|NULL", "9007199254740993|<b>=1+1</b>|16793404.94");
        browser.click("Copy with headers");
        Patience.until(() -> browser.clipboard().startsWith("n\t<i>label\tconstructor\n9007199254740992\t'=1+1\t\n"));
        browser.clickOn(".tabulator-row .tabulator-cell[tabulator-field='1']");
        browser.press(Keys.chord(Keys.CONTROL, "c"));
        Patience.until(() -> browser.clipboard().equals("=1+1"));

        browser.run("SELECT REPLICATE(N'日本語', 30)");
        browser.clickOn(".tabulator-row .tabulator-cell[tabulator-field='0']");
        assertThat(browser.texts(".whole-value")).containsExactly("日本語".repeat(30));
    }

    @Test
    void aMillionRowsScrollAndDownloadsRunNothing() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.run(
                "SELECT value FROM GENERATE_SERIES(1, 1000000) ORDER BY value\nGO\nCREATE VIEW once AS SELECT 1 AS one");
        assertThat(browser.texts(".extent")).containsExactly("1,000,000 rows");
        browser.rows();
        Patience.until(() -> {
            browser.evaluate("document.querySelector('.tabulator-tableholder').scrollTo(0, 1e9)");
            return browser.rows().contains("1000000");
        });
        CONSOLE.admin.run("DROP VIEW once");
        browser.click("CSV");
        assertThat(new String(browser.downloaded("result.csv"), StandardCharsets.UTF_8)
                        .lines()
                        .toList())
                .hasSize(1_000_001)
                .endsWith("1000000");
        assertThat(CONSOLE.admin.rows("SELECT OBJECT_ID('once')")).containsExactly("NULL");
    }

    @Test
    void aResultIsAChartAndThreeFiles() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.run("""
                -- Which stores sell the most?
                SELECT TOP 12 st.store_name, COUNT(*) AS sales, SUM(sa.amount) AS revenue
                FROM stockline.sales AS sa
                JOIN stockline.stores AS st ON st.store_id = sa.store_id
                WHERE sa.sale_date >= '2023-01-01'
                GROUP BY st.store_name
                ORDER BY revenue DESC""");
        browser.rows();
        browser.screenshots("grid");
        browser.click("Chart");
        assertThat(browser.chart()).hasSize(12);
        browser.screenshots("chart");

        browser.run("SELECT 2 * value AS total, DATEADD(day, value, '20220101') AS day FROM GENERATE_SERIES(1, 1096)");
        browser.click("Chart");
        browser.click("sales");
        browser.click("Files");
        browser.texts("main h1");
        browser.goTo("#query");
        browser.texts("canvas");
        assertThat(
                        browser.evaluate(
                                "(c => c.config.type + c.data.datasets[0].label + c.scales.x.max)(Chart.getChart(document.querySelector('canvas')))"))
                .isEqualTo("linetotal1095");

        browser.run("SELECT * FROM (VALUES (N'=1+1', -2.50), (N'å,b', NULL)) AS t(label, n) ORDER BY label");
        browser.click("CSV");
        assertThat(new String(browser.downloaded("result.csv"), StandardCharsets.UTF_8).lines())
                .containsExactly("\ufefflabel,n", "'=1+1,-2.50", "\"å,b\",");
        assertThat(browser.texts(".result .warning").get(0)).contains("apostrophe");
        browser.click("Excel");
        assertThat(unzipped(browser.downloaded("result.xlsx")))
                .contains(">=1+1<")
                .doesNotContain("<f>");
        browser.click("Parquet");
        assertThat(new String(browser.downloaded("result.parquet"), StandardCharsets.ISO_8859_1))
                .startsWith("PAR1")
                .endsWith("PAR1")
                .contains("label");

        assertThat(browser.run("SELECT 1 / (value - 5000) FROM GENERATE_SERIES(1, 9000)"))
                .isEqualTo("Failed");
        assertThat(browser.texts("main a, main button")).doesNotContain("CSV");
    }

    private static String unzipped(byte[] archive) throws IOException {
        Path file = Files.write(Files.createTempFile("result", ".xlsx"), archive);
        StringBuilder all = new StringBuilder();
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                all.append(new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
            }
        } finally {
            Files.delete(file);
        }
        return all.toString();
    }
}
