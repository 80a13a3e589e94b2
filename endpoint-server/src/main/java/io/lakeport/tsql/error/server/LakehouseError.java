package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode;

/** A table that cannot be read. The numbers are Fabric's where it has one; the text names table, file and cause. */
public enum LakehouseError implements ErrorCode {
    TABLE_GONE(208, 16, SCOPE, "Invalid object name '%s'."),
    UNSUPPORTED_FEATURE(40517, 16, SCOPE, "%s"),
    CORRUPT_LOG(24809, 16, STATEMENT, "%s"),
    CORRUPT_DATA(24711, 16, STATEMENT, "%s"),
    CORRUPT_DELETION_VECTOR(24788, 18, STATEMENT, "%s"),
    BAD_PARTITION_VALUE(24705, 16, STATEMENT, "%s"),
    MISSING_FILE(24596, 16, STATEMENT, "%s"),
    NO_SUCH_VERSION(22441, 16, STATEMENT, "%s"),
    OUTSIDE_ALLOWED_LOCATIONS(13822, 16, STATEMENT, "%s"),
    UNAVAILABLE(24722, 17, STATEMENT, "%s"),
    CACHE_TOO_SMALL(1105, 17, STATEMENT, "%s"),
    LONGER_THAN_DECLARED(2628, 16, STATEMENT, LakehouseError.MISFIT),
    NOT_THE_DECLARED_TIME(242, 16, STATEMENT, LakehouseError.MISFIT),
    NOT_THE_DECLARED_GUID(8169, 16, STATEMENT, LakehouseError.MISFIT),
    NOT_THE_DECLARED_TYPE(8115, 16, STATEMENT, LakehouseError.MISFIT),
    STRING_TOO_LONG(
            2628,
            16,
            STATEMENT,
            "String or binary data would be truncated in table '%s', column '%s': a value is longer than %s bytes."
                    + " %s");

    private static final String MISFIT =
            "A value in table '%s', column '%s' does not fit its declared type, %s. Correct the value, or declare another type with sys.sp_declare_types.";

    private final Definition definition;

    LakehouseError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
