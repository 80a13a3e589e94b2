package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;

import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.ErrorCode.Reach;

/** The database that holds definitions, rights and history has failed. */
public enum StateError implements ErrorCode {
    /** Drivers know this number as that of a passing fault. Anyone may be told, so the cause goes to the log alone. */
    UNAVAILABLE(
            40613,
            17,
            BATCH,
            "The state store is not currently available, and nothing runs on rights that may be out of date. Try again"
                    + " later. The server's log has the cause."),
    NOT_STORED(9001, 17, BATCH, "The state store could not be written, so nothing was changed: %s"),
    PERHAPS_STORED(
            40197,
            17,
            BATCH,
            "The state store failed while it committed the change, which is stored either wholly or not at all: %s");

    private final Definition definition;

    StateError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
