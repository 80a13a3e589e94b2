package io.lakeport.app.cli;

import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "query",
        description = "Runs T-SQL on a server and prints the results.",
        footer = ConnectionOptions.SIGN_IN_HELP)
final class QueryCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ConnectionOptions server = new ConnectionOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Option(names = "--fail-if-rows", description = "Exits with status 1 if any row comes back.")
    private boolean failIfRows;

    @Option(
            names = "--transaction",
            description = "Runs all batches in one transaction: each table keeps one version, and an error undoes all.")
    private boolean transaction;

    @Mixin
    private ScriptVariables variables = new ScriptVariables();

    @Mixin
    private ScriptFiles scripts = new ScriptFiles();

    @Option(names = "--file", paramLabel = "F", description = "Reads the SQL from a file. GO lines separate batches.")
    private @Nullable Path file;

    @Parameters(arity = "0..1", paramLabel = "SQL", description = "The SQL to run.")
    private @Nullable String sql;

    QueryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, IOException {
        List<ScriptBatches.Batch> batches = batches();
        try (Output results = output.open(terminal);
                SqlClient client = server.connect(terminal)) {
            BatchPrinter printer = new BatchPrinter(terminal, results::start);
            if (transaction) {
                client.run("SET XACT_ABORT ON; SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRANSACTION", printer);
            }
            for (ScriptBatches.Batch batch : batches) {
                client.run(batch, printer);
            }
            if (transaction) {
                client.run("COMMIT", printer);
            }
            // Closing would undo the script's work without a word.
            client.run(
                    "IF @@TRANCOUNT > 0 THROW 50000, 'The script left a transaction open, so it is rolled back.', 1",
                    printer);
            results.finish();
            return failIfRows && printer.rows() > 0 ? Lakeport.ROWS_FOUND : Lakeport.FINE;
        }
    }

    private List<ScriptBatches.Batch> batches() {
        if (file != null && sql != null) {
            throw new StartException("Give the SQL or --file, not both.");
        }
        String script = file == null ? Objects.toString(sql, "") : scripts.read(file);
        List<ScriptBatches.Batch> batches = ScriptBatches.split(script, variables.values(terminal));
        // A comparison whose file is empty must not pass as "no rows".
        if (batches.isEmpty()) {
            throw new StartException("There is no SQL to run. Give it as an argument, or with --file.");
        }
        return batches;
    }
}
