package io.lakeport.plan.functions;

/**
 * The {@code SET} options that change what an expression means. The binder writes their effects into the plan, and so into
 * every cache's key.
 *
 * @param nulls {@code ANSI_NULLS}
 * @param warnings {@code ANSI_WARNINGS}
 * @param concatenatesToNull {@code CONCAT_NULL_YIELDS_NULL}
 */
public record AnsiOptions(boolean nulls, boolean warnings, boolean arithAbort, boolean concatenatesToNull) {
    public static final AnsiOptions STANDARD = new AnsiOptions(true, true, false, true);

    public AnsiOptions withNulls(boolean on) {
        return new AnsiOptions(on, warnings, arithAbort, concatenatesToNull);
    }

    /** Whether a division by zero, and a number that overflows, give NULL. */
    public boolean forgivesArithmetic() {
        return !warnings && !arithAbort;
    }
}
