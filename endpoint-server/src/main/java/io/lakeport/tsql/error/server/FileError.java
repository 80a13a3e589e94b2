package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;

/** What {@code OPENROWSET(BULK …)} cannot read. */
public enum FileError implements ErrorCode {
    UNKNOWN_OPTION(155, 15, SCOPE, "'%s' is not a recognized OPENROWSET option."),
    BAD_OPTION(153, 15, SCOPE, "Invalid usage of the option %s in the OPENROWSET statement. %s."),
    NOT_FOUND(4860, 16, STATEMENT, "Cannot bulk load. No file matches '%s'."),
    OUTSIDE(13822, 16, STATEMENT, "The path '%s' cannot be read: %s."),
    MALFORMED(4879, 16, STATEMENT, "File '%s' cannot be read: %s."),
    TOO_LONG(
            4863,
            16,
            STATEMENT,
            "Bulk load data conversion error (truncation) in %s: the value is longer than %s. Give the column a longer type in WITH."),
    BAD_VALUE(4864, 16, STATEMENT, "Bulk load data conversion error in %s: '%s' is not a valid %s. %s.");

    private final Definition definition;

    FileError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
