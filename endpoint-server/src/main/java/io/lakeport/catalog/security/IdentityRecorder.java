package io.lakeport.catalog.security;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.state.TableIdentity;
import io.lakeport.catalog.state.store.StateStore;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes the data behind each protected name as it changes, for {@link AliasProtection} to know it after a rename. */
public final class IdentityRecorder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(IdentityRecorder.class);

    private final BackgroundJob job;
    private volatile boolean isClosed;

    public IdentityRecorder(Catalog catalog, StateStore store, Supervisor supervisor) {
        job = supervisor.nowAndEvery(
                Duration.ofSeconds(1), "protected-tables", Duration.ofMinutes(30), () -> record(catalog, store));
    }

    private void record(Catalog catalog, StateStore store) {
        try {
            List<TableIdentity> missing = AliasProtection.unrecorded(catalog, store.current());
            if (!missing.isEmpty()) {
                store.commit(draft -> AliasProtection.merge(draft, missing));
            }
        } catch (RuntimeException e) {
            if (!isClosed && store.isAvailable()) {
                LOG.warn("The identities of protected tables could not be noted: {}", e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        isClosed = true;
        job.stop();
    }
}
