package io.lakeport.session.cursor;

/**
 * The run of rows that a fetch gives, and where the cursor stands afterwards. Microsoft's page on {@code
 * sp_cursorfetch} has the rules.
 *
 * @param start from 1; 0 is before the first row, and one more than the number of rows is after the last
 * @param adjusted whether a move back past the first row was stopped there
 */
public record Block(long start, long length, boolean adjusted) {
    static final Block BEFORE_FIRST = new Block(0, 0, false);

    /** Where a fetch of up to {@code count} of a cursor's {@code total} rows leads from here. */
    Block moved(Fetch fetch, long row, long count, long total) {
        return switch (fetch) {
            case FIRST -> count == 0 ? BEFORE_FIRST : at(1, count, total);
            case LAST -> at(Math.max(1, total - count + 1), count, total);
            case NEXT -> at(start + Math.max(1, length), count, total);
            case PREVIOUS -> start <= 1 ? BEFORE_FIRST : back(start - count, count, total);
            case PREVIOUS_ONLY ->
                start <= 1 ? BEFORE_FIRST : at(Math.max(1, start - count), Math.min(count, start - 1), total);
            case ABSOLUTE -> row < 0 ? back(total + 1 + row, count, total) : at(row, count, total);
            case RELATIVE -> row < 0 && start > 1 ? back(start + row, count, total) : at(start + row, count, total);
            case REFRESH, INFO -> new Block(start, length, false);
        };
    }

    /** A block that would begin before the first row, and reach it, begins at that row. */
    private static Block back(long start, long count, long total) {
        return start < 1 && start + count > 1 && total > 0
                ? new Block(1, Math.min(count, total), true)
                : at(start, count, total);
    }

    private static Block at(long start, long count, long total) {
        if (start < 1) {
            return BEFORE_FIRST;
        }
        return start > total
                ? new Block(total + 1, 0, false)
                : new Block(start, Math.min(count, total - start + 1), false);
    }
}
