package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** Faults in using #temp tables and table variables. */
public enum ScratchError implements ErrorCode {
    SWITCHED_OFF(
            24559,
            16,
            SCOPE,
            "Data Manipulation Language (DML) statements are not supported for this table type: this server "
                    + "has #temp tables and table variables switched off (scratchTables)."),
    NOT_SELF_CONTAINED(
            1046,
            15,
            SCOPE,
            "Subqueries, variables and user-defined functions are not allowed in the definition of a table."),
    LOCK_TIMEOUT(
            1222,
            16,
            STATEMENT,
            "Lock request time out period exceeded: another connection is changing the table '%s'."),
    UNKNOWN_TABLE_VARIABLE(1087, 15, SCOPE, "Must declare the table variable \"%s\"."),
    DUPLICATE_COLUMN(
            2705,
            16,
            STATEMENT,
            "Column names in each table must be unique. Column name '%s' in table '%s' is specified more than"
                    + " once."),
    UNNAMED_COLUMN(
            1038,
            15,
            STATEMENT,
            "An object or column name is missing or empty. For SELECT INTO statements, verify each column has"
                    + " a name."),
    COLUMN_LISTED_TWICE(
            264,
            16,
            SCOPE,
            "The column name '%s' is specified more than once in the SET clause or column list of an INSERT."),
    VALUE_COUNT(213, 16, SCOPE, "Column name or number of supplied values does not match table definition."),
    TOO_FEW_VALUES(
            109,
            15,
            SCOPE,
            "There are more columns in the INSERT statement than values specified in the VALUES clause."),
    TOO_MANY_VALUES(
            110,
            15,
            SCOPE,
            "There are fewer columns in the INSERT statement than values specified in the VALUES clause."),
    TOO_FEW_SELECTED(
            120, 15, SCOPE, "The select list for the INSERT statement contains fewer items than the insert list."),
    TOO_MANY_SELECTED(
            121, 15, SCOPE, "The select list for the INSERT statement contains more items than the insert list."),
    COMPUTED_COLUMN(271, 16, SCOPE, "The column \"%s\" cannot be modified because it is a computed column."),
    IDENTITY_INSERT(
            544,
            16,
            STATEMENT,
            "Cannot insert explicit value for identity column in table '%s' when IDENTITY_INSERT is set to " + "OFF."),
    IDENTITY_NEEDED(
            545,
            16,
            STATEMENT,
            "Explicit value must be specified for identity column in table '%s' when IDENTITY_INSERT is set to ON."),
    NO_IDENTITY(8106, 16, STATEMENT, "Table '%s' does not have the identity property. Cannot perform SET operation."),
    IDENTITY_INSERT_TAKEN(
            8107,
            16,
            STATEMENT,
            "IDENTITY_INSERT is already ON for table '%s'. Cannot perform SET operation for table '%s'."),
    MISPLACED_IDENTITY(
            177,
            15,
            SCOPE,
            "The IDENTITY function can only be used as a column of a SELECT statement that has an INTO clause."),
    SECOND_IDENTITY(
            2744,
            16,
            STATEMENT,
            "Multiple identity columns specified for table '%s'. Only one identity column per table is allowed."),
    IDENTITY_TYPE(
            2749,
            16,
            STATEMENT,
            "Identity column '%s' must be of data type int, bigint, smallint, tinyint, or decimal or numeric with a "
                    + "scale of 0."),
    SECOND_PRIMARY_KEY(1779, 16, STATEMENT, "Table '%s' already has a primary key defined on it."),
    SECOND_DEFAULT(1781, 16, STATEMENT, "Column '%s' already has a DEFAULT bound to it."),
    INDEX_EXISTS(
            1913, 16, STATEMENT, "The operation failed because an index with name '%s' already exists on table '%s'."),
    NOT_A_CONSTRAINT(3728, 16, STATEMENT, "'%s' is not a constraint."),
    NO_SUCH_COLUMN(4924, 16, STATEMENT, "ALTER TABLE failed because column '%s' does not exist in table '%s'."),
    ONLY_COLUMN(
            4923, 16, STATEMENT, "ALTER TABLE DROP COLUMN failed because '%s' is the only data column in table '%s'."),
    COLUMN_IN_USE(5074, 16, STATEMENT, "An index, a constraint or a computed column is dependent on column '%s'."),
    NEEDS_DEFAULT(
            4901,
            16,
            STATEMENT,
            "Column '%s' cannot be added to non-empty table '%s', because it does not allow nulls and has no DEFAULT."),
    MERGED_TWICE(
            8672,
            16,
            BATCH,
            "The MERGE statement attempted to UPDATE or DELETE the same row more than once. This happens when a target "
                    + "row matches more than one source row."),
    AGGREGATE_IN_UPDATE(157, 15, SCOPE, "An aggregate may not appear in the set list of an UPDATE statement."),
    DERIVED_COLUMN(
            4406,
            16,
            SCOPE,
            "Update or insert of view or function '%s' failed because it contains a derived or constant field."),
    IDENTITY_UPDATE(8102, 16, SCOPE, "Cannot update identity column '%s'."),
    AMBIGUOUS_TARGET(8154, 16, SCOPE, "The table '%s' is ambiguous."),
    NULL_NOT_ALLOWED(
            515,
            16,
            STATEMENT,
            "Cannot insert the value NULL into column '%s', table '%s'; column does not allow nulls."),
    TRUNCATED(2628, 16, STATEMENT, "String or binary data would be truncated in table '%s', column '%s'."),
    CHECK_FAILED(547, 16, STATEMENT, "The statement conflicted with a CHECK constraint of the table '%s'."),
    DUPLICATE_KEY(2627, 14, STATEMENT, "Violation of %s constraint. Cannot insert duplicate key in object '%s'."),
    DUPLICATE_IN_INDEX(2601, 14, STATEMENT, "Cannot insert duplicate key row in object '%s' with a unique index."),
    NESTED_INSERT_EXEC(8164, 16, STATEMENT, "An INSERT EXEC statement cannot be nested.");

    private final Definition definition;

    ScratchError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
