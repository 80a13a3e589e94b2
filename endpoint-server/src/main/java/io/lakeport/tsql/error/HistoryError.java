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
