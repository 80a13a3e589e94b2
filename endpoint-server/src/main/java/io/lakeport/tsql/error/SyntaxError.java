package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;

/** Faults that show in a batch's text alone, before any name is looked up. */
public enum SyntaxError implements ErrorCode {
    NEAR(102, 15, SCOPE, "Incorrect syntax near '%s'."),
    NEAR_KEYWORD(156, 15, SCOPE, "Incorrect syntax near the keyword '%s'."),
    IDENTIFIER_TOO_LONG(103, 15, SCOPE, "The identifier that starts with '%s' is too long. Maximum length is 128."),
    UNCLOSED_QUOTE(105, 15, SCOPE, "Unclosed quotation mark after the character string '%s'."),
    MUST_BE_FIRST(111, 15, SCOPE, "'%s' must be the first statement in a query batch."),
    UNCLOSED_COMMENT(113, 15, SCOPE, "Missing end comment mark '*/'."),
    POSITIONAL_AFTER_NAMED(
            119,
            15,
            SCOPE,
            "Must pass parameter number %s and subsequent parameters as '@name = value'. After the form"
                    + " '@name = value' has been used, all subsequent parameters must be passed in the form '@name ="
                    + " value'."),
    DUPLICATE_LABEL(
            132,
            15,
            SCOPE,
            "The label '%s' has already been declared. Label names must be unique within a query batch or"
                    + " stored procedure."),
    UNKNOWN_LABEL(133, 15, SCOPE, "A GOTO statement references the label '%s' but the label has not been declared."),
    DUPLICATE_VARIABLE(
            134,
            15,
            SCOPE,
            "The variable name '%s' has already been declared. Variable names must be unique within a query"
                    + " batch or stored procedure."),
    BREAK_OUTSIDE_LOOP(135, 15, SCOPE, "Cannot use a BREAK statement outside the scope of a WHILE statement."),
    CONTINUE_OUTSIDE_LOOP(136, 15, SCOPE, "Cannot use a CONTINUE statement outside the scope of a WHILE statement."),
    ASSIGNMENT_WITH_RETRIEVAL(
            141,
            15,
            SCOPE,
            "A SELECT statement that assigns a value to a variable must not be combined with data-retrieval"
                    + " operations."),
    USE_IN_MODULE(154, 15, SCOPE, "a USE database statement is not allowed in a procedure, function or trigger."),
    FLOAT_OUT_OF_RANGE(
            168, 15, SCOPE, "The floating point value '%s' is out of the range of computer representation (8 bytes)."),
    MONEY_OUT_OF_RANGE(151, 15, SCOPE, "'%s' is an invalid money value."),
    RETURN_VALUE_NOT_ALLOWED(178, 15, SCOPE, "A RETURN statement with a return value cannot be used in this context."),
    OUTPUT_OF_CONSTANT(179, 15, SCOPE, "Cannot use the OUTPUT option when passing a constant to a stored procedure."),
    NESTED_TOO_DEEPLY(
            191,
            15,
            SCOPE,
            "Some part of your SQL statement is nested too deeply: the limit is %s levels. Rewrite the query"
                    + " or break it up into smaller queries."),
    ASSIGNMENT_WITH_INTO(
            194,
            15,
            SCOPE,
            "A SELECT INTO statement cannot contain a SELECT statement that assigns values to a variable."),
    UNKNOWN_OPTION(195, 15, SCOPE, "'%s' is not a recognized %s."),
    MAX_RECURSION_TOO_LARGE(
            310, 15, SCOPE, "The value %s specified for the MAXRECURSION option exceeds the allowed maximum of 32767."),
    WITH_NEEDS_SEMICOLON(
            319,
            15,
            SCOPE,
            "Incorrect syntax near the keyword 'with'. If this statement is a common table expression, the"
                    + " previous statement must be terminated with a semicolon."),
    UNKNOWN_TABLE_HINT(321, 15, SCOPE, "\"%s\" is not a recognized table hints option."),
    FUNCTION_MUST_RETURN(455, 16, SCOPE, "The last statement included within a function must be a return statement."),
    NUMBER_OUT_OF_RANGE(
            1007, 15, SCOPE, "The number '%s' is out of the range for numeric representation (maximum precision 38)."),
    ORDER_BY_IN_SUBQUERY(
            1033,
            15,
            SCOPE,
            "The ORDER BY clause is invalid in views, inline functions, derived tables, subqueries, and"
                    + " common table expressions, unless TOP, OFFSET or FOR XML is also specified."),
    EMPTY_NAME(
            1038,
            15,
            SCOPE,
            "An object or column name is missing or empty. Aliases defined as \"\" or [] are not allowed."),
    TIES_WITHOUT_ORDER(
            1062, 15, SCOPE, "The TOP N WITH TIES clause is not allowed without a corresponding ORDER BY clause."),
    RETURN_NEEDS_VALUE(1075, 15, SCOPE, "RETURN statements in scalar valued functions must include an argument."),
    NOT_A_CONDITION(
            4145,
            15,
            SCOPE,
            "An expression of non-boolean type specified in a context where a condition is expected, near '%s'."),
    INVALID_FRAME(4193, 16, SCOPE, "The window frame is not valid: it must not start after it ends."),
    RANGE_WITH_OFFSET(
            4194, 16, SCOPE, "RANGE is only supported with UNBOUNDED and CURRENT ROW window frame delimiters."),
    RETHROW_OUTSIDE_CATCH(
            10704,
            15,
            SCOPE,
            "To rethrow an error, a THROW statement must be used inside a CATCH block. Insert the THROW"
                    + " statement inside a CATCH block, or add error parameters to the THROW statement."),
    UNEVEN_VALUES(
            10709, 16, SCOPE, "The number of columns for each row in a table value constructor must be the same."),
    TOP_WITH_OFFSET(10741, 15, SCOPE, "A TOP can not be used in the same query or sub-query as a OFFSET."),
    ROOT_WITHOUT_WRAPPER(
            13620,
            16,
            SCOPE,
            "ROOT option and WITHOUT_ARRAY_WRAPPER option cannot be used together in FOR JSON. Remove one of"
                    + " these options.");

    private final Definition definition;

    SyntaxError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
