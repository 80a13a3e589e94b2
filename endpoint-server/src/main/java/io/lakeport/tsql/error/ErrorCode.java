package io.lakeport.tsql.error;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One of SQL Server's error numbers. Each subject lists its own in an enum of this package. */
public interface ErrorCode {
    /** SQL Server's longest message. An error may quote a value of any size, and outlives it in the audit log. */
    int LONGEST_QUOTATION = 2047;

    Definition definition();

    /** The error to throw, with the template's {@code %s} places filled in. */
    default SqlException with(@Nullable Object... arguments) {
        Definition error = definition();
        String message = String.format(
                Locale.ROOT,
                error.template(),
                Arrays.stream(arguments).map(ErrorCode::shortened).toArray());
        return new SqlException(error.number(), error.severity(), 1, message, error.reach())
                .fromTemplate(error.template());
    }

    private static @Nullable Object shortened(@Nullable Object argument) {
        String text = String.valueOf(argument);
        return text.length() > LONGEST_QUOTATION ? text.substring(0, LONGEST_QUOTATION) + "..." : argument;
    }

    record Definition(int number, int severity, Reach reach, String template) {}

    /** How much an uncaught error stops. */
    enum Reach {
        /** The statement fails, and the batch goes on with the next. */
        STATEMENT,
        /** The procedure or batch that holds the statement ends, and its caller goes on. Compile errors do this. */
        SCOPE,
        /** The whole request ends. */
        BATCH
    }
}
