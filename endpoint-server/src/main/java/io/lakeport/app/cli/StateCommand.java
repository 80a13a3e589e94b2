package io.lakeport.app.cli;

import io.lakeport.catalog.state.store.StateBackup;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "state", description = "Backs up and restores definitions, logins and rights.")
final class StateCommand {
    private final Terminal terminal;

    StateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "export", description = "Writes the state to a JSON file. The server may be running.")
    int export(
            @Mixin SettingsOptions settings,
            @Option(names = "--force", description = "Replaces FILE if it exists.") boolean force,
            @Parameters(paramLabel = "FILE") Path file) {
        if (!force && Files.exists(file)) {
            throw new StartException(file + " exists. Give --force to replace it.");
        }
        terminal.note("Exported " + StateBackup.export(configuration(settings), file) + " entries to " + file + ".");
        terminal.note(
                "It leaves out the audit log, the query history, the runs of checks with their rows and unsent alerts,"
                        + " the server's certificate and the configuration.");
        return Lakeport.FINE;
    }

    @Command(name = "import", description = "Replaces the state with an export. Its servers must be stopped.")
    int restore(@Mixin SettingsOptions settings, @Parameters(paramLabel = "FILE") Path file) {
        StateBackup.Imported imported = StateBackup.restore(file, configuration(settings));
        terminal.note("Imported " + imported.entries() + " entries.");
        imported.earlier().ifPresent(copy -> terminal.note("The state as it was before is in " + copy + "."));
        return Lakeport.FINE;
    }

    private Configuration configuration(SettingsOptions settings) {
        return settings.read(terminal.environment()).build();
    }
}
