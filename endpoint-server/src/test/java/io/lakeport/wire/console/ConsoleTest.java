package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in Chromium. It leaves a picture of each page in {@code target/screenshots}. */
@Tag("long")
class ConsoleTest {
    private static final String ODD_NAME = "<img src=x onerror=alert(1)>']; --/%";
    private static final String WAITING =
            "SELECT 1 FROM sys.dm_exec_requests r CROSS APPLY sys.dm_exec_sql_text(r.sql_handle) t WHERE t.text LIKE 'WAITFOR%'";

    @TempDir
    static Path downloads;

    private static Browser browser;
    private static TestServer server;
    private static Sql admin;

    @BeforeAll
    static void start() throws Exception {
        browser = new Browser(downloads);
        server = TestServer.start();
        admin = Sql.asAdministrator(server);
        String odd = "[" + ODD_NAME.replace("]", "]]") + "]";
        admin.run("CREATE VIEW stockline." + odd + " AS SELECT '<b>bold</b>' AS " + odd);
        admin.addLogin("ann");
        admin.run("GRANT SELECT (store_name) ON stockline.stores TO ann");
    }

    @AfterEach
    void theBrowserHasNoComplaints() {
        assertThat(browser.complaints()).isEmpty();
    }

    @AfterAll
    static void stop() throws Exception {
        if (browser != null) {
            browser.close();
            admin.close();
            server.close();
        }
    }

    @Test
    void aWrongPasswordIsToldOnThePage() throws Exception {
        browser.signIn(server.httpPort(), "sa", "wröng");
        assertThat(browser.texts(".error")).containsExactly("Login failed for user 'sa'.");
        assertThat(browser.complaints()).singleElement().asString().contains("401");
        browser.screenshot("sign-in");
    }

    @Test
    void aTableShowsItsStateColumnsRowsHistoryAndFiles() throws Exception {
        signIn("sa");
        browser.click("sales");
        assertThat(browser.texts(".facts dd")).startsWith("In sync", "35", "3,600", "36");
        assertThat(browser.rows()).anyMatch(row -> row.startsWith("amount|decimal("));
        browser.screenshot("columns");
        browser.click("Preview");
        assertThat(browser.rows()).hasSize(100);
        browser.screenshot("preview");
        browser.click("History");
        assertThat(browser.rows()).hasSize(36).first().asString().startsWith("35|");
        browser.screenshot("history");
        browser.click("Files");
        assertThat(browser.chart()).hasSize(8).contains("Under 1 KiB=0", "1 KiB–16 KiB=36");
        browser.screenshot("files");
    }

    @Test
    void namesAndValuesStayText() throws Exception {
        signIn("sa");
        browser.click(ODD_NAME);
        assertThat(browser.texts("main h1")).containsExactly("stockline." + ODD_NAME);
        browser.click("Preview");
        assertThat(browser.texts("tr")).containsExactly(ODD_NAME, "<b>bold</b>");
        browser.click("Query");
        browser.click("Run");
        assertThat(browser.rows()).containsExactly("<b>bold</b>");

        browser.run(
                "SELECT CAST(9007199254740993 AS bigint), 12345678901234567890.123456789012345670, NULL AS [constructor]");
        assertThat(browser.rows()).containsExactly("9007199254740993|12345678901234567890.123456789012345670|NULL");
    }

    @Test
    void aUserSeesOnlyWhatSqlWouldShow() throws Exception {
        signIn("ann");
        assertThat(browser.texts("#tree a")).containsExactly("stores");
        browser.click("stores");
        assertThat(browser.texts(".facts dd")).startsWith("In sync", "0", "–", "–", "–");
        browser.click("Preview");
        assertThat(browser.texts("th")).containsExactly("store_name");
        browser.click("Files");
        assertThat(browser.texts(".error")).singleElement().asString().contains("permission");

        assertThat(browser.evaluate("document.cookie + localStorage.length + sessionStorage.length"))
                .isEqualTo("00");
        browser.click("Sign out");
        assertThat(browser.texts("button")).containsExactly("Sign in");
    }

    @Test
    void aResultIsAGridAChartAndAFile() throws Exception {
        signIn("sa");
        browser.run("""
                -- Which stores sell the most?
                SELECT TOP 12 st.store_name, COUNT(*) AS sales, SUM(sa.amount) AS revenue
                FROM stockline.sales AS sa
                JOIN stockline.stores AS st ON st.store_id = sa.store_id
                WHERE sa.sale_date >= '2023-01-01'
                GROUP BY st.store_name
                ORDER BY revenue DESC""");
        assertThat(browser.texts(".cm-keyword")).contains("SELECT", "JOIN");
        assertThat(browser.rows()).hasSize(12);
        browser.screenshot("grid");
        browser.click("Chart");
        assertThat(browser.chart()).hasSize(12);
        browser.screenshot("chart");

        browser.run("SELECT * FROM (VALUES (N'=1+1', -2.50), (N'å,b', NULL)) AS t(label, n) ORDER BY label");
        browser.click("Chart");
        assertThat(browser.chart()).containsExactly("=1+1=-2.5", "å,b=null");
        browser.click("Download CSV");
        assertThat(downloaded()).containsExactly("\ufefflabel,n", "'=1+1,-2.50", "\"å,b\",");
    }

    @Test
    void aLongResultIsCutInTheGridAndWholeInTheFile() throws Exception {
        signIn("sa");
        assertThat(browser.run("SELECT 1; SELECT value FROM GENERATE_SERIES(1, 25000) ORDER BY value"))
                .isEqualTo("Stopped");
        assertThat(browser.texts(".warning")).containsExactly("Incomplete: the first 10,000 rows");
        browser.evaluate("document.querySelectorAll('.grid')[1].scrollTo(0, 1e6)");
        Patience.until(() -> browser.rows().contains("101"));
        browser.click("Run again for a CSV of all rows");
        assertThat(downloaded()).hasSize(25_001).endsWith("25000");

        assertThat(browser.run("PRINT 'first'\nGO\nSELECT 1 / 0")).isEqualTo("Failed");
        assertThat(browser.texts(".messages p"))
                .containsExactly("first", "Error 8134, line 3: Divide by zero error encountered.");
        assertThat(browser.texts("main button")).doesNotContain("Download CSV");
        browser.screenshot("error");
    }

    @Test
    void aQueryIsListedWhileItRunsAndCancelStopsIt() throws Exception {
        signIn("sa");
        browser.start("WAITFOR DELAY '01:00:00'");
        Patience.until(() -> !admin.rows(WAITING).isEmpty());
        browser.click("Activity");
        assertThat(browser.rows().get(0)).startsWith("Running|").endsWith("|Lakeport console|WAITFOR DELAY '01:00:00'");
        browser.screenshot("activity");

        browser.click("Query");
        browser.click("Cancel");
        assertThat(browser.verdict()).isEqualTo("Cancelled");
        Patience.until(() -> admin.rows(WAITING).isEmpty());
        browser.click("Activity");
        assertThat(browser.rows()).anyMatch(row -> row.startsWith("Canceled|") && row.contains("WAITFOR"));
    }

    @Test
    void aCheckCanBeRunAndShowsItsFindings() throws Exception {
        admin.run(
                "EXEC sys.sp_add_check 'store''s name', 'SELECT store_id FROM stockline.stores WHERE store_id = 7', '0 0 1 1 *'");
        signIn("sa");
        browser.click("Checks");
        browser.click("Run now");
        Patience.until(() -> browser.rows().size() == 2);
        browser.click("store's name");
        Patience.until(() -> browser.texts("h2").contains("Runs of store's name"));
        assertThat(browser.rows().get(1)).startsWith("store's name|failed|").contains("|manual|1|", "\"store_id\":7");
        browser.screenshot("checks");
    }

    @Test
    void aConnectionStringConnects() throws Exception {
        signIn("sa");
        browser.type("#filter", "PROD");
        assertThat(browser.texts("#tree a")).containsExactly("products");
        browser.click("Connect");
        String url = browser.texts("code").stream()
                .filter(text -> text.startsWith("jdbc:sqlserver:"))
                .findAny()
                .orElseThrow();
        browser.click("Copy");
        Patience.until(() -> browser.texts("button").contains("Copied"));
        browser.screenshot("connect");
        try (Connection connection =
                DriverManager.getConnection(url + ";trustServerCertificate=true", "sa", TestServer.PASSWORD)) {
            assertThat(connection.getCatalog()).isEqualTo(TestServer.DATABASE);
        }
    }

    private static void signIn(String login) throws Exception {
        browser.signIn(server.httpPort(), login, TestServer.PASSWORD);
        browser.texts("#tree a");
    }

    private static List<String> downloaded() throws Exception {
        Path file = downloads.resolve("result.csv");
        Patience.until(() -> Files.exists(file) && Files.size(file) > 0);
        List<String> lines = Files.readAllLines(file);
        Files.delete(file);
        return lines;
    }
}
