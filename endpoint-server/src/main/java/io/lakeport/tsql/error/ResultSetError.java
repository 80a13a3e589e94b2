package io.lakeport.tsql.error;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** Results that are not as {@code WITH RESULT SETS} declares them. */
public enum ResultSetError implements ErrorCode {
    TOO_MANY(11535, "%s result set(s), and the statement tried to send more result sets than this."),
    TOO_FEW(11536, "%s result set(s), but the statement only sent %s result set(s) at run time."),
    COLUMN_COUNT(11537, "%s column(s) for result set number %s, but the statement sent %s column(s) at run time."),
    COLUMN_TYPE(
            11538,
            "type '%s' for column #%s in result set #%s, and the type sent at run time was '%s'; there is no conversion between the two types."),
    NULL_NOT_ALLOWED(
            11553,
            "a non-nullable type for column #%s in result set #%s, and the corresponding value sent at run time was null.");

    private final Definition definition;

    ResultSetError(int number, String detail) {
        definition = new Definition(
                number,
                16,
                Reach.BATCH,
                "EXECUTE statement failed because its WITH RESULT SETS clause specified " + detail);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
