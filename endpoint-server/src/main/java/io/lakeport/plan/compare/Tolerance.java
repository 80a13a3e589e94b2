package io.lakeport.plan.compare;

import io.lakeport.tsql.error.CompareError;
import java.math.BigDecimal;

/**
 * How far two numbers may be apart. Either limit is enough.
 *
 * @param relative a share of the number that is further from zero
 * @param given whether the user chose it
 */
public record Tolerance(BigDecimal absolute, BigDecimal relative, boolean given) {
    /** A sum of floats depends on the order of its terms, and so differs even from itself in its last digits. */
    private static final Tolerance FLOAT_NOISE = new Tolerance(BigDecimal.ZERO, new BigDecimal("1e-12"), false);

    static Tolerance of(String absolute, String relative) {
        return new Tolerance(limit(absolute), limit(relative), !absolute.isEmpty() || !relative.isEmpty());
    }

    Tolerance forFloats() {
        return given ? this : FLOAT_NOISE;
    }

    boolean allows(BigDecimal left, BigDecimal right) {
        BigDecimal gap = left.subtract(right).abs();
        return gap.compareTo(absolute) <= 0
                || gap.compareTo(relative.multiply(left.abs().max(right.abs()))) <= 0;
    }

    private static BigDecimal limit(String text) {
        BigDecimal limit = text.isEmpty() ? BigDecimal.ZERO : Numbers.read(text);
        if (limit == null || limit.signum() < 0) {
            throw CompareError.INVALID_TOLERANCE.with(text);
        }
        return limit;
    }
}
