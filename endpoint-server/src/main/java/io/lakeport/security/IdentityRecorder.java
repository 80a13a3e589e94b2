package io.lakeport.security;

import io.lakeport.catalog.Catalog;
import io.lakeport.state.TableIdentity;
import io.lakeport.state.store.StateStore;
import io.lakeport.storage.Daemons;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes the data behind each protected name as it changes, for {@link SecondNames} to know it after a rename. */
public final class IdentityRecorder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(IdentityRecorder.class);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("protected-tables"));

    @SuppressWarnings("FutureReturnValueIgnored") // Each round reports its own failure.
    public IdentityRecorder(Catalog catalog, StateStore store) {
        timer.scheduleWithFixedDelay(() -> record(catalog, store), 0, 1, TimeUnit.SECONDS);
    }

    private void record(Catalog catalog, StateStore store) {
        try {
            List<TableIdentity> missing = SecondNames.unrecorded(catalog, store.current());
            if (!missing.isEmpty()) {
                store.commit(draft -> SecondNames.merge(draft, missing));
            }
        } catch (RuntimeException e) {
            if (!timer.isShutdown() && store.isAvailable()) {
                LOG.warn("The identities of protected tables could not be noted: {}", e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        timer.shutdown();
    }
}
