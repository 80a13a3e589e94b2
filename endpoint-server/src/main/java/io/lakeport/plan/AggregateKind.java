package io.lakeport.plan;

import java.util.Optional;

/**
 * The aggregate and window functions of a plan, and how each can be computed in parts. DuckDB's name for each is in
 * {@code AggregateSql}.
 */
public enum AggregateKind {
    COUNT_ROWS,
    COUNT,
    SUM,
    /** A sum that is 0 where it has no terms, as a total of counts must be. */
    SUM_OR_ZERO,
    MIN,
    MAX,
    /** The first argument, in the row where the second is lowest. */
    ARG_MIN,
    ARG_MAX,
    /** The value of any one row, which may be NULL. */
    FIRST,
    /** Any one value that is not NULL. */
    ANY_VALUE,
    GROUPING,
    BIT_XOR,
    /** Of floats. */
    PRODUCT,
    STDDEV_SAMP,
    STDDEV_POP,
    VAR_SAMP,
    VAR_POP,
    STRING_AGG,
    PERCENTILE_CONT,
    PERCENTILE_DISC,

    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE;

    /** The aggregate that combines this one's results over parts of the rows, if there is one. */
    Optional<AggregateKind> merge() {
        return switch (this) {
            case COUNT_ROWS, COUNT, SUM_OR_ZERO -> Optional.of(SUM_OR_ZERO);
            case SUM, MIN, MAX, FIRST, ANY_VALUE -> Optional.of(this);
            default -> Optional.empty();
        };
    }

    /** Whether the result depends only on which values occur, and not on how often. */
    public boolean ignoresRepeats() {
        return switch (this) {
            case MIN, MAX, ARG_MIN, ARG_MAX, FIRST, ANY_VALUE, GROUPING -> true;
            default -> false;
        };
    }

    public boolean canIgnoreNulls() {
        return this == LAG || this == LEAD || this == FIRST_VALUE || this == LAST_VALUE;
    }
}
