package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.ErrorCode.Reach;

/** What goes wrong when one session acts on another. */
public enum ActivityError implements ErrorCode {
    KILL_DENIED(6102, 14, STATEMENT, "User does not have permission to use the KILL statement."),
    KILL_OWN(6104, 16, STATEMENT, "Cannot use KILL to kill your own process."),
    KILL_UNKNOWN(6106, 16, STATEMENT, "Process ID %d is not an active process ID."),
    TAB_IS_BUSY(3988, 16, STATEMENT, "This tab is still running a query, perhaps in another window."),
    KILL_ENDED(6106, 16, STATEMENT, "The request '%s' has ended, or is not one that you may stop."),
    REQUEST_KILLED(3617, 16, STATEMENT, "The request was stopped with KILL.");

    private final Definition definition;

    ActivityError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
