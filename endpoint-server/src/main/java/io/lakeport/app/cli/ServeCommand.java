package io.lakeport.app.cli;

import io.lakeport.app.Server;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Serves lakehouses until it is stopped.",
        footer = "%nLAKEPORT_SA_PASSWORD sets the password of sa. Without it, the first start makes one and shows it.")
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--lakehouse",
            paramLabel = "NAME=LOCATION",
            description = "Serves a folder that holds Tables/ as a database.")
    private List<String> lakehouses = new ArrayList<>();

    @Option(names = "--workspace", paramLabel = "LOCATION", description = "Serves each lakehouse in a folder.")
    private @Nullable String workspace;

    @Option(names = "--allow-location", paramLabel = "LOCATION", description = "Lets shortcuts lead there.")
    private List<String> allowedLocations = new ArrayList<>();

    @Mixin
    private SettingsOptions settings = new SettingsOptions();

    @Mixin
    private PortOptions ports = new PortOptions();

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Configuration configuration = configuration();
        try (Server server = Server.start(
                configuration, password -> terminal.say("The password of sa, shown only once: " + password))) {
            terminal.say("Lakeport is ready on " + configuration.host() + ": SQL on port " + server.port()
                    + ", HTTP on port " + server.httpPort() + ".");
            return serveUntilStopped(server);
        }
    }

    /** Returns only if the thread is interrupted; a signal ends the process once the server has drained. */
    static int serveUntilStopped(Server server) {
        Runtime.getRuntime().addShutdownHook(new Thread(server::drainAndClose, "stop"));
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            server.close();
            Thread.currentThread().interrupt();
        }
        return Lakeport.FINE;
    }

    private Configuration configuration() {
        Configuration.Builder builder = settings.read(terminal.environment());
        ports.applyTo(builder);
        Set<String> names = new HashSet<>();
        for (String lakehouse : lakehouses) {
            String[] parts = lakehouse.split("=", 2);
            if (parts.length < 2 || parts[1].isBlank()) {
                throw new StartException("--lakehouse takes NAME=LOCATION, not '" + lakehouse + "'.");
            }
            if (!names.add(parts[0])) {
                throw new StartException("The lakehouse '" + parts[0] + "' is given twice.");
            }
            builder.lakehouse(parts[0], withHome(parts[1]));
        }
        Optional.ofNullable(workspace).ifPresent(builder::workspace);
        allowedLocations.forEach(builder::allowLocation);
        Optional.ofNullable(terminal.environment().get(Configuration.SA_PASSWORD_VARIABLE))
                .ifPresent(builder::saPassword);
        Configuration configuration = builder.build();
        if (configuration.lakehouses().isEmpty()
                && configuration.links().isEmpty()
                && configuration.workspace() == null) {
            throw new StartException(
                    "There is nothing to serve. Give --lakehouse NAME=LOCATION or --workspace, or try 'lakeport demo'.");
        }
        return configuration;
    }

    /** Some shells leave a tilde alone after an equals sign. */
    private static String withHome(String location) {
        return location.startsWith("~/") ? System.getProperty("user.home") + location.substring(1) : location;
    }
}
