package io.lakeport.execution.duckdb;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Runs a statement again that may have failed through another's fault: for want of the memory that another had taken,
 * or because DuckDB was rebuilt. DuckDB does not tell whose the memory is, so the one that needs too much is tried
 * again too, but a slow one only once.
 */
final class Retries {
    private static final int MOST = 6;
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final Duration MOST_WASTED = Duration.ofSeconds(5);

    private final AtomicLong started = new AtomicLong();
    private final AtomicLong ended = new AtomicLong();
    private final Set<Cancellation> requests = ConcurrentHashMap.newKeySet();

    /**
     * A statement inside another, as a function's is, leaves the retrying to that one.
     *
     * @param isTooLate whether rows have left already
     */
    <T> T run(Cancellation cancellation, BooleanSupplier isTooLate, Supplier<T> statement) {
        if (!requests.add(cancellation)) {
            return statement.get();
        }
        try {
            return tryUntilHopeless(cancellation, isTooLate, statement);
        } finally {
            requests.remove(cancellation);
        }
    }

    private <T> T tryUntilHopeless(Cancellation cancellation, BooleanSupplier isTooLate, Supplier<T> statement) {
        long wasted = 0;
        for (int retries = 0; ; retries++) {
            long start = System.nanoTime();
            long endedBefore = ended.get();
            started.incrementAndGet();
            try {
                return statement.get();
            } catch (SqlException e) {
                wasted += System.nanoTime() - start;
                boolean hadCompany = started.get() - endedBefore > 1;
                boolean mayPass = e.is(ServerError.ENGINE_RESTARTED)
                        || (hadCompany && (e.is(LimitError.MEMORY) || e.is(LimitError.SPILL)));
                boolean isSpent = retries == MOST || (retries > 0 && wasted > MOST_WASTED.toNanos());
                if (!mayPass || isSpent || isTooLate.getAsBoolean()) {
                    throw e;
                }
            } finally {
                ended.incrementAndGet();
            }
            // At random, or those that failed together would meet again.
            long pause = FIRST_PAUSE_MILLIS << retries;
            cancellation.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(pause, 2 * pause)));
        }
    }
}
