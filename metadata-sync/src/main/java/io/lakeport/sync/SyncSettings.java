package io.lakeport.sync;

import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Polling;
import io.lakeport.storage.Storage;
import java.time.Duration;

/**
 * How lakehouses are reached and watched.
 *
 * @param pollInterval the pause between two rounds of the watcher
 * @param timeout how long a caller waits for storage
 * @param maxStaleness how old a check of a log in an object store may be for a statement to rely on it
 */
public record SyncSettings(
        Storage storage, Duration pollInterval, Duration timeout, Duration maxStaleness, Polling storePolling) {
    public static final SyncSettings DEFAULT =
            new SyncSettings(new LocalStorage(), Duration.ofMillis(750), Duration.ofSeconds(30));

    public SyncSettings(Storage storage, Duration pollInterval, Duration timeout) {
        this(storage, pollInterval, timeout, Duration.ZERO, Polling.DEFAULT);
    }
}
