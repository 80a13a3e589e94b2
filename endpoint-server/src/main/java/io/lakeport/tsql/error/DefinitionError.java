package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** Definitions, principals and rights that cannot be made or changed as asked. */
public enum DefinitionError implements ErrorCode {
    EXECUTE_AS_NOT_ALLOWED(
            487, 16, SCOPE, "An invalid option was specified for the statement \"CREATE/ALTER %s\": EXECUTE AS."),
    IS_EXECUTION_CONTEXT(
            15136,
            16,
            STATEMENT,
            "The database principal is set as the execution context of one or more procedures or functions and cannot be dropped."),
    OBJECT_EXISTS(2714, 16, STATEMENT, "There is already an object named '%s' in the database."),
    LOGIN_EXISTS(15025, 16, STATEMENT, "The server principal '%s' already exists."),
    PRINCIPAL_EXISTS(15023, 16, STATEMENT, "User, group, or role '%s' already exists in the current database."),
    LOGIN_HAS_USER(15063, 16, STATEMENT, "The login already has an account with the user name '%s'."),
    NOT_A_LOGIN(15007, 16, STATEMENT, "'%s' is not a valid login or you do not have permission."),
    SPECIAL_PRINCIPAL(15405, 16, STATEMENT, "Cannot use the special principal '%s'."),
    DEPLOYMENT_ENDED(
            33281,
            16,
            BATCH,
            "A script that is being deployed must not end the deployment's transaction. Nothing of it is kept."),
    LIFTS_PROTECTION(
            33280,
            16,
            BATCH,
            "The script would lift or change these protections, so nothing of it is kept: %s. Script the database "
                    + "again, or give lakeport deploy --force."),
    COMMON_PASSWORD(
            15118,
            16,
            STATEMENT,
            "Password validation failed. The password is too common, too easy to guess, or the name itself. Choose"
                    + " another, such as a phrase of several words."),
    WEAK_PASSWORD(
            33062,
            16,
            STATEMENT,
            "Password validation failed. The password needs 8 to 128 characters; with CHECK_POLICY = OFF, 1 "
                    + "to 128."),
    ROLE_HAS_MEMBERS(15144, 16, STATEMENT, "The role has members. It must be empty before it can be dropped."),
    ROLE_CYCLE(15413, 16, STATEMENT, "Cannot make a role a member of itself."),
    PRINCIPAL_OWNS(15138, 16, STATEMENT, "The principal owns a %s in the database, and cannot be dropped."),
    PRINCIPAL_HAS_GRANTED(
            15284,
            16,
            STATEMENT,
            "The database principal has granted or denied permissions to objects in the database and cannot "
                    + "be dropped."),
    GRANT_TO_FIXED_ROLE(4617, 16, STATEMENT, "Cannot grant, deny or revoke permissions to or from special roles."),
    NEEDS_CASCADE(4611, 16, STATEMENT, "To revoke or deny grantable privileges, specify the CASCADE option."),
    INCOMPATIBLE_PERMISSION(4606, 16, STATEMENT, "Granted or revoked privilege %s is not compatible with object."),
    INVALID_COLUMN(4615, 16, STATEMENT, "Invalid column name '%s'."),
    DATABASE_PREFIX(166, 15, SCOPE, "'%s' does not allow specifying the database name as a prefix to the object name."),
    TEMPORARY_MODULE(4103, 15, SCOPE, "\"%s\": Temporary views, functions and procedures are not allowed."),
    TEMPORARY_TABLE_IN_VIEW(
            4508,
            16,
            SCOPE,
            "Views or functions are not allowed on temporary tables. Table names that begin with '#' denote "
                    + "temporary tables."),
    OTHER_KIND(2010, 16, STATEMENT, "Cannot perform alter on '%s' because it is an incompatible object type."),
    DROP_OTHER_KIND(3705, 16, STATEMENT, "Cannot use DROP %s with '%s' because it is a %s."),
    REFERENCED(3729, 16, STATEMENT, "Cannot %s '%s' because it is being referenced by object '%s'."),
    SELF_REFERENCE(
            4429,
            16,
            SCOPE,
            "View or function '%s' contains a self-reference. Views or functions cannot reference themselves "
                    + "directly or indirectly."),
    UNNAMED_COLUMN(
            4511, 16, STATEMENT, "Create View or Function failed because no column name was specified for column %s."),
    DUPLICATE_COLUMN(
            4506,
            16,
            STATEMENT,
            "Column names in each view or function must be unique. Column name '%s' in view or function '%s' "
                    + "is specified more than once."),
    NEEDS_ARGUMENTS(216, 16, SCOPE, "Parameters were not supplied for the function '%s'."),
    TAKES_NO_ARGUMENTS(
            215,
            16,
            SCOPE,
            "Parameters supplied for object '%s' which is not a function. If the parameters are intended as a"
                    + " table hint, a WITH keyword is required."),
    TIME_TRAVEL_HINT_IN_MODULE(22442, 16, STATEMENT, "Point in time not supported for this statement type"),
    NO_SUCH_OBJECT(
            15009, 16, STATEMENT, "The object '%s' does not exist in database '%s' or is invalid for this operation."),
    NO_TEXT(15197, 16, STATEMENT, "There is no text for object '%s'."),
    RENAME_NOT_FOUND(
            15248, 11, STATEMENT, "Either the parameter @objname is ambiguous or the claimed @objtype (%s) is wrong."),
    NAME_IN_USE(
            15335,
            11,
            STATEMENT,
            "Error: The new name '%s' is already in use as a object name and would cause a duplicate that is "
                    + "not permitted."),
    INVALID_NAME(15006, 16, STATEMENT, "'%s' is not a valid name: it needs 1 to 128 characters."),
    TABLE_RENAME(
            24718,
            16,
            STATEMENT,
            "Lakehouse tables cannot be renamed or moved from the SQL endpoint. Rename the table in the "
                    + "lakehouse."),
    COLUMN_RENAME(24780, 16, STATEMENT, "Columns in this type of table cannot be renamed."),
    FILTER_EXISTS(
            33262,
            16,
            STATEMENT,
            "A FILTER predicate for the same operation has already been defined on table '%s' in the security"
                    + " policy '%s'."),
    NO_FILTER(33261, 16, STATEMENT, "The security policy '%s' does not contain a predicate on table '%s'."),
    NOT_A_TABLE(
            33263,
            16,
            STATEMENT,
            "Security predicates and masks can only be added to Delta tables of this lakehouse. '%s' is none."),
    NOT_A_PREDICATE(
            33270,
            16,
            STATEMENT,
            "Cannot find the object \"%s\" or this object is not an inline table-valued function."),
    INVALID_MASK(16002, 16, STATEMENT, "Invalid data masking function in column '%s'."),
    MASK_TYPE(16003, 16, STATEMENT, "The data type of column '%s' does not support data masking function '%s'."),
    NO_MASK(16007, 16, STATEMENT, "The column '%s' does not have a data masking function."),
    CONTEXT_IS_READ_ONLY(
            15664,
            16,
            STATEMENT,
            "Cannot set key '%s' in the session context. The key has been set as read_only for this session."),
    CONTEXT_IS_FULL(
            15665,
            16,
            STATEMENT,
            "The value was not set for key '%s' because the total size of keys and values in the session "
                    + "context would exceed the 1 MB limit."),
    CONFLICT(
            3960,
            16,
            BATCH,
            "The transaction was rolled back, because another connection changed what it depends on: %s");

    private final Definition definition;

    DefinitionError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
