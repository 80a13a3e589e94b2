package io.lakeport.catalog.security;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Slows the guessing of passwords. Tries for one name from one address take turns, and wait longer after each failure.
 * Nothing is ever locked, and the owner at another address does not wait at all.
 */
final class Throttle {
    private static final int FREE_FAILURES = 3;
    private static final Duration FIRST_WAIT = Duration.ofMillis(125);
    private static final int MOST_DOUBLINGS = 4;
    private static final int REMEMBERED = 10_000;

    private static final class Turns {
        private final ReentrantLock lock = new ReentrantLock(true);
        private int failures;
        private long lastFailure;
    }

    private final Map<String, Turns> byKey = new LinkedHashMap<>(16, 0.75f, true);

    /** How long after the last of so many failures the next try is judged. */
    static Duration waitAfter(int failures) {
        return failures < FREE_FAILURES
                ? Duration.ZERO
                : FIRST_WAIT.multipliedBy(1L << Math.min(failures - FREE_FAILURES, MOST_DOUBLINGS));
    }

    boolean attempt(String name, String address, BooleanSupplier isRight) {
        Turns turns = turns(address + " " + name.toLowerCase(Locale.ROOT));
        turns.lock.lock();
        try {
            long due = turns.lastFailure + waitAfter(turns.failures).toNanos();
            while (turns.failures > 0 && due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            boolean right = isRight.getAsBoolean();
            turns.failures = right ? 0 : turns.failures + 1;
            turns.lastFailure = System.nanoTime();
            return right;
        } finally {
            turns.lock.unlock();
        }
    }

    private synchronized Turns turns(String key) {
        Turns turns = byKey.computeIfAbsent(key, unused -> new Turns());
        if (byKey.size() > REMEMBERED) {
            byKey.remove(byKey.keySet().iterator().next());
        }
        return turns;
    }
}
