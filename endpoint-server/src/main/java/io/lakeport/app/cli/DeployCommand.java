package io.lakeport.app.cli;

import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.config.StartException;
import io.lakeport.jdbc.LakeportDriver;
import io.lakeport.tsql.result.Counts;
import io.lakeport.tsql.syntax.lexer.Literals;
import io.lakeport.wire.output.Format;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "deploy",
        description = "Brings a lakehouse's definitions and rights to those of a script, in one transaction.",
        footer = ConnectionOptions.SIGN_IN_HELP)
final class DeployCommand implements Callable<Integer> {
    private static final String BEGIN = "SET XACT_ABORT ON; BEGIN TRANSACTION; EXEC sys.sp_begin_deployment";

    private final Terminal terminal;

    @Mixin
    private ConnectionOptions server = new ConnectionOptions();

    @Option(
            names = "--file",
            required = true,
            paramLabel = "F",
            description = "The script, as 'lakeport script' prints one.")
    private Path file = Path.of("");

    @Option(names = "--dry-run", description = "Shows the differences, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--prune", description = "Drops what the script lacks.")
    private boolean prune;

    @Option(names = "--force", description = "Allows it to lift a DENY, a security predicate or a mask.")
    private boolean force;

    @Mixin
    private ScriptVariables variables = new ScriptVariables();

    @Mixin
    private ScriptFiles scripts = new ScriptFiles();

    DeployCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, IOException {
        List<ScriptBatches.Batch> batches = ScriptBatches.split(scripts.read(file), variables.values(terminal));
        if (server.database().isEmpty()) {
            throw new StartException("Name the lakehouse with --database.");
        } else if (batches.isEmpty()) {
            throw new StartException(file + " holds no SQL.");
        }
        Optional<Definitions> wanted = prune ? Optional.of(rehearse(batches)) : Optional.empty();
        BatchPrinter printer = new BatchPrinter(terminal, Format.TABLE);
        try (SqlClient client = server.connect(terminal)) {
            client.run(BEGIN, printer);
            Definitions before = Definitions.of(client);
            if (wanted.isPresent()) {
                drop(before.drops(wanted.get(), true), client, printer);
            }
            run(batches, client, printer);
            if (wanted.isPresent()) {
                drop(Definitions.of(client).drops(wanted.get(), false), client, printer);
            }
            Definitions after = Definitions.of(client);
            List<String> changes = before.changesTo(after);
            changes.forEach(terminal::say);
            wanted.ifPresent(stated -> after.changesTo(stated)
                    .forEach(left -> terminal.note("The script cannot do this to what exists: " + left)));
            client.run("EXEC sys.sp_end_deployment", printer);
            if (!force) {
                client.run("EXEC sys.sp_keep_protections", printer);
            }
            client.run(dryRun ? "ROLLBACK" : "COMMIT", printer);
            String count = Counts.of(changes.size(), "difference") + ".";
            terminal.note(dryRun ? "Nothing was changed. The dry run found " + count : "Deployed " + count);
        }
        return Lakeport.FINE;
    }

    /** What a script states shows when it runs in an empty database. The server never commits that. */
    private Definitions rehearse(List<ScriptBatches.Batch> batches) throws SQLException, IOException {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        BatchPrinter silent = new BatchPrinter(new Terminal(Map.of(), nowhere, nowhere), Format.CSV);
        try (SqlClient client = server.connect(terminal)) {
            client.run(BEGIN + " @rehearsal = 1", silent);
            try {
                run(batches, client, silent);
            } catch (StartException e) {
                throw new StartException(
                        "With --prune, the script must run in a database without definitions. " + e.getMessage(), e);
            }
            return Definitions.of(client);
        }
    }

    private void run(List<ScriptBatches.Batch> batches, SqlClient client, BatchPrinter printer)
            throws SQLException, IOException {
        for (ScriptBatches.Batch batch : batches) {
            client.run(batch, printer);
            client.run(
                    "IF DB_ID() <> DB_ID(" + Literals.unicode(server.database())
                            + ") THROW 50000, 'The script must stay in its database.', 1",
                    printer);
        }
        client.run(
                "IF @@TRANCOUNT <> 1 THROW 50000, 'The script must end the transactions that it begins, and no other.', 1",
                printer);
    }

    private static void drop(List<String> statements, SqlClient client, BatchPrinter printer) throws IOException {
        for (String statement : statements) {
            try {
                client.run(statement, printer);
            } catch (SQLException e) {
                throw new StartException(statement + " failed. " + LakeportDriver.describe(e), e);
            }
        }
    }
}
