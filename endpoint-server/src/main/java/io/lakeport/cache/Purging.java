package io.lakeport.cache;

import io.lakeport.storage.Daemons;
import io.lakeport.sync.Lakehouses;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops from the cache, every so often, what was made from data that has since been deleted. */
public final class Purging implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Purging.class);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("cache-purge"));

    @SuppressWarnings("FutureReturnValueIgnored") // Closing stops it.
    public Purging(Cache cache, Lakehouses lakehouses, Duration interval) {
        timer.scheduleWithFixedDelay(
                () -> purge(cache, lakehouses), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static void purge(Cache cache, Lakehouses lakehouses) {
        try {
            cache.purge(lakehouses::knownSnapshots);
            lakehouses.purgeFetchedFiles();
        } catch (RuntimeException e) {
            LOG.warn("The cache could not be purged", e);
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
