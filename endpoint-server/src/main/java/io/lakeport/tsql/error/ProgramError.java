package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Faults in cursors, in raising errors, and in the bodies of functions. */
public enum ProgramError implements ErrorCode {
    LOCK_NOT_HELD(1223, 16, STATEMENT, "Cannot release the application lock '%s', because it is not held."),
    CURSOR_EXISTS(16915, 16, STATEMENT, "A cursor with the name '%s' already exists."),
    UNKNOWN_CURSOR(16916, 16, STATEMENT, "A cursor with the name '%s' does not exist."),
    CURSOR_IS_OPEN(16905, 16, STATEMENT, "The cursor is already open."),
    CURSOR_IS_CLOSED(16917, 16, STATEMENT, "Cursor is not open."),
    FORWARD_ONLY(16911, 16, STATEMENT, "fetch: The fetch type %s cannot be used with forward only cursors."),
    FETCH_COLUMNS(
            16924,
            16,
            STATEMENT,
            "Cursorfetch: The number of variables declared in the INTO list must match that of selected " + "columns."),
    THROW_NUMBER(
            35100,
            16,
            BATCH,
            "Error number %s in the THROW statement is outside the valid range. Specify an error number in "
                    + "the valid range of 50000 to 2147483647."),
    SEVERITY_NEEDS_LOG(
            2754,
            16,
            STATEMENT,
            "Error severity levels greater than 18 can only be specified by members of the sysadmin role, "
                    + "using the WITH LOG option."),
    UNKNOWN_MESSAGE(
            18054,
            16,
            STATEMENT,
            "Error %s, severity %s, state %s was raised, but no message with that error number was found in "
                    + "sys.messages."),
    INVALID_MESSAGE_NUMBER(
            2732,
            16,
            STATEMENT,
            "Error number %s is invalid. The number must be from 13000 through 2147483647 and it cannot be "
                    + "50000."),
    SIDE_EFFECT(443, 16, STATEMENT, "Invalid use of a side-effecting operator '%s' within a function."),
    RESULT_IN_FUNCTION(
            444, 16, STATEMENT, "Select statements included within a function cannot return data to a client."),
    NOT_A_PROCEDURE(2809, 16, STATEMENT, "The request for procedure '%s' failed because '%s' is no procedure."),
    UNCOMMITTABLE(
            3930,
            16,
            STATEMENT,
            "The current transaction cannot be committed and cannot support operations that write to the log "
                    + "file. Roll back the transaction."),
    LEFT_UNCOMMITTABLE(
            3998,
            16,
            BATCH,
            "Uncommittable transaction is detected at the end of the batch. The transaction is rolled back.");

    private final Definition definition;

    ProgramError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
