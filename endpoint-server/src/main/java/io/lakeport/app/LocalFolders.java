package io.lakeport.app;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.storage.Daemons;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Catches a mistyped folder at the start. A mount that hangs is let through: it fails only the queries that read it. */
final class LocalFolders {
    private static final int PATIENCE_SECONDS = 3;

    private LocalFolders() {}

    static void check(Configuration configuration) {
        List<CompletableFuture<Optional<String>>> faults = new ArrayList<>();
        configuration
                .lakehouses()
                .forEach((name, lakehouse) ->
                        faults.add(patiently(() -> fault("The lakehouse '" + name + "'", lakehouse.location()))));
        String workspace = configuration.workspace();
        if (workspace != null) {
            faults.add(patiently(() -> fault("The workspace", workspace)));
        }
        for (CompletableFuture<Optional<String>> fault : faults) {
            fault.join().ifPresent(message -> {
                throw new StartException(message);
            });
        }
    }

    private static Optional<String> fault(String subject, String location) {
        if (location.indexOf(":/") > 1) {
            return Optional.empty();
        }
        Path folder = Path.of(location).toAbsolutePath();
        String start = subject + " cannot be served: " + folder;
        if (!Files.isDirectory(folder)) {
            return Optional.of(start + (Files.exists(folder) ? " is not a folder." : " does not exist."));
        }
        return Files.isReadable(folder) ? Optional.empty() : Optional.of(start + " may not be read.");
    }

    private static CompletableFuture<Optional<String>> patiently(Supplier<Optional<String>> look) {
        return CompletableFuture.supplyAsync(
                        look,
                        task -> Daemons.named("folder-check").newThread(task).start())
                .completeOnTimeout(Optional.empty(), PATIENCE_SECONDS, TimeUnit.SECONDS);
    }
}
