package io.lakeport.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.wire.tls.ServerCertificate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/connecting.md. Only the host, the port, the password and the certificate's path are filled in. */
@Tag("long")
@Timeout(180)
class ConnectingManualTest {
    private static final String COUNT = "SELECT COUNT(*) FROM stockline.sales";
    private static final String SALES = String.valueOf(TestServer.SALES);

    private static TestServer server;
    private static String manual;
    private static Path pem;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = TestServer.start();
        manual = Files.readString(Path.of("../docs/connecting.md"));
        pem = Files.writeString(
                folder.resolve("lakeport.pem"),
                ServerCertificate.of(server.configuration()).publicPem());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void jdbc() throws Exception {
        try (Sql sa =
                new Sql(DriverManager.getConnection(example("(?m)^(jdbc:sqlserver:.*)$"), "sa", TestServer.PASSWORD))) {
            assertThat(sa.rows(COUNT)).containsExactly(SALES);
        }
    }

    @Test
    void dotNet() throws Exception {
        String script = "$c = [System.Data.SqlClient.SqlConnection]::new('" + example("(?m)^(Server=.*)$")
                + "'); $c.Open(); [System.Data.SqlClient.SqlCommand]::new('" + COUNT + "', $c).ExecuteScalar()";
        assertThat(run(Toolbox.POWERSHELL, "-NoProfile", "-Command", script)).isEqualTo(SALES);
    }

    @Test
    void odbc() throws Exception {
        String code = "import pyodbc; print(pyodbc.connect('" + example("(?m)^(Driver=.*)$") + "').execute('" + COUNT
                + "').fetchval())";
        assertThat(run(Toolbox.MICROSOFT, Toolbox.script("with_driver.py"), "-c", code))
                .isEqualTo(SALES);
    }

    @Test
    void sqlcmd() throws Exception {
        String arguments = example("`sqlcmd (.*?)`") + " -h -1 -W -Q";
        assertThat(run(
                        Toolbox.SQLCMD,
                        Stream.concat(Stream.of(arguments.split(" ")), Stream.of(COUNT))
                                .toArray(String[]::new)))
                .isEqualTo(SALES);
    }

    @Test
    void pandasThroughBothDrivers() throws Exception {
        String code = "import pandas, sqlalchemy\n" + example("(?s)```python\n(engine.*?)```") + "print(len(sales))";
        String throughOdbc = code.replaceFirst("mssql\\+pymssql[^\"]*", example("`(mssql\\+pyodbc.*?)`"));

        assertThat(run(Toolbox.PYTHON, "-c", code)).isEqualTo(SALES);
        assertThat(run(Toolbox.PYTHON, Toolbox.script("with_driver.py"), "-c", throughOdbc))
                .isEqualTo(SALES);
    }

    @Test
    void polars() throws Exception {
        String code = "import polars\n" + example("(?s)```python\n(uri.*?)```")
                + "print(len(sales), sales['sale_date'].dtype)";
        assertThat(run(Toolbox.POLARS, "-c", code)).isEqualTo(SALES + " Date");
    }

    @Test
    void r() throws Exception {
        // As in an active conda environment whose FreeTDS is registered.
        String register =
                "Sys.setenv(ODBCSYSINI = tempdir(), PATH = paste0(R.home(), '/../../bin:', Sys.getenv('PATH')));"
                        + " writeLines(c('[FreeTDS]', paste0('Driver=', R.home(), '/../libtdsodbc.so')),"
                        + " file.path(tempdir(), 'odbcinst.ini'))\n";
        String code = register + example("(?s)```r\n(.*?)```") + "cat(nrow(sales), sort(tables), '\\n')";
        assertThat(run(Toolbox.R, "-e", code)).isEqualTo(SALES + " products sales stores");
    }

    @Test
    void dbt() throws Exception {
        try (Sql sa = Sql.asAdministrator(server)) {
            sa.addLogin("builder");
            sa.addLogin("analyst");
            sa.run("ALTER ROLE db_owner ADD MEMBER builder");
        }
        String found = run(
                Toolbox.MICROSOFT,
                Toolbox.script("with_driver.py"),
                Toolbox.script("build_views.py"),
                example("(?s)```yaml\n(.*?)```"));

        assertThat(new ObjectMapper().readTree(found)).isEqualTo(new ObjectMapper().readTree("""
                {"build": ["best_region success", "not_null_revenue_region pass", "revenue success", "unique_revenue_region pass"],
                 "freshness": ["pass"], "documented": ["region", "amount"]}"""));
        try (Sql analyst = Sql.as("analyst", server)) {
            assertThat(analyst.rows("SELECT HAS_PERMS_BY_NAME('reports.best_region', 'OBJECT', 'SELECT')"))
                    .containsExactly("1");
        }
    }

    private static String example(String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(manual);
        assertThat(found.find()).as(pattern).isTrue();
        return found.group(1)
                .replaceAll("\\bhost\\b", "localhost")
                .replace("1433", String.valueOf(server.port()))
                .replaceAll("\\bPASSWORD\\b", TestServer.PASSWORD)
                .replace("/etc/lakeport.pem", pem.toString());
    }

    /** The first line that the program prints, on a machine that trusts the certificate. */
    private static String run(Toolbox toolbox, String... arguments) throws Exception {
        try (Conversation program = new Conversation(toolbox.commandOnHost(server.port(), pem, arguments))) {
            return program.hear().strip();
        }
    }
}
