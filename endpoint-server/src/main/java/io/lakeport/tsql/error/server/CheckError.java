package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;

/** What goes wrong with checks. The numbers are those of SQL Server Agent's jobs, where it has a like case. */
public enum CheckError implements ErrorCode {
    EXISTS(14261, "There is already a check named '%s' in this database."),
    UNKNOWN(14262, "The check '%s' does not exist, or you do not have permission."),
    INVALID(14266, "The specified %s is invalid: %s."),
    TOO_MANY(14267, "You own %d checks in this database, which is the most without CONTROL of it."),
    IMPERSONATING(14268, "Only a sysadmin may add or change a check under EXECUTE AS, as it would outlast that."),
    NOT_COMMITTED(14269, "The check '%s' can run once the transaction that adds it has been committed."),
    NOT_OWNER(14268, "Only its owner or a sysadmin may change the check '%s'. You can pause it or drop it."),
    FOR_ANOTHER(14268, "Only a sysadmin may give the check '%s' to another owner."),
    NO_SUCH_RUN(14274, "The check '%s' has no such run."),
    NO_FAILED_RUN(14274, "The check '%s' has no failed run to search from."),
    FINDINGS_HIDDEN(
            14275,
            "You may not see what run %d of the check '%s' found. A new run shows its owner what they may see now."),
    ROWS_GONE(
            14276,
            "The rows of run %d of the check '%s' are not kept: it ended in an error, or they have been purged."),
    NO_OWNER(14270, "The check's owner, %s, has been disabled or dropped."),
    OWNER_IS_AWAY(
            14270,
            "The check's owner, %s, has not signed in since %s, and may have left. The check runs again once they sign in."),
    TIMED_OUT(14271, "The check was stopped at its time limit of %d seconds."),
    INTERRUPTED(14272, "The run was interrupted: it was cancelled, or the server stopped."),
    NOTHING_TO_WATCH(
            14273, "A check that runs on change must read a lakehouse table or file. Give this one a cron schedule.");

    private final Definition definition;

    CheckError(int number, String template) {
        definition = new Definition(number, 16, STATEMENT, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
