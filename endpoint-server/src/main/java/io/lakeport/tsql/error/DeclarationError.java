package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Faults in declaring types and extended properties. */
public enum DeclarationError implements ErrorCode {
    NOT_A_DELTA_TABLE(
            4909, 16, STATEMENT, "Cannot declare the types of '%s', because it is not a Delta table that can be read."),
    NO_COLUMNS(
            15600,
            15,
            STATEMENT,
            "No column of '%s' was named. List columns with their types, or give @like a table that has columns of the same names."),
    TYPE_EXISTS(219, 16, STATEMENT, "The type '%s' already exists, or you do not have permission to create it."),
    INVALID_BASE_TYPE(222, 16, STATEMENT, "The base type \"%s\" is not a valid base type for the alias data type."),
    NO_TYPE(
            218,
            16,
            STATEMENT,
            "Could not find the type '%s'. Either it does not exist or you do not have the necessary permission."),
    TYPE_IN_USE(3732, 16, STATEMENT, "Cannot drop type '%s' because it is being referenced by %s."),
    NOT_TABLE_VALUED(
            346,
            15,
            SCOPE,
            "The parameter \"%s\" can not be declared READONLY since it is not a table-valued parameter."),
    NEEDS_READONLY(352, 15, SCOPE, "The table-valued parameter \"%s\" must be declared with the READONLY option."),
    IS_READONLY(10700, 16, SCOPE, "The table-valued parameter \"%s\" is READONLY and cannot be modified."),
    SENT_COLUMNS(
            500,
            16,
            STATEMENT,
            "Trying to pass a table-valued parameter with %s column(s) where the corresponding user-defined table type requires %s column(s)."),
    NO_SUBJECT(
            15135,
            16,
            STATEMENT,
            "Object is invalid. Extended properties are not permitted on '%s', or the object does not exist."),
    PROPERTY_EXISTS(15233, 16, STATEMENT, "Property cannot be added. Property '%s' already exists for '%s'."),
    NO_PROPERTY(15217, 16, STATEMENT, "Property cannot be updated or deleted. Property '%s' does not exist for '%s'."),
    PROPERTY_TOO_LARGE(
            15097, 16, STATEMENT, "The size associated with an extended property cannot be more than 7,500 bytes."),
    INVALID_OPTION(15600, 15, STATEMENT, "An invalid parameter or option was specified for procedure '%s'."),
    CANNOT_DECLARE(
            206, 16, STATEMENT, "Operand type clash: the column '%s' is stored as %s, and cannot be declared as %s.");

    private final Definition definition;

    DeclarationError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
