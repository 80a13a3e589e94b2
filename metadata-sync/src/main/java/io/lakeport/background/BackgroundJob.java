package io.lakeport.background;

import io.lakeport.storage.Daemons;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Recurring work on a thread of its own, so that one job holds up no other. The loop allocates nothing between rounds,
 * and so outlives a full heap. A scheduled executor would drop the job at its first error.
 */
public final class BackgroundJob implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundJob.class);

    /** Some jobs bind queries, which takes a session's stack. Only the part in use takes memory. */
    private static final long STACK_BYTES = 64L << 20;

    private final String name;
    private final long pauseNanos;
    private final long patienceNanos;
    private final Supervisor.Round round;
    private final Thread thread;
    private final AtomicLong failures = new AtomicLong();
    private volatile long completedAt = System.nanoTime();
    private volatile boolean isStopped;
    private boolean isFailureLogged;

    BackgroundJob(String name, Duration firstPause, Duration pause, Duration patience, Supervisor.Round round) {
        this.name = name;
        this.round = round;
        pauseNanos = pause.toNanos();
        patienceNanos = patience.toNanos();
        thread = Daemons.withStack(name, STACK_BYTES).newThread(() -> loop(firstPause.toNanos()));
    }

    public String name() {
        return name;
    }

    /** The time since a round last ended without an error, or since the start. */
    public Duration age() {
        return Duration.ofNanos(System.nanoTime() - completedAt);
    }

    /** Whether its round hangs, or its rounds have all failed, for longer than its patience. */
    public boolean isStalled() {
        return !isStopped && age().toNanos() - pauseNanos > patienceNanos;
    }

    /** The number of rounds that have ended in an error. */
    public long failures() {
        return failures.get();
    }

    /** Starts no further round, and lets one that is under way finish. */
    public void stop() {
        isStopped = true;
        LockSupport.unpark(thread);
    }

    /** Whether the job's last round has ended within this time. */
    public boolean awaitEnd(Duration time) throws InterruptedException {
        thread.join(time.toMillis());
        return !thread.isAlive();
    }

    /** Stops the job, and interrupts a round that is under way. */
    @Override
    public void close() {
        stop();
        thread.interrupt();
    }

    void start() {
        thread.start();
    }

    private void loop(long firstPauseNanos) {
        pause(firstPauseNanos);
        while (!isStopped) {
            try {
                round.run();
                completedAt = System.nanoTime();
                noteSuccess();
            } catch (Throwable failure) {
                noteFailure(failure);
            }
            pause(pauseNanos);
        }
    }

    private void pause(long nanos) {
        long start = System.nanoTime();
        while (!isStopped && System.nanoTime() - start < nanos) {
            // A stray interrupt would end every pause at once.
            Thread.interrupted();
            LockSupport.parkNanos(nanos - (System.nanoTime() - start));
        }
    }

    private void noteSuccess() {
        if (isFailureLogged) {
            isFailureLogged = false;
            LOG.info("The background job '{}' works again", name);
        }
    }

    private void noteFailure(Throwable failure) {
        failures.incrementAndGet();
        try {
            if (!isFailureLogged && !isStopped) {
                LOG.error("The background job '{}' failed, and will be tried again", name, failure);
                isFailureLogged = true;
            }
        } catch (Throwable unlogged) {
            // The heap may still be full. The failure is counted, and the next one is logged.
        }
    }
}
