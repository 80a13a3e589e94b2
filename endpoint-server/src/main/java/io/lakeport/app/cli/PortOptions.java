package io.lakeport.app.cli;

import io.lakeport.config.Configuration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class PortOptions {
    @Option(names = "--port", paramLabel = "N", description = "The port for SQL clients (1433).")
    private @Nullable Integer port;

    @Option(names = "--http-port", paramLabel = "N", description = "The port for HTTP (8433).")
    private @Nullable Integer httpPort;

    void applyTo(Configuration.Builder builder) {
        Optional.ofNullable(port).ifPresent(builder::port);
        Optional.ofNullable(httpPort).ifPresent(builder::httpPort);
    }
}
