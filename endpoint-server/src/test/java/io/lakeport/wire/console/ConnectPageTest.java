package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.app.cli.Lakeport;
import io.lakeport.clients.Toolbox;
import io.lakeport.testing.Program;
import io.lakeport.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Each string on the console's Connect page connects as it is shown, with the certificate that the page gives. */
@Tag("long")
class ConnectPageTest {
    private static final String QUERY = "SELECT DB_NAME()";
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @RegisterExtension
    static final Console CONSOLE = new Console((settings, folder) -> {});

    @TempDir
    static Path folder;

    private static final Map<String, String> SHOWN = new HashMap<>();

    @BeforeAll
    static void readThePage() throws Exception {
        Browser browser = CONSOLE.signIn("sa", "#connect");
        List<String> strings = browser.texts(".copyable code");
        for (String title : browser.texts(".copyable strong")) {
            SHOWN.put(title, strings.get(SHOWN.size()).replace("PASSWORD", TestServer.PASSWORD));
        }
        browser.screenshots("connect");
        browser.click("lakeport.pem");
        Files.write(folder.resolve("lakeport.pem"), browser.downloaded("lakeport.pem"));
    }

    @Test
    void powerBiGetsItsFileWithoutASecondSignIn() throws Exception {
        CONSOLE.browser.click("lh_raw.pbids");
        assertThat(new String(CONSOLE.browser.downloaded("lh_raw.pbids"), StandardCharsets.UTF_8))
                .contains("\"server\":\"127.0.0.1," + CONSOLE.server.port(), "DirectQuery");
    }

    @Test
    void bothJdbcDrivers() throws Exception {
        Path program = Files.writeString(folder.resolve("Connect.java"), """
                class Connect {
                    public static void main(String[] given) throws Exception {
                        System.out.println(java.sql.DriverManager.getConnection(given[0], "sa", given[1]).getCatalog());
                    }
                }""");
        for (String driver : List.of("Lakeport's JDBC driver", "Microsoft's JDBC driver")) {
            reaches(List.of(
                    JAVA,
                    "-cp",
                    System.getProperty("java.class.path"),
                    program.toString(),
                    SHOWN.get(driver),
                    TestServer.PASSWORD));
        }
    }

    @Test
    void theCommandLine() throws Exception {
        reaches(List.of(
                "sh",
                "-c",
                "lakeport() { \"$JAVA\" " + Lakeport.class.getName() + " \"$@\"; }; " + SHOWN.get("Command line")));
    }

    @Test
    void sqlcmd() throws Exception {
        Assumptions.assumeTrue(Program.isOnPath("sqlcmd"), "sqlcmd is not on PATH");
        reaches(List.of("sh", "-c", SHOWN.get("sqlcmd")));
    }

    @Test
    void odbc() throws Exception {
        String program = "import pyodbc, sys; print(pyodbc.connect(sys.argv[1]).execute('" + QUERY + "').fetchval())";
        reaches(Toolbox.MICROSOFT.commandOnHost(
                CONSOLE.server.port(),
                Path.of("none"),
                Toolbox.script("with_driver.py"),
                "-c",
                program,
                SHOWN.get("ODBC")));
    }

    @Test
    void sqlAlchemy() throws Exception {
        String program =
                "import sqlalchemy, sys; print(sqlalchemy.create_engine(sys.argv[1]).connect().exec_driver_sql('"
                        + QUERY + "').scalar())";
        reaches(Toolbox.PYTHON.commandOnHost(
                CONSOLE.server.port(), Path.of("none"), "-c", program, SHOWN.get("SQLAlchemy")));
    }

    @Test
    void dotNetOnASystemThatTrustsTheCertificate() throws Exception {
        String program = "$c = [System.Data.SqlClient.SqlConnection]::new('" + SHOWN.get(".NET")
                + "'); $c.Open(); $q = $c.CreateCommand(); $q.CommandText = '" + QUERY + "'; $q.ExecuteScalar()";
        reaches(Toolbox.POWERSHELL.commandOnHost(
                CONSOLE.server.port(), folder.resolve("lakeport.pem"), "-NoProfile", "-Command", program));
    }

    /** Runs the command in the folder with the certificate. */
    private static void reaches(List<String> command) throws Exception {
        List<String> there = new ArrayList<>(List.of("sh", "-c", "cd \"$0\" && exec \"$@\"", folder.toString()));
        there.addAll(command);
        Map<String, String> environment = Map.of(
                "JAVA",
                JAVA,
                "CLASSPATH",
                System.getProperty("java.class.path"),
                "LAKEPORT_PASSWORD",
                TestServer.PASSWORD,
                "SQLCMDPASSWORD",
                TestServer.PASSWORD);
        Program run = Program.run(there, environment, "");
        assertThat(run.status()).as(run.output()).isZero();
        assertThat(run.output().lines().map(String::strip)).contains(TestServer.DATABASE);
    }
}
