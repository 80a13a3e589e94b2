package io.lakeport.state.store;

import io.lakeport.storage.Daemons;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the state while no statement does, to end the idle sessions of dropped logins and keep readiness true. */
public final class StateWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateWatcher.class);
    private static final int PAUSE_MILLIS = 500;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Daemons.named("state"));

    @SuppressWarnings("FutureReturnValueIgnored") // Each round reports its own failure.
    public StateWatcher(StateStore store) {
        timer.scheduleWithFixedDelay(() -> look(store), PAUSE_MILLIS, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private static void look(StateStore store) {
        try {
            store.refreshed();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debug("The state could not be refreshed", e);
        }
    }

    /** A look that is under way would take the closing of the database for an outage. */
    @Override
    public void close() {
        timer.shutdown();
        try {
            timer.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
