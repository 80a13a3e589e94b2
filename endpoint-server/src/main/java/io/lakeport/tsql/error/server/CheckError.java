package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;

/** What goes wrong with checks. The numbers are those of SQL Server Agent's jobs, where it has a like case. */
public enum CheckError implements ErrorCode {
    EXISTS(14261, "There is already a check named '%s' in this database."),
    UNKNOWN(14262, "The check '%s' does not exist, or you do not have permission."),
    INVALID(14266, "The specified %s is invalid: %s."),
    TOO_MANY(14267, "You own %d checks in this database, which is the most without CONTROL of it."),
    IMPERSONATING(14268, "Only a sysadmin may add a check under EXECUTE AS, as it would outlast that."),
    NOT_COMMITTED(14269, "The check '%s' can run once the transaction that adds it has been committed."),
    NO_OWNER(14270, "The check's owner, %s, has been disabled or dropped."),
    OWNER_IS_AWAY(
            14270,
            "The check's owner, %s, has not signed in since %s, and may have left. The check runs again once they sign in."),
    TIMED_OUT(14271, "The check was stopped at its time limit of %d seconds."),
    INTERRUPTED(14272, "The run was interrupted: it was cancelled, or the server stopped."),
    NOTHING_TO_WATCH(14273, "A check that runs on change must read a lakehouse table. Give this one a cron schedule.");

    private final Definition definition;

    CheckError(int number, String template) {
        definition = new Definition(number, 16, STATEMENT, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
