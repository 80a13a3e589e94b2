package io.lakeport.catalog.security;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.LimitError;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** What one statement's reads keep from its caller: which its errors must not give away, and which it owns up to. */
public final class Disclosure {
    /** These messages name types, objects or limits, and never a value. */
    private static final List<ErrorCode> WITHOUT_VALUES = Stream.<ErrorCode>concat(
                    Stream.of(LimitError.values()),
                    Stream.of(
                            AccessError.OBJECT_DENIED,
                            AccessError.COLUMN_DENIED,
                            DataError.DIVIDE_BY_ZERO,
                            DataError.ARITHMETIC_OVERFLOW,
                            DataError.SUBQUERY_RETURNED_MANY,
                            DataError.CANNOT_CONVERT,
                            DataError.NOT_A_DATE,
                            DataError.INVALID_FLOAT_OPERATION))
            .toList();

    // The bodies of functions report from other threads.
    private final Set<String> filtered = new ConcurrentSkipListSet<>();
    private final Set<String> masked = new ConcurrentSkipListSet<>();
    private volatile boolean hasHiddenValues;

    /** Notes that the statement works, through an ownership chain, on values that its caller may not read. */
    public void noteHiddenValues() {
        hasHiddenValues = true;
    }

    public void noteFiltered(CatalogObject table) {
        filtered.add(table.fullName());
    }

    public void noteMasked(CatalogObject table) {
        masked.add(table.fullName());
    }

    /** The engine is free to try a condition on rows that a view drops. */
    public SqlException withoutHiddenValues(SqlException error) {
        return !hasHiddenValues || !error.isOnRow() || WITHOUT_VALUES.stream().anyMatch(error::is)
                ? error
                : error.withText(
                        "The statement failed on a value. The message is withheld, as it could show what a view, function"
                                + " or procedure keeps from you.");
    }

    /** For a check or a comparison, which could otherwise pass on what it did not see. Empty if it saw all. */
    public String warning() {
        StringJoiner causes =
                new StringJoiner(" and ", "The result covers only what you may see: ", ".").setEmptyValue("");
        if (!filtered.isEmpty()) {
            causes.add("a security predicate filtered " + String.join(", ", filtered));
        }
        if (!masked.isEmpty()) {
            causes.add("a mask hid values of " + String.join(", ", masked));
        }
        return causes.toString();
    }
}
