package io.lakeport.app.cli;

import io.lakeport.app.Server;
import io.lakeport.app.demo.RetailLakehouse;
import io.lakeport.app.demo.RetailStory;
import io.lakeport.config.Configuration;
import io.lakeport.config.Link;
import io.lakeport.config.StartException;
import io.lakeport.jdbc.LakeportDriver;
import io.lakeport.storage.FolderTree;
import io.lakeport.wire.network.Listener;
import io.lakeport.wire.output.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Makes a retailer's sample lakehouse, serves it and says how to connect.")
final class DemoCommand implements Callable<Integer> {
    private static final long MAX_ROWS = 10_000_000_000L;
    private static final int BAR_WIDTH = 36;
    private static final String FIRST_QUERY = """
            SELECT TOP 5 st.store_name, COUNT(*) AS sales, SUM(sa.amount) AS revenue
            FROM stockline.sales AS sa JOIN stockline.stores AS st ON st.store_id = sa.store_id
            GROUP BY st.store_name ORDER BY revenue DESC""";

    @SuppressWarnings("InlineFormatString")
    private static final String HOW_TO_CONNECT = """

            Lakeport is serving. Connect with any SQL Server tool, and tell it to trust the server's certificate:

              Server     127.0.0.1,%1$d
              Database   lh_raw
              User       sa
              Password   %2$s
              JDBC       jdbc:lakeport://127.0.0.1:%1$d/lh_raw?trustServerCertificate=true

            Or open the console in a browser, with the same user and password:

              Console    http://127.0.0.1:%3$d/

            Or, in another terminal:

              bin/lakeport query --server 127.0.0.1:%1$d --database lh_raw --user sa --trust-server-certificate \\
                "SELECT TOP 10 * FROM stockline.products"

            The database old_reports does not agree with the lakehouse. docs/tutorial.md finds out why.

            Press Ctrl+C to stop.""";

    private final Terminal terminal;

    @Option(names = "--rows", paramLabel = "N", description = "How many sales to make (360000). Full size is 41200000.")
    private long rows = 360_000;

    @Option(names = "--folder", paramLabel = "DIR", description = "Where the sample is kept (.lakeport/demo).")
    private Path folder = Path.of(".lakeport", "demo");

    @Mixin
    private PortOptions ports = new PortOptions();

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, SQLException {
        if (rows < 1 || rows > MAX_ROWS) {
            throw new StartException("--rows takes a number from 1 to " + MAX_ROWS + ".");
        }
        String given = terminal.environment().get(Configuration.SA_PASSWORD_VARIABLE);
        String password = given == null ? randomPassword() : given;
        Path lakehouse = folder.resolve("retail-" + rows).toAbsolutePath();
        Path oldReports = lakehouse.resolveSibling("old-reports-" + rows + ".db");
        // A state of its own, so that the demo never resets the password of a real server.
        Configuration.Builder builder = Configuration.builder()
                .state(folder.resolve("state").toString())
                .lakehouse("lh_raw", lakehouse.toString())
                .link("old_reports", Link.to("jdbc:sqlite:" + oldReports.toUri()))
                .saPassword(password);
        ports.applyTo(builder);
        Configuration configuration = builder.build();
        if (!Files.exists(lakehouse)) {
            // A port in use should not be news after a long wait.
            new Listener(configuration.host(), configuration.port(), "--port", 1).close();
            write(lakehouse);
        }
        RetailStory.add(lakehouse, oldReports);
        terminal.say("The sample lakehouse is " + lakehouse + "\n");
        try (Server server = Server.start(configuration)) {
            runFirstQuery(server.port(), password);
            String shown = given == null ? password : "the value of " + Configuration.SA_PASSWORD_VARIABLE;
            terminal.say(String.format(Locale.ROOT, HOW_TO_CONNECT, server.port(), shown, server.httpPort()));
            return ServeCommand.serveUntilStopped(server);
        }
    }

    /** The lakehouse gets its name only when it is whole, so a demo that was interrupted starts again. */
    private void write(Path lakehouse) throws IOException {
        Path draft = lakehouse.resolveSibling(lakehouse.getFileName() + ".unfinished");
        try {
            Files.createDirectories(draft);
        } catch (IOException e) {
            throw new StartException("Cannot write in " + folder + ". Choose another folder with --folder.", e);
        }
        FolderTree.delete(draft);
        if (Ansi.AUTO.enabled()) {
            showProgress(0);
            RetailLakehouse.write(draft, rows, this::showProgress);
            terminal.say("");
        } else {
            // Only a terminal can draw over a line.
            terminal.note(String.format(Locale.ROOT, "Writing %,d sales.", rows));
            RetailLakehouse.write(draft, rows, written -> {});
        }
        Files.move(draft, lakehouse);
    }

    private void showProgress(long written) {
        int filled = (int) (written * BAR_WIDTH / rows);
        terminal.out()
                .printf(
                        Locale.ROOT,
                        "\rWriting sales [%s%s] %,d of %,d",
                        "#".repeat(filled),
                        ".".repeat(BAR_WIDTH - filled),
                        written,
                        rows)
                .flush();
    }

    private void runFirstQuery(int port, String password) throws SQLException, IOException {
        Properties properties = new Properties();
        properties.setProperty("user", "sa");
        properties.setProperty("password", password);
        properties.setProperty("trustServerCertificate", "true");
        terminal.say(FIRST_QUERY + "\n");
        try (Connection connection =
                        new LakeportDriver().open("jdbc:lakeport://127.0.0.1:" + port + "/lh_raw", properties);
                Statement statement = connection.createStatement()) {
            statement.execute(RetailLakehouse.KEYS);
            new BatchPrinter(terminal, Format.TABLE).run(connection, FIRST_QUERY);
        }
    }

    private static String randomPassword() {
        byte[] random = new byte[10];
        new SecureRandom().nextBytes(random);
        return "Demo-" + HexFormat.of().formatHex(random);
    }
}
