package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Operands and arguments that do not fit their operator or function. */
public enum TypeError implements ErrorCode {
    INCOMPATIBLE_OPERANDS(402, 16, SCOPE, "The data types %s and %s are incompatible in the %s operator."),
    INVALID_OPERAND(8117, 16, SCOPE, "Operand data type %s is invalid for %s operator."),
    INVALID_ARGUMENT(8116, 16, SCOPE, "Argument data type %s is invalid for argument %s of %s function."),
    COLLATION_CONFLICT(
            468, 16, SCOPE, "Cannot resolve the collation conflict between \"%s\" and \"%s\" in the operation."),
    NOT_COLLATABLE(447, 16, SCOPE, "Expression type %s is invalid for COLLATE clause."),
    INVALID_ESCAPE(506, 16, STATEMENT, "The invalid escape character \"%s\" was specified in a LIKE predicate."),
    CASE_OF_NULLS(
            8133,
            16,
            SCOPE,
            "At least one of the result expressions in a CASE specification must be an expression other than "
                    + "the NULL constant."),
    COALESCE_OF_NULLS(
            4127,
            16,
            SCOPE,
            "At least one of the arguments to COALESCE must be an expression that is not the NULL constant."),
    NULLIF_OF_NULL(
            4151,
            16,
            SCOPE,
            "The type of the first argument to NULLIF cannot be the NULL constant because the type of the "
                    + "first argument has to be known."),
    UNKNOWN_FUNCTION(195, 15, SCOPE, "'%s' is not a recognized built-in function name."),
    ARGUMENT_COUNT(174, 15, SCOPE, "The %s function requires %s argument(s)."),
    ARGUMENT_RANGE(189, 15, SCOPE, "The %s function requires %s to %s arguments."),
    MISPLACED_IN_CALL(102, 15, SCOPE, "Incorrect syntax near '%s'."),
    INVALID_TILE_COUNT(
            4116, 15, SCOPE, "The function 'ntile' takes only a positive int or bigint expression as its input."),
    NEGATIVE_OFFSET(8730, 16, STATEMENT, "Offset parameter for Lag and Lead functions cannot be a negative value."),
    INVALID_KEYWORD_ARGUMENT(1023, 15, SCOPE, "Invalid parameter %s specified for %s.");

    private final Definition definition;

    TypeError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
