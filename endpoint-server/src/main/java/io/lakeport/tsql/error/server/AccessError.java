package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;

/** Something that the caller has no right to do. */
public enum AccessError implements ErrorCode {
    UNTRUSTED_MODULE(
            15517,
            16,
            STATEMENT,
            "Cannot use '%s' in a module that executes as \"%s\", because whoever last defined it may not impersonate that user. Someone who may can define it again."),
    OBJECT_DENIED(229, 14, STATEMENT, "The %s permission was denied on the object '%s', database '%s', schema '%s'."),
    COLUMN_DENIED(
            230,
            14,
            STATEMENT,
            "The SELECT permission was denied on the column '%s' of the object '%s', database '%s', schema " + "'%s'."),
    BULK_DENIED(
            4834,
            16,
            STATEMENT,
            "You do not have permission to use the bulk load statement. OPENROWSET needs ADMINISTER DATABASE BULK OPERATIONS in database '%s'."),
    DATABASE_DENIED(262, 14, STATEMENT, "%s permission denied in database '%s'."),
    NO_ACCESS_TO_DATABASE(
            916,
            14,
            SCOPE,
            "The server principal \"%s\" is not able to access the database \"%s\" under the current security "
                    + "context."),
    NOT_PERMITTED(15247, 16, STATEMENT, "User does not have permission to perform this action."),
    CANNOT_FIND(
            15151, 16, STATEMENT, "Cannot %s the %s '%s', because it does not exist or you do not have permission."),
    CANNOT_CHANGE(
            3701, 11, STATEMENT, "Cannot %s the %s '%s', because it does not exist or you do not have permission."),
    SCHEMA_DENIED(
            2760,
            16,
            STATEMENT,
            "The specified schema name \"%s\" either does not exist or you do not have permission to use it."),
    CANNOT_GRANT(4613, 16, STATEMENT, "Grantor does not have GRANT permission."),
    CANNOT_BE_USER(
            15517,
            16,
            STATEMENT,
            "Cannot execute as the database principal because the principal \"%s\" does not exist, this type of"
                    + " principal cannot be impersonated, or you do not have permission."),
    CANNOT_BE_LOGIN(
            15406,
            16,
            STATEMENT,
            "Cannot execute as the server principal because the principal \"%s\" does not exist, this type of "
                    + "principal cannot be impersonated, or you do not have permission."),
    CANNOT_REVERT(
            15196, 16, STATEMENT, "The current security context is non-revertible. The \"Revert\" statement failed."),
    WRONG_COOKIE(
            15591,
            16,
            STATEMENT,
            "The current security context cannot be reverted using this statement. A cookie may or may not be"
                    + " needed with 'Revert' statement depending on how the context was set with 'Execute As' "
                    + "statement."),
    HISTORY_DENIED(
            229,
            14,
            STATEMENT,
            "The VIEW HISTORY permission was denied on the object '%s', database '%s', schema '%s'. Reading earlier "
                    + "versions or the log needs: GRANT VIEW HISTORY ON %s TO %s."),
    SHORTCUT_TARGET_DENIED(
            229,
            14,
            STATEMENT,
            "The %1$s permission was denied on the object '%2$s': it is a shortcut, link or clone that leads to data"
                    + " of '%3$s', so it needs %1$s on that as well."),
    SECOND_NAME(
            229,
            14,
            STATEMENT,
            "The SELECT permission was denied on the object '%s': it holds the data of another name, which a "
                    + "DENY, a security predicate or a mask protects. An administrator can lift those from that name, or move "
                    + "them to this one."),
    PROTECTED_COLUMN_GONE(
            207,
            16,
            STATEMENT,
            "Invalid column name: a DENY, a security predicate or a mask on '%s' names a column that the table does "
                    + "not have. The table is refused until an administrator removes or corrects it. If the column was "
                    + "dropped, repeating the DENY or the mask keeps it for the earlier versions."),
    LOGIN_DISABLED(18470, 14, BATCH, "Login failed for user '%s'. Reason: The account is disabled."),
    RESET_WHILE_IMPERSONATING(
            18059,
            20,
            BATCH,
            "The connection has been dropped because it was reset under an EXECUTE AS that has NO REVERT or a cookie."),
    TOKEN_EXPIRED(
            596,
            21,
            BATCH,
            "Cannot continue the execution because the session's access token has expired. Connect again with a new token."),
    SESSION_ENDED(596, 21, BATCH, "Cannot continue the execution because the session is in the kill state.");

    private final Definition definition;

    AccessError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
