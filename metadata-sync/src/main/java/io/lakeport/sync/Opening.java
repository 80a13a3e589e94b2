package io.lakeport.sync;

import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks the configured folders at the start. A local one must exist. Nothing that an object store answers ends the start:
 * a paused capacity, a firewall and an expired secret all look like mistakes, and the other lakehouses are needed anyway.
 */
final class Opening {
    private static final Logger LOG = LoggerFactory.getLogger(Opening.class);
    private static final int PATIENCE_SECONDS = 5;

    private final Roots roots;
    private final Sandbox storage;
    private final StorageThreads threads;
    private final List<CompletableFuture<Boolean>> probes = new ArrayList<>();

    Opening(Roots roots, Sandbox storage, StorageThreads threads) {
        this.roots = roots;
        this.storage = storage;
        this.threads = threads;
    }

    Location folder(String role, String text, boolean isLakehouse) {
        Location folder = storage.spelled(Location.of(text));
        try {
            threads.call(() -> {
                roots.add(folder, isLakehouse);
                return folder;
            });
        } catch (LakehouseException failure) {
            throw cannotOpen(role, text, failure);
        }
        if (!folder.isLocal()) {
            probe(role, folder, () -> storage.isFolder(folder));
        }
        return folder;
    }

    /** Starts to ask a store for a folder, beside the other probes. */
    void probe(String role, Location folder, BooleanSupplier exists) {
        probes.add(threads.start(() -> {
                    try {
                        if (!exists.getAsBoolean()) {
                            throw Kind.UNAVAILABLE.because("the folder does not exist, or is empty");
                        }
                    } catch (LakehouseException failure) {
                        // A URL as it was given can hold a signature.
                        LakehouseException named = cannotOpen(role, folder.toString(), failure);
                        if (failure.isOfBadSettings()) {
                            throw named;
                        }
                        LOG.warn("{}. It is served as soon as the store allows.", named.getMessage());
                    }
                    return true;
                })
                .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS));
    }

    /** @throws LakehouseException if an address or its settings are wrong in themselves */
    void awaitProbes() {
        probes.forEach(threads::await);
    }

    private static LakehouseException cannotOpen(String role, String place, LakehouseException failure) {
        return Kind.UNAVAILABLE.because("Cannot open " + role + " at " + place + ": " + failure.reason(), failure);
    }
}
