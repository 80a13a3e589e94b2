package io.lakeport.bind.scope;

/** The part of a query that an expression stands in, which decides what it may contain. */
public enum Clause {
    /** {@code WHERE}, {@code ON}, and wherever else there are only single rows. */
    ROW,
    /** The left side of an {@code APPLY}, as its right side sees it. */
    APPLY,
    GROUP_BY,
    HAVING,
    SELECT,
    QUALIFY,
    ORDER_BY,
    AGGREGATE_ARGUMENT,
    WINDOW_ARGUMENT
}
