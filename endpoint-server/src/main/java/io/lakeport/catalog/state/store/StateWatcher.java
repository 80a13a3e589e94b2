package io.lakeport.catalog.state.store;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.tsql.error.SqlException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the state while no statement does, to end the idle sessions of dropped logins and keep readiness true. */
public final class StateWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateWatcher.class);

    private final BackgroundJob job;

    public StateWatcher(StateStore store, Supervisor supervisor) {
        job = supervisor.every(Duration.ofMillis(500), "state-watcher", Duration.ofMinutes(5), () -> look(store));
    }

    private static void look(StateStore store) {
        try {
            store.refreshed();
        } catch (SqlException e) {
            LOG.debug("The state could not be refreshed", e);
        }
    }

    /** A look that is under way would take the closing of the database for an outage. */
    @Override
    public void close() {
        job.stop();
        try {
            job.awaitEnd(Duration.ofSeconds(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
