package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;

/** Faults in asking for the past of a table. */
public enum HistoryError implements ErrorCode {
    INVALID_TIMESTAMP(
            22440,
            16,
            SCOPE,
            "An error occurred during timestamp conversion. Please provide a timestamp in the format "
                    + "yyyy-MM-ddTHH:mm:ss[.fff]."),
    INVALID_VERSION(22441, 16, SCOPE, "A version must be an integer that is not NULL."),
    TYPE_CHANGED(22441, 16, SCOPE, "The two versions cannot be compared: column '%s' has another type in each."),
    TOO_MANY_VERSIONS(
            22441,
            16,
            SCOPE,
            "The table has more than %d readable versions, which is the most that can be read at once. Use sys.table_changes, or sys.table_diff with two fixed versions."),
    OUTSIDE_HISTORY(
            22441, 16, SCOPE, "An argument of sys.table_diff is not among the readable versions, which are %d to %d."),
    IN_THE_FUTURE(22440, 16, SCOPE, "A connection cannot be held at %s, which is in the future."),
    HELD_FOR_GOOD(22440, 16, SCOPE, "This connection is held at %s until it closes."),
    HAS_NO_PAST(22442, 16, SCOPE, "Point in time not supported for '%s': only Delta tables have earlier versions.");

    private final Definition definition;

    HistoryError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
