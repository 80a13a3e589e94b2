package io.lakeport.execution.duckdb;

import io.lakeport.plan.job.Job;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lets only a few scans run at once, as each uses every core. Short and long ones queue apart, and in each queue the
 * logins take turns.
 */
final class Admission {
    /** A scan of fewer rows takes less time than a turn would. */
    private static final long FREE_ROWS = 200_000;

    private static final long SHORT_ROWS_PER_CORE = 2_500_000;

    private static final int SPARE_SLOTS = 2;
    private static final long RECHECK_MILLIS = 100;

    private final long shortRows;
    private final int queueLength;
    private final Lane brief;
    private final Lane lengthy;
    private final Set<Cancellation> requests = new HashSet<>();

    /** When a login's scan last left its place. */
    private long lastEnded = System.nanoTime();

    /** @param turn after which a query no longer keeps the next one waiting, as long as there is a spare slot */
    Admission(int cores, Duration turn, int queueLength) {
        this.queueLength = queueLength;
        shortRows = SHORT_ROWS_PER_CORE * cores;
        brief = new Lane(Math.max(2, Math.min(8, cores)), turn);
        lengthy = new Lane(Math.max(1, Math.min(4, cores / 2)), turn);
    }

    /** Waits for the job's turn. A query inside another of the same request, as a function's is, has it already. */
    Turn enter(Job job, long rows) {
        Turn turn;
        synchronized (this) {
            boolean isOutermost = requests.add(job.cancellation());
            turn = new Turn(job, isOutermost);
            Lane lane = rows <= shortRows ? brief : lengthy;
            if (rows <= FREE_ROWS || !isOutermost) {
                return turn;
            }
            turn.round = lane.nextRoundOf(job.login());
            lane.waiting.add(turn);
            try {
                await(lane, turn);
            } catch (RuntimeException e) {
                turn.close();
                throw e;
            } finally {
                lane.waiting.remove(turn);
                notifyAll();
            }
            turn.started = System.nanoTime();
            lane.round = Math.max(lane.round, turn.round);
            lane.running.add(turn);
        }
        return turn;
    }

    /** Returns when no query is running, or after the time. */
    synchronized void awaitLull(Duration patience) throws InterruptedException {
        long end = System.nanoTime() + patience.toNanos();
        do {
            wait(RECHECK_MILLIS);
        } while (!requests.isEmpty() && end - System.nanoTime() > 0);
    }

    /** Whether no scan is running, and no login's has run for that long. Those that need no turn do not count. */
    synchronized boolean isQuietFor(Duration time) {
        return brief.running.isEmpty() && lengthy.running.isEmpty() && System.nanoTime() - lastEnded >= time.toNanos();
    }

    private synchronized void await(Lane lane, Turn turn) {
        if (brief.waiting.size() + lengthy.waiting.size() > queueLength && !lane.admits(turn)) {
            throw LimitError.QUEUE_FULL.with(queueLength);
        }
        long start = System.nanoTime();
        try {
            while (!lane.admits(turn)) {
                turn.job.stats().setQueued(true);
                wait(RECHECK_MILLIS);
                turn.job.cancellation().throwIfCancelled();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ServerError.CANCELLED.with().causedBy(e);
        } finally {
            turn.job.stats().setQueued(false);
            turn.job.stats().noteWait(System.nanoTime() - start);
        }
    }

    final class Turn implements AutoCloseable {
        private final Job job;
        private final boolean isOutermost;
        private long round;
        private long started;

        private Turn(Job job, boolean isOutermost) {
            this.job = job;
            this.isOutermost = isOutermost;
        }

        /** From its first rows on, a query goes at its client's pace, for which nobody else should wait. */
        void giveWay() {
            synchronized (Admission.this) {
                if (brief.running.remove(this) || lengthy.running.remove(this)) {
                    lastEnded = job.login().isEmpty() ? lastEnded : System.nanoTime();
                    Admission.this.notifyAll();
                }
            }
        }

        @Override
        public void close() {
            synchronized (Admission.this) {
                giveWay();
                if (isOutermost) {
                    requests.remove(job.cancellation());
                }
            }
        }
    }

    private static final class Lane {
        final int slots;
        final long turnNanos;
        final List<Turn> running = new ArrayList<>();
        final List<Turn> waiting = new ArrayList<>();

        /** That of the last to start. */
        long round;

        Lane(int slots, Duration turn) {
            turnNanos = turn.toNanos();
            this.slots = slots;
        }

        boolean admits(Turn turn) {
            long now = System.nanoTime();
            long fresh = running.stream()
                    .filter(other -> now - other.started < turnNanos)
                    .count();
            return fresh < slots && running.size() < slots + SPARE_SLOTS && turn.equals(next());
        }

        /** A login has one place in each round. */
        long nextRoundOf(String login) {
            return Stream.concat(running.stream(), waiting.stream())
                    .filter(turn -> turn.job.login().equals(login))
                    .mapToLong(turn -> turn.round + 1)
                    .reduce(round, Math::max);
        }

        private Turn next() {
            return Collections.min(waiting, Comparator.comparingLong(turn -> turn.round));
        }
    }
}
