package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The pages beside the query tabs, in Chromium. The tests leave pictures in {@code target/screenshots}. */
@Tag("long")
class PagesTest {
    private static final String ODD_NAME = "<img src=x onerror=alert(1)>']; --/%";

    @RegisterExtension
    static final Console CONSOLE = new Console((settings, folder) -> {});

    @Test
    void aTableShowsItsStateColumnsRowsHistoryAndFiles() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "");
        browser.type("#filter", "nothing");
        assertThat(browser.texts("#no-match")).containsExactly("No table has that name.");
        browser.type("#filter", Keys.chord(Keys.CONTROL, "a"), "stockline.SALES");
        assertThat(browser.texts("#tree a")).containsExactly("sales");
        browser.click("sales");
        assertThat(browser.texts(".facts dd")).startsWith("In sync", "35", "3,600", "36");
        assertThat(browser.listed()).anyMatch(row -> row.startsWith("amount|decimal("));

        for (String column : List.of("channel", "sale_date", "amount")) {
            browser.click(column);
            Patience.until(() -> browser.texts("h2").contains("Profile of " + column));
            assertThat(browser.chart().stream()
                            .mapToInt(bar -> Integer.parseInt(bar.replaceFirst(".*=", "")))
                            .sum())
                    .isEqualTo(TestServer.SALES);
        }
        assertThat(browser.texts(".low dd")).startsWith("3,600", "0");
        browser.screenshots("profile");

        browser.click("Preview");
        assertThat(browser.texts(".extent")).containsExactly("100 rows");
        browser.reload();
        browser.rows();
        browser.screenshots("preview");
        browser.click("History");
        browser.click("35");
        assertThat(browser.rows()).allMatch(row -> row.endsWith("|insert"));
        assertThat(browser.listed()).hasSize(36);
        browser.screenshots("history");
        browser.click("Files");
        assertThat(browser.chart()).hasSize(8).contains("Under 1 KiB=0", "1 KiB–16 KiB=36");
        browser.screenshots("files");
    }

    @Test
    void aTableWithoutItsFilesShowsItsFault() throws Exception {
        CONSOLE.server.table("hollow").append("SELECT 1 AS n");
        try (Stream<Path> files = Files.list(CONSOLE.server.table("hollow").folder())) {
            Files.delete(files.filter(file -> file.toString().endsWith(".parquet"))
                    .findAny()
                    .orElseThrow());
        }
        CONSOLE.admin.run("EXEC sys.sp_refresh_metadata");
        Browser browser = CONSOLE.signIn("sa", "#table/lh_raw/dbo/hollow");
        assertThat(browser.texts(".facts dd")).startsWith("Error");
        assertThat(browser.texts("main .error").get(0)).contains(".parquet");
        browser.screenshots("broken-table");
    }

    @Test
    void namesAndValuesStayText() throws Exception {
        String odd = "[" + ODD_NAME.replace("]", "]]") + "]";
        CONSOLE.admin.run("CREATE VIEW stockline." + odd + " AS SELECT '<b>bold</b>' AS " + odd);
        Browser browser = CONSOLE.signIn("sa", "");
        browser.write("SELECT 'draft'");
        browser.click(ODD_NAME);
        assertThat(browser.texts("main h1")).containsExactly("stockline." + ODD_NAME);
        browser.listed();
        browser.clickOn("tbody a");
        assertThat(browser.chart()).containsExactly("<b>bold</b>=1");
        browser.click("Query");
        browser.click("Run");
        assertThat(browser.rows()).containsExactly("<b>bold</b>");
        assertThat(browser.texts(".tabulator-col-title span")).containsExactly(ODD_NAME);
        browser.click("Query 1");
        assertThat(browser.written()).isEqualTo("SELECT 'draft'");
    }

    @Test
    void aUserSeesOnlyWhatSqlWouldShow() throws Exception {
        CONSOLE.admin.addLogin("ann");
        CONSOLE.admin.run("GRANT SELECT (store_name) ON stockline.stores TO ann");
        Browser browser = CONSOLE.signIn("ann", "");
        assertThat(browser.texts("#tree a")).containsExactly("stores");
        browser.click("stores");
        assertThat(browser.texts(".facts dd")).startsWith("Log is sound", "0", "–", "–", "–");
        browser.click("Preview");
        assertThat(browser.texts(".tabulator-col-title span")).containsExactly("store_name");
        for (String part : List.of("columns/region", "history/0", "files")) {
            browser.goTo("#table/lh_raw/stockline/stores/" + part);
            assertThat(browser.texts("main .error")).singleElement().asString().contains("permission");
        }
    }

    @Test
    void activityRefreshesItselfAndStopHitsOnlyItsRequest() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "#activity");
        // The page's own first queries can be in the list.
        Patience.until(() -> browser.texts(".card .note").contains("Nothing is running."));
        try (Sql other = Sql.asAdministrator(CONSOLE.server)) {
            other.connection().setNetworkTimeout(Runnable::run, 600_000);
            CompletableFuture<Void> waiting =
                    CompletableFuture.runAsync(() -> other.fails(3617, "WAITFOR DELAY '01:00:00'"));
            Patience.until(() -> browser.listed().get(0).startsWith("Running|Stop|WAITFOR"));
            browser.screenshots("activity");
            browser.evaluate("window.oldStop = document.querySelector('tbody button')");
            browser.click("Stop");
            Patience.until(() -> browser.texts(".card .note").contains("The request was stopped."));
            waiting.join();
            browser.evaluate("oldStop.click()");
            assertThat(browser.texts(".card .error").get(0)).contains("has ended");
            other.fails(8134, "SELECT 1 / 0 AS " + "wide".repeat(30));
        }
        Patience.until(() -> browser.listed().stream().anyMatch(row -> row.contains("8134: Divide by zero")));
        assertThat(browser.evaluate("""
                        (text => (text.click(), text.scrollWidth <= text.clientWidth))(
                            [...document.querySelectorAll('.list .text')].find(one => one.textContent.includes('wide')))""")).isEqualTo(true);
    }

    @Test
    void aComparisonBecomesACheckWhosePageFindsTheCommit() throws Exception {
        String rows = "SELECT i::INT AS id, (i * 10)::INT AS total, 'shop ' || i AS shop FROM range(1, 6) r(i)";
        CONSOLE.server.table("old_totals").append(rows);
        CONSOLE.server.table("new_totals").append(rows);
        CONSOLE.admin.run("EXEC sys.sp_refresh_metadata");
        Browser browser = CONSOLE.signIn("sa", "#table/lh_raw/dbo/old_totals");
        browser.click("Compare with…");
        browser.choose("[name=right]", "lh_raw.dbo.new_totals");
        browser.clickOn("[type=checkbox][value=id]");
        browser.clickOn("form.form button");
        Patience.until(() -> browser.texts(".note").contains("The two sides match."));
        browser.type("[name=check]", "store's totals");
        browser.type("[name=schedule]", Keys.chord(Keys.CONTROL, "a"), "0 0 1 1 *");
        browser.click("Save the check");
        Patience.until(() -> browser.texts("main h1").contains("store's totals"));
        browser.click("Run now");
        Patience.until(() -> browser.texts(".facts dd").contains("passed"));

        CONSOLE.server
                .table("new_totals")
                .overwrite(rows.replace("i * 10", "i * 10 + (i = 2)::INT").replace("6)", "5)"));
        browser.click("Run now");
        Patience.until(() -> browser.texts(".facts dd").contains("failed"));
        browser.reload();
        assertThat(browser.rows()).hasSize(2);
        assertThat(browser.chart()).hasSize(2);
        browser.click("Find the commit");
        Patience.until(() -> browser.listed().stream().anyMatch(row -> row.startsWith("lh_raw.dbo.new_totals|1|")));
        browser.screenshots("check");
        browser.click("Pause");
        Patience.until(() -> browser.texts(".facts dd").contains("paused"));
        browser.click("Checks");
        assertThat(browser.listed().get(0)).startsWith("store's totals|failed|").contains("|paused|0 0 1 1 * (");
        browser.screenshots("checks");

        browser.goTo("#compare/lh_raw/[lh_raw].[dbo].[old_totals]/SELECT * FROM new_totals//0/id");
        browser.clickOn("form.form button");
        assertThat(browser.texts(".tabulator-cell.differs")).containsExactly("different", "20", "21", "-1");
        assertThat(browser.texts(".tabulator-cell.unmatched")).containsExactly("only left");
        browser.screenshots("compare");
        browser.type("[name=tolerance]", "1");
        assertThat(browser.texts("main button")).containsExactly("Compare");
        CONSOLE.admin.run("EXEC sys.sp_drop_check 'store''s totals'");
    }

    @Test
    void aSlowCheckOutlastsAReloadAndItsPageShowsItsEnd() throws Exception {
        CONSOLE.admin.run(
                "CREATE FUNCTION endless() RETURNS @t TABLE (n int) AS BEGIN DECLARE @n int = 0; WHILE @n = 0 SET @n = 0; RETURN END",
                "EXEC sys.sp_add_check 'endless', 'SELECT * FROM dbo.endless()', '0 0 1 1 *', @timeout = 600");
        Browser browser = CONSOLE.signIn("sa", "#checks");
        browser.click("Run now");
        Patience.until(() -> browser.listed().get(0).startsWith("endless|running|"));
        browser.reload();
        browser.click("endless");
        assertThat(browser.texts(".facts dd")).startsWith("running");
        browser.screenshots("running-check");
        assertThat(CONSOLE.admin.rows("SELECT is_running + 0 FROM sys.checks WHERE name = 'endless'"))
                .containsExactly("1");
        stopTheCheck();
        Patience.until(() -> browser.texts(".facts dd").contains("error"));

        browser.click("Run now");
        Patience.until(() -> browser.texts(".facts dd").contains("running"));
        stopTheCheck();
        Patience.until(() -> browser.texts(".facts dd").contains("error"));
        CONSOLE.admin.run("EXEC sys.sp_drop_check 'endless'");
        assertThat(browser.complaints()).allMatch(line -> line.contains("query?detached"));
        browser.leave();
    }

    private static void stopTheCheck() throws Exception {
        List<String> requests = CONSOLE.admin.rows("""
                SELECT r.dist_statement_id FROM sys.dm_exec_requests r CROSS APPLY sys.dm_exec_sql_text(r.sql_handle) t
                WHERE t.text LIKE 'EXEC sys.sp_run_check%'""");
        CONSOLE.admin.run("KILL '" + requests.get(0) + "'");
    }
}
