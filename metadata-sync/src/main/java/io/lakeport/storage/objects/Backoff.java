package io.lakeport.storage.objects;

import io.lakeport.storage.Demand;
import io.lakeport.storage.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Tries the requests to one bucket again after passing faults, and holds them all back while the store asks for that. */
final class Backoff {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long LONGEST_PAUSE = TimeUnit.SECONDS.toNanos(2);
    private static final long CANCEL_CHECK = TimeUnit.MILLISECONDS.toNanos(50);

    private final Duration retryFor;
    private volatile Hold hold = new Hold(System.nanoTime(), "");

    interface Request<T> {
        T send() throws IOException;
    }

    private record Hold(long until, String reason) {}

    Backoff(Duration retryFor) {
        this.retryFor = retryFor;
    }

    /** Pauses double, and are drawn at random so that throttled callers do not all come back at once. */
    <T> T retried(Demand demand, Request<T> request) throws IOException {
        long deadline = System.nanoTime() + retryFor.toNanos();
        long pause = FIRST_PAUSE;
        for (int tries = 1; ; tries++) {
            demand.throwIfCancelled();
            awaitHold(demand, deadline);
            try {
                return request.send();
            } catch (StoreException failure) {
                if (!failure.isPassing()) {
                    throw failure;
                }
                noteHold(failure);
                awaitHold(demand, deadline);
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new StoreException(failure.getMessage() + ", still at try " + tries, true);
                }
                LockSupport.parkNanos(Math.min(left, ThreadLocalRandom.current().nextLong(pause / 2, pause)));
                pause = Math.min(pause * 2, LONGEST_PAUSE);
            }
        }
    }

    private synchronized void noteHold(StoreException failure) {
        long until = System.nanoTime() + failure.retryAfter().toNanos();
        if (until - hold.until() > 0) {
            hold = new Hold(until, String.valueOf(failure.getMessage()));
        }
    }

    /** A wait that would outlast the deadline fails at once. */
    private void awaitHold(Demand demand, long deadline) throws StoreException {
        for (Hold asked = hold; asked.until() - System.nanoTime() > 0; asked = hold) {
            long left = asked.until() - System.nanoTime();
            if (asked.until() - deadline > 0) {
                long seconds = TimeUnit.NANOSECONDS.toSeconds(left) + 1;
                throw new StoreException(asked.reason() + ", and asks to wait " + seconds + " seconds", true);
            }
            LockSupport.parkNanos(Math.min(left, CANCEL_CHECK));
            demand.throwIfCancelled();
        }
    }
}
