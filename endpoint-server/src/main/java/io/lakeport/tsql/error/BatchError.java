package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** Faults in running the statements of a batch: calls, transactions and options. */
public enum BatchError implements ErrorCode {
    LOGIN_FAILED(18456, 14, BATCH, "Login failed for user '%s'."),
    CANNOT_OPEN_DATABASE(4060, 11, BATCH, "Cannot open database \"%s\" requested by the login. The login failed."),

    UNKNOWN_PROCEDURE(2812, 16, STATEMENT, "Could not find stored procedure '%s'."),
    MISSING_PARAMETER(201, 16, STATEMENT, "Procedure or function '%s' expects parameter '%s', which was not supplied."),
    MISSING_QUERY_PARAMETER(
            8178, 16, STATEMENT, "The parameterized query expects the parameter '%s', which was not supplied."),
    UNKNOWN_PARAMETER(8145, 16, STATEMENT, "%s is not a parameter for procedure %s."),
    REPEATED_PARAMETER(8143, 16, STATEMENT, "Parameter '%s' was supplied multiple times."),
    TOO_MANY_ARGUMENTS(8144, 16, STATEMENT, "Procedure or function %s has too many arguments specified."),
    NOT_AN_OUTPUT(
            8162,
            16,
            STATEMENT,
            "The formal parameter \"%s\" was not declared as an OUTPUT parameter, but the actual parameter "
                    + "passed in requested output."),
    WRONG_PARAMETER_TYPE(214, 16, STATEMENT, "Procedure expects parameter '%s' of type '%s'."),
    UNKNOWN_HANDLE(8179, 16, STATEMENT, "Could not find prepared statement with handle %s."),
    TOO_MANY_HANDLES(8180, 16, STATEMENT, "Statement(s) could not be prepared: this connection holds %s already."),
    NESTED_TOO_DEEPLY(
            217, 16, BATCH, "Maximum stored procedure, function, trigger, or view nesting level exceeded (limit 32)."),
    COMMIT_WITHOUT_BEGIN(3902, 16, STATEMENT, "The COMMIT TRANSACTION request has no corresponding BEGIN TRANSACTION."),
    ROLLBACK_WITHOUT_BEGIN(
            3903, 16, STATEMENT, "The ROLLBACK TRANSACTION request has no corresponding BEGIN TRANSACTION."),
    SAVE_WITHOUT_BEGIN(628, 16, STATEMENT, "Cannot issue SAVE TRANSACTION when there is no active transaction."),
    UNKNOWN_SAVEPOINT(6401, 16, STATEMENT, "Cannot roll back %s. No transaction or savepoint of that name was found."),
    INVALID_FIRST_DAY(2742, 16, STATEMENT, "SET DATEFIRST %s is out of range."),
    UNKNOWN_LANGUAGE(
            2740,
            16,
            STATEMENT,
            "SET LANGUAGE failed because '%s' is not an official language name or a language alias."),
    INVALID_DATE_ORDER(2741, 16, STATEMENT, "SET DATEFORMAT date order '%s' is invalid."),
    INVALID_ROW_COUNT(
            507, 16, STATEMENT, "Invalid argument for SET ROWCOUNT. Must be a non-null non-negative integer.");

    private final Definition definition;

    BatchError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
