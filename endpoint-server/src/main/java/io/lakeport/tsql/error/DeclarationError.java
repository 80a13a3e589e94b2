package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.syntax.tree.Definition;

/** Faults in declaring types and extended properties. */
public enum DeclarationError implements ErrorCode {
    NOT_A_DELTA_TABLE(
            4909, 16, STATEMENT, "Cannot declare the types of '%s', because it is not a Delta table that can be read."),
    NO_COLUMNS(
            15600,
            15,
            STATEMENT,
            "No column of '%s' was named. List columns with their types, or give @like a table that has columns of the same names."),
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
