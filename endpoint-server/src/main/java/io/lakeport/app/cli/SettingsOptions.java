package io.lakeport.app.cli;

import io.lakeport.config.Configuration;
import io.lakeport.config.ConfigurationFile;
import io.lakeport.config.StateLogin;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which server is meant: its file, its state and its address. */
final class SettingsOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings. Flags win over it.")
    private @Nullable Path file;

    @Option(
            names = "--state",
            paramLabel = "DIR|URL",
            description = "Where the server keeps its own data: a folder (.lakeport), or a jdbc:postgresql: URL.")
    private @Nullable String state;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on (127.0.0.1).")
    private @Nullable String host;

    Configuration.Builder read(Map<String, String> environment) {
        Configuration.Builder builder =
                file == null ? Configuration.builder() : ConfigurationFile.read(file, environment);
        Optional.ofNullable(state).ifPresent(builder::state);
        Optional.ofNullable(host).ifPresent(builder::host);
        Optional.ofNullable(environment.get(StateLogin.PASSWORD_VARIABLE))
                .ifPresent(password -> builder.statePassword(() -> password));
        return builder;
    }
}
