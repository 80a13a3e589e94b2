package io.lakeport.execution.cache;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.sync.Lakehouses;
import java.time.Duration;

/** Drops from the cache, every so often, what was made from data that has since been deleted. */
public final class Purging implements AutoCloseable {
    private final BackgroundJob job;

    public Purging(Cache cache, Lakehouses lakehouses, Duration interval, Supervisor supervisor) {
        job = supervisor.every(interval, "cache-purge", Duration.ofHours(1), () -> {
            cache.purge(lakehouses::knownSnapshots);
            lakehouses.purgeFetchedFiles();
        });
    }

    @Override
    public void close() {
        job.close();
    }
}
