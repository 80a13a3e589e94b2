package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

/** Keys that cannot be declared or dropped as asked. */
public enum KeyError implements ErrorCode {
    ENFORCED(24584, 16, SCOPE, "Enforced keys are not supported. End the key's declaration with NOT ENFORCED."),
    KEYWORD(24584, 16, SCOPE, "The %s keyword is not supported in the ALTER TABLE statement."),
    NOT_A_TABLE(4909, 16, STATEMENT, "Cannot alter '%s' because it is not a Delta table that can be read."),
    NO_COLUMN(1911, 16, STATEMENT, "Column name '%s' does not exist in the target table or view."),
    COLUMN_TWICE(1909, 16, STATEMENT, "Cannot use duplicate column names in a key. '%s' is listed more than once."),
    TOO_MANY_COLUMNS(1904, 16, STATEMENT, "The key has %s columns. The maximum is 32."),
    SECOND_PRIMARY_KEY(1779, 16, STATEMENT, "Table '%s' already has a primary key defined on it: '%s'."),
    OTHER_DATABASE(1763, 16, STATEMENT, "Cross-database foreign key references are not supported. Foreign key '%s'."),
    NO_TARGET_KEY(
            1776,
            16,
            STATEMENT,
            "There are no primary or candidate keys in the referenced table '%s' that match the referencing column "
                    + "list in the foreign key '%s'."),
    COLUMN_COUNT(
            8139,
            16,
            STATEMENT,
            "Number of referencing columns in foreign key differs from number of referenced columns, table '%s'."),
    OTHER_TYPE(
            1778,
            16,
            STATEMENT,
            "Column '%s' is not the same data type as referencing column '%s' in foreign key '%s'."),
    NO_CONSTRAINT(3728, 16, STATEMENT, "'%s' is not a constraint."),
    REFERENCED(3725, 16, STATEMENT, "The constraint '%s' is being referenced by %s.");

    private final Definition definition;

    KeyError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
