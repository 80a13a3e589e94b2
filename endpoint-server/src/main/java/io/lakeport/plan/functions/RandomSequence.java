package io.lakeport.plan.functions;

import java.util.concurrent.ThreadLocalRandom;

/** The numbers of {@code RAND} in one session: L'Ecuyer's combined generator (1988), which SQL Server uses. */
public final class RandomSequence {
    private static final long FIRST_MODULUS = 2_147_483_563;
    private static final long SECOND_MODULUS = 2_147_483_399;

    private long first = ThreadLocalRandom.current().nextLong(1, FIRST_MODULUS);
    private long second = ThreadLocalRandom.current().nextLong(1, SECOND_MODULUS);

    /** Starts the sequence anew, and gives its first number. */
    public synchronized double restart(long seed) {
        first = seed == 0 || Math.abs(seed) >= FIRST_MODULUS ? 12_345 : Math.abs(seed);
        second = 67_890;
        return next();
    }

    public synchronized double next() {
        first = first * 40_014 % FIRST_MODULUS;
        second = second * 40_692 % SECOND_MODULUS;
        long combined = first - second;
        return (combined < 1 ? combined + FIRST_MODULUS - 1 : combined) * 4.656613e-10;
    }
}
