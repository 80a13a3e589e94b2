package io.lakeport.execution.duckdb;

import io.lakeport.tsql.error.ServerError;

/**
 * Bounds what one statement asks DuckDB to plan, after its views and CTEs are expanded. Planning cannot be
 * interrupted, and recurses on the native stack, where an overflow ends the process.
 */
final class Budget {
    private static final int MAX_STEP_DEPTH = 1000;
    private static final int MAX_EXPRESSION_DEPTH = 2500;
    private static final int MAX_PARTS = 150_000;
    private static final int MAX_SOURCES = 2000;

    private int stepDepth;
    private int expressionDepth;
    private int parts;
    private int sources;

    void enterStep() {
        check(++stepDepth <= MAX_STEP_DEPTH, "its plan is more than 1,000 steps deep");
    }

    void leaveStep() {
        stepDepth--;
    }

    void enterExpression() {
        check(++expressionDepth <= MAX_EXPRESSION_DEPTH, "its expressions nest more than 2,500 deep");
        check(++parts <= MAX_PARTS, "its expressions expand to more than 150,000 parts");
    }

    void leaveExpression() {
        expressionDepth--;
    }

    void countSource() {
        check(++sources <= MAX_SOURCES, "it reads tables more than 2,000 times");
    }

    private static void check(boolean isWithin, String excess) {
        if (!isWithin) {
            throw ServerError.TOO_COMPLEX.with(excess);
        }
    }
}
