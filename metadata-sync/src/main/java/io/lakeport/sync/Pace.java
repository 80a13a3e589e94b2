package io.lakeport.sync;

import io.lakeport.storage.Polling;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * When something in an object store is looked at, where requests cost. Whoever asks for it has it looked at. The watcher
 * looks once, and then only while it is told to: the longer nothing has changed, the more seldom.
 */
final class Pace {
    private static final int IDLE_TIME_PER_PAUSE = 4;

    /** A tool asks for many listings in a row, and they share one look. */
    private static final long FRESH_FOR = TimeUnit.SECONDS.toNanos(2);

    /** So long after a failure, it is the watcher that tries again, and nobody waits for the retries. */
    private static final long AWAY_FOR = TimeUnit.SECONDS.toNanos(30);

    private final Polling polling;
    private final long freshFor;
    private long changedAt;
    private long dueAt;
    private long lookedAt;
    private Outcome last = Outcome.UNKNOWN;
    private boolean isWatched = true;

    enum Outcome {
        UNKNOWN,
        UNCHANGED,
        CHANGED,
        FAILED
    }

    Pace(Polling polling, Duration maxStaleness, long now) {
        this.polling = polling;
        freshFor = Math.max(FRESH_FOR, maxStaleness.toNanos());
        changedAt = now;
        dueAt = now;
    }

    /** Has the watcher look one more time. */
    synchronized void watch() {
        isWatched = true;
    }

    /** Whether the watcher should look now. */
    synchronized boolean isDue(long now) {
        return (isWatched || polling.allTables()) && now - dueAt >= 0;
    }

    /** Someone asks. Returns whether they must wait for a new look. */
    synchronized boolean ask(long now) {
        if (last == Outcome.FAILED && now - lookedAt < AWAY_FOR) {
            isWatched = true;
            dueAt = lookedAt + FRESH_FOR;
            return false;
        }
        return last == Outcome.UNKNOWN || last == Outcome.FAILED || now - lookedAt >= freshFor;
    }

    /** The store has answered some other request. */
    synchronized void forgetFailure() {
        last = last == Outcome.FAILED ? Outcome.UNKNOWN : last;
    }

    synchronized void looked(long now, Outcome outcome) {
        changedAt = outcome == Outcome.CHANGED ? now : changedAt;
        long pause = (now - changedAt) / IDLE_TIME_PER_PAUSE;
        dueAt = now
                + Math.max(
                        polling.shortest().toNanos(), Math.min(polling.longest().toNanos(), pause));
        lookedAt = now;
        last = outcome;
        isWatched = false;
    }
}
