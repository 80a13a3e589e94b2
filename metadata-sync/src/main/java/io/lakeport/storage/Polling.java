package io.lakeport.storage;

import java.time.Duration;

/**
 * How the watcher polls object stores, where requests cost money.
 *
 * @param shortest the pause after a change; it grows towards {@code longest} while nothing changes
 * @param allTables whether it polls every table, and not only those that something in the background depends on
 */
public record Polling(Duration shortest, Duration longest, boolean allTables) {
    public static final Polling DEFAULT = new Polling(Duration.ofSeconds(2), Duration.ofSeconds(60), false);
}
