package io.lakeport.app.cli;

import io.lakeport.config.StartException;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "script",
        description = "Prints a lakehouse's definitions and rights as T-SQL that can be run again.",
        footer = ConnectionOptions.SIGN_IN_HELP)
final class ScriptCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ConnectionOptions server = new ConnectionOptions();

    ScriptCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws SQLException, IOException {
        if (server.database().isEmpty()) {
            throw new StartException("Name the lakehouse with --database.");
        }
        StringJoiner script = new StringJoiner("\nGO\n\n", "", "\nGO\n");
        try (SqlClient client = server.connect(terminal)) {
            client.run(connection -> {
                try (Statement statement = connection.createStatement();
                        ResultSet batches = statement.executeQuery("EXEC sys.sp_script")) {
                    while (batches.next()) {
                        script.add(batches.getString(1));
                    }
                }
            });
        }
        terminal.out().print(script);
        terminal.checkOutput();
        return Lakeport.FINE;
    }
}
