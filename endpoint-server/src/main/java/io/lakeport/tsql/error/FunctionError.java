package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** Arguments that a built-in function cannot work with. */
public enum FunctionError implements ErrorCode {
    INVALID_LENGTH(537, 16, STATEMENT, "Invalid length parameter passed to the LEFT or SUBSTRING function."),
    INVALID_LENGTH_FOR(536, 16, STATEMENT, "Invalid length parameter passed to the %s function."),
    UNEQUAL_TRANSLATION(
            9828,
            16,
            STATEMENT,
            "The second and third arguments of the TRANSLATE built-in function must contain an equal number of "
                    + "characters."),
    AGGREGATE_TOO_LONG(
            9829,
            16,
            STATEMENT,
            "STRING_AGG aggregation result exceeded the limit of 8000 bytes. Use LOB types to avoid result "
                    + "truncation."),
    INVALID_PATTERN(
            19300,
            16,
            STATEMENT,
            "An invalid Pattern '%s' was provided. Error '%s' occurred during evaluation of the Pattern."),
    PATTERN_TOO_COSTLY(19300, 16, STATEMENT, "The Pattern needs too many steps for a text of this length."),
    REGEXP_ARGUMENT(
            19301,
            16,
            STATEMENT,
            "'%s' value should be greater than or equal to %s but '%s' is provided in '%s' function."),
    INVALID_FLAGS(
            19303, 16, STATEMENT, "Invalid flag provided. '%s' are not valid flags. Only {c,i,s,m} flags are valid."),
    UNCLOSED_PATTERN(19308, 16, STATEMENT, "Missing '%s' in the Pattern %s."),
    INVALID_UNICODE_ESCAPE(
            9841, 16, STATEMENT, "The Unicode escape sequence or the escape character of UNISTR is invalid."),
    INVALID_BASE64(9803, 16, STATEMENT, "Invalid data for type \"Base64Decode\"."),
    VARYING_SEPARATOR(8733, 16, SCOPE, "Separator parameter for STRING_AGG must be a string literal or variable."),
    VALUE_TOO_LARGE(7119, 16, STATEMENT, "Attempting to grow LOB beyond maximum allowed size of %s bytes."),
    INVALID_ARGUMENT_VALUE(13622, 16, STATEMENT, "An invalid value was specified for argument %s."),
    UNKNOWN_OPTION(155, 15, SCOPE, "'%s' is not a recognized %s option."),
    PART_NOT_FOR_TYPE(9810, 16, STATEMENT, "The datepart %s is not supported by date function %s for data type %s."),
    PART_NOT_FOR_FUNCTION(9806, 16, STATEMENT, "The datepart %s is not supported by date function %s."),
    DATE_OVERFLOW(517, 16, STATEMENT, "Adding a value to a '%s' column caused an overflow."),
    DIFFERENCE_OVERFLOW(
            535,
            16,
            STATEMENT,
            "The %1$s function resulted in an overflow. The number of dateparts separating two date/time "
                    + "instances is too large. Try to use %1$s with a less precise datepart."),
    TRUNCATION_UNDERFLOW(
            9837,
            16,
            STATEMENT,
            "An invalid %1$s value was encountered: The date value is less than the minimum date value allowed "
                    + "for the data type."),
    INVALID_BUCKET_WIDTH(
            9834,
            16,
            STATEMENT,
            "Invalid bucket width value passed to date_bucket function. Only positive values are allowed."),
    BUCKET_OVERFLOW(9835, 16, STATEMENT, "Calculating date bucket for '%s' column caused an overflow."),
    INVALID_PARTS(
            289,
            16,
            STATEMENT,
            "Cannot construct data type %s, some of the arguments have values which are not valid."),
    INVALID_SCALE_ARGUMENT(
            10760,
            16,
            SCOPE,
            "Scale argument is not valid. Valid expressions for data type %s scale argument are integer constants"
                    + " and integer constant expressions."),
    INVALID_OFFSET(9812, 16, STATEMENT, "The timezone provided to builtin function %s is invalid."),
    OFFSET_OVERFLOW(
            9813,
            16,
            STATEMENT,
            "The timezone provided to builtin function %s would cause the datetimeoffset to overflow the range of"
                    + " valid date range in either UTC or local time."),
    UNKNOWN_TIME_ZONE(9820, 16, STATEMENT, "The time zone parameter '%s' provided to AT TIME ZONE clause is invalid."),
    BIT_OUT_OF_RANGE(9838, 16, STATEMENT, "Parameter 2 in function '%s' is out of range 0 to %s."),
    INVALID_BIT_VALUE(9839, 16, STATEMENT, "Parameter 3 in function 'set_bit' must be 0 or 1."),
    SUBSTITUTION_TYPE(2748, 16, STATEMENT, "Cannot specify %s data type (parameter %s) as a substitution parameter."),
    SUBSTITUTION_MISMATCH(
            2786,
            16,
            STATEMENT,
            "The data type of substitution parameter %s does not match the expected type of the format "
                    + "specification."),
    INVALID_SPECIFICATION(2787, 16, STATEMENT, "Invalid format specification: '%s'."),
    VARYING_PERCENTILE(8726, 16, SCOPE, "Input parameter of %s function must be a constant."),
    PERCENTILE_RANGE(8727, 16, STATEMENT, "Input parameter of percentile function is outside of range [0, 1]."),
    PERCENTILE_ORDER(
            10751, 15, SCOPE, "The ORDER BY in WITHIN GROUP clause of '%s' function must have exactly one expression."),
    INVALID_SEPARATOR(214, 16, STATEMENT, "Procedure expects parameter 'separator' of type 'nchar(1)/nvarchar(1)'."),
    VARYING_ORDINAL(
            8748,
            16,
            SCOPE,
            "The enable_ordinal argument for string_split only supports constant values (not variables or "
                    + "columns)."),
    INVALID_VALUE(4199, 16, STATEMENT, "Argument value %s is invalid for argument %s of %s function."),
    SERIES_TYPES(
            5373,
            16,
            SCOPE,
            "All the input parameters should be of the same type. Supported types are tinyint, smallint, int, "
                    + "bigint, decimal and numeric."),
    MALFORMED_JSON(
            13609,
            16,
            STATEMENT,
            "JSON text is not properly formatted. Unexpected character '%s' is found at position %s."),
    MALFORMED_JSON_PATH(
            13607,
            16,
            STATEMENT,
            "JSON path is not properly formatted. Unexpected character '%s' is found at position %s."),
    JSON_TOO_DEEP(13606, 16, STATEMENT, "JSON text/path that has more than 128 nesting levels cannot be parsed."),
    JSON_PROPERTY_MISSING(13608, 16, STATEMENT, "Property cannot be found on the specified JSON path."),
    JSON_NOT_OPENABLE(
            13611,
            16,
            STATEMENT,
            "Value referenced by JSON path is not an array or object and cannot be opened with OPENJSON."),
    JSON_ROOT_NOT_MODIFIABLE(13619, 16, STATEMENT, "Unsupported JSON path found in argument 2 of JSON_MODIFY."),
    JSON_ARRAY_MISSING(13621, 16, STATEMENT, "Array cannot be found in the specified JSON path."),
    JSON_SCALAR_MISSING(13623, 16, STATEMENT, "Scalar value cannot be found in the specified JSON path."),
    JSON_CONTAINER_MISSING(13624, 16, STATEMENT, "Object or array cannot be found in the specified JSON path."),
    JSON_VALUE_TOO_LONG(13625, 16, STATEMENT, "String value in the specified JSON path would be truncated."),
    JSON_NULL_KEY(13638, 16, STATEMENT, "User error : Name parameter value in 'json_object' cannot be null"),
    NOT_BASE64(
            13612,
            16,
            STATEMENT,
            "Cannot convert a string value found in the JSON text to binary value because it is not Base64 encoded."),
    AS_JSON_TYPE(
            13618, 16, SCOPE, "AS JSON option can be specified only for column of nvarchar(max) type in WITH clause."),
    JSON_AUTO_WITHOUT_TABLE(
            13600,
            16,
            SCOPE,
            "FOR JSON AUTO requires at least one table for generating JSON objects. Use FOR JSON PATH or add a "
                    + "FROM clause with a table name."),
    JSON_PROPERTY_CONFLICT(
            13601,
            16,
            SCOPE,
            "Property '%s' cannot be generated in JSON output due to a conflict with another column name or "
                    + "alias. Use different names and aliases for each column in SELECT list."),
    JSON_PROPERTY_INVALID(
            13603,
            16,
            SCOPE,
            "Property '%s' cannot be generated in JSON output due to invalid character in the column name or "
                    + "alias. Column name or alias that contains '..', starts or ends with '.' is not allowed in query that"
                    + " has FOR JSON clause."),
    JSON_COLUMN_UNNAMED(
            13605,
            16,
            SCOPE,
            "Column expressions and data sources without names or aliases cannot be formatted as JSON text using "
                    + "FOR JSON clause. Add alias to the unnamed column or table."),
    JSON_ROOT_WITHOUT_ARRAY(
            13620,
            16,
            SCOPE,
            "ROOT option and WITHOUT_ARRAY_WRAPPER option cannot be used together in FOR JSON. Remove one of "
                    + "these options."),
    UNKNOWN_CULTURE(9818, 16, STATEMENT, "The culture parameter '%s' provided in the function call is not supported."),
    NOT_PARSED(9819, 16, STATEMENT, "Error converting string value '%s' into data type %s using culture '%s'."),
    NOT_PARSEABLE_TYPE(10761, 15, SCOPE, "Invalid data type %s in function %s."),
    CORRUPT_COMPRESSION(
            9826, 16, STATEMENT, "Uncompressed or corrupted data passed as argument to DECOMPRESS builtin.");

    private final Definition definition;

    FunctionError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
