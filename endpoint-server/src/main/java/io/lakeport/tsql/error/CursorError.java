package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Faults in the server cursors that drivers open. */
public enum CursorError implements ErrorCode {
    UNKNOWN_HANDLE(16909, "The cursor identifier value provided (%x) is not valid."),
    INVALID_ARGUMENT(16902, "%s: The value of the parameter '%s' is invalid."),
    NO_SINGLE_QUERY(16938, "The statement of a cursor can only be a single SELECT that returns rows."),
    NOT_ACCEPTABLE(16955, "Could not create an acceptable cursor: Lakeport's are all static and read-only."),
    TOO_MANY(16955, "Could not create a cursor: this connection holds %s already.");

    private final Definition definition;

    CursorError(int number, String template) {
        definition = new Definition(number, 16, STATEMENT, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
