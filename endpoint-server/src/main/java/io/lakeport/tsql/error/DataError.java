package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import org.jspecify.annotations.Nullable;

/** Faults of values and types: what cannot be computed, converted or declared. */
public enum DataError implements ErrorCode {
    DIVIDE_BY_ZERO(8134, 16, STATEMENT, "Divide by zero error encountered."),
    ARITHMETIC_OVERFLOW(8115, 16, STATEMENT, "Arithmetic overflow error converting %s to data type %s."),
    INTEGER_OVERFLOW(220, 16, STATEMENT, "Arithmetic overflow error for data type %s, value = %s."),
    FLOAT_OVERFLOW(232, 16, BATCH, "Arithmetic overflow error for type %s, value = %s."),
    NO_ROOM_FOR_MONEY(234, 16, BATCH, "There is insufficient result space to convert a money value to %s."),
    MONEY_OVERFLOW(237, 16, BATCH, "There is insufficient result space to convert a money value to %s."),
    NO_ROOM_FOR_SMALLMONEY(292, 16, BATCH, "There is insufficient result space to convert a smallmoney value to %s."),
    NO_ROOM_FOR_GUID(8170, 16, STATEMENT, "Insufficient result space to convert uniqueidentifier value to char."),
    STRING_OVERFLOWS_SMALL_INTEGER(
            244,
            16,
            BATCH,
            "The conversion of the %s value '%s' overflowed an %s column. Use a larger integer column."),
    STRING_OVERFLOWS_INT(248, 16, BATCH, "The conversion of the %s value '%s' overflowed an int column."),
    CONVERSION_FAILED(245, 16, BATCH, "Conversion failed when converting the %s value '%s' to data type %s."),
    CANNOT_CONVERT(8114, 16, BATCH, "Error converting data type %s to %s."),
    NOT_MONEY(235, 16, BATCH, "Cannot convert a char value to money. The char value has incorrect syntax."),
    NOT_SMALLMONEY(293, 16, BATCH, "Cannot convert char value to smallmoney. The char value has incorrect syntax."),
    NOT_A_DATE(241, 16, BATCH, "Conversion failed when converting date and/or time from character string."),
    NOT_A_SMALLDATETIME(
            295, 16, BATCH, "Conversion failed when converting character string to smalldatetime data type."),
    BYTES_NOT_A_DATETIME(210, 16, BATCH, "Conversion failed when converting datetime from binary/varbinary string."),
    NOT_A_GUID(8169, 16, BATCH, "Conversion failed when converting from a character string to uniqueidentifier."),
    DATE_OUT_OF_RANGE(
            242,
            16,
            STATEMENT,
            "The conversion of a %s data type to a %s data type resulted in an out-of-range value."),
    INVALID_DATE_STYLE(
            281, 16, STATEMENT, "%s is not a valid style number when converting from %s to a character string."),
    UNSUPPORTED_STYLE(9809, 16, STATEMENT, "The style %s is not supported for conversions from %s to %s."),
    TRUNCATED(8152, 16, STATEMENT, "String or binary data would be truncated."),
    SUBQUERY_RETURNED_MANY(
            512,
            16,
            STATEMENT,
            "Subquery returned more than 1 value. This is not permitted when the subquery follows =, !=, <,"
                    + " <= , >, >= or when the subquery is used as an expression."),
    INVALID_FLOAT_OPERATION(3623, 16, BATCH, "An invalid floating point operation occurred."),
    EXPLICIT_CONVERSION_REFUSED(529, 16, SCOPE, "Explicit conversion from data type %s to %s is not allowed."),
    TYPE_CLASH(206, 16, SCOPE, "Operand type clash: %s is incompatible with %s"),
    IMPLICIT_CONVERSION_REFUSED(
            257,
            16,
            SCOPE,
            "Implicit conversion from data type %s to %s is not allowed. Use the CONVERT function to run"
                    + " this query."),
    UNKNOWN_CAST_TYPE(243, 16, SCOPE, "Type %s is not a defined system type."),
    UNKNOWN_TYPE(2715, 16, SCOPE, "Cannot find data type %s."),
    INVALID_CAST_ATTRIBUTES(291, 16, SCOPE, "CAST or CONVERT: invalid attributes specified for type '%s'"),
    WIDTH_NOT_ALLOWED(2716, 16, SCOPE, "Cannot specify a column width on data type %s."),
    SIZE_TOO_LARGE(
            131, 15, SCOPE, "The size (%s) given to the type '%s' exceeds the maximum allowed for any data type (%s)."),
    SIZE_TOO_LARGE_FOR_TYPE(2717, 16, SCOPE, "The size (%s) given to the type '%s' exceeds the maximum allowed (%s)."),
    PRECISION_TOO_LARGE(2750, 16, SCOPE, "Specified column precision %s is greater than the maximum precision of %s."),
    INVALID_LENGTH(1001, 15, SCOPE, "Length or precision specification %s is invalid."),
    INVALID_SCALE(1002, 15, SCOPE, "Specified scale %s is invalid."),
    SCALE_ABOVE_PRECISION(192, 15, SCOPE, "The scale must be less than or equal to the precision."),
    INVALID_COLLATION(448, 16, SCOPE, "Invalid collation '%s'.");

    private final Definition definition;

    DataError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    /** The state of an overflow tells what was being converted. */
    @Override
    public SqlException with(@Nullable Object... arguments) {
        SqlException error = ErrorCode.super.with(arguments);
        if (this != ARITHMETIC_OVERFLOW) {
            return error;
        }
        int state = switch (String.valueOf(arguments[0])) {
            case "expression" -> 2;
            case "float", "real" -> 6;
            default -> String.valueOf(arguments[1]).equals("varchar") ? 5 : 8;
        };
        return new SqlException(error.number(), error.severity(), state, error.getMessage(), error.reach());
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
