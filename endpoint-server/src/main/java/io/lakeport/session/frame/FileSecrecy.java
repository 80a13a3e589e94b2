package io.lakeport.session.frame;

import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LakehouseError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Keeps files out of a statement's errors if it reads a table that is restricted: a path can hold partition values. */
final class FileSecrecy {
    private static final String UNREADABLE = " cannot be read: ";
    private static final Map<LakehouseError, String> CAUSES = Map.of(
            LakehouseError.CORRUPT_LOG, "its log is damaged",
            LakehouseError.CORRUPT_DATA, "a data file is damaged, or does not match the table's schema",
            LakehouseError.CORRUPT_DELETION_VECTOR, "a deletion vector is damaged",
            LakehouseError.BAD_PARTITION_VALUE, "a partition value does not fit its column's type",
            LakehouseError.MISSING_FILE, "a file does not exist",
            LakehouseError.OUTSIDE_ALLOWED_LOCATIONS, "a file lies outside the lakehouses and the allowedLocations",
            LakehouseError.CACHE_TOO_SMALL, "its files do not fit in the file cache",
            LakehouseError.UNAVAILABLE, "a file could not be opened or read");

    private final List<BooleanSupplier> tables = new ArrayList<>();

    void noteTable(BooleanSupplier isRestricted) {
        tables.add(isRestricted);
    }

    boolean isRestricted() {
        return tables.stream().anyMatch(BooleanSupplier::getAsBoolean);
    }

    SqlException disclosed(SqlException error) {
        if (error.getCause() instanceof LakehouseException cause
                && cause.kind() == LakehouseException.Kind.UNSUPPORTED_FILE
                && isRestricted()) {
            return LakehouseError.UNSUPPORTED_FEATURE
                    .with(subject(error) + UNREADABLE + "a data file has an unsupported Parquet form.")
                    .causedBy(error);
        }
        return CAUSES.entrySet().stream()
                .filter(cause -> error.is(cause.getKey()) && isRestricted())
                .findFirst()
                .map(cause -> cause.getKey()
                        .with(subject(error) + UNREADABLE + cause.getValue() + ".")
                        .causedBy(error))
                .orElse(error);
    }

    private static String subject(SqlException error) {
        int end = error.getMessage().indexOf(UNREADABLE);
        return end > 0 && error.getMessage().startsWith("Table '")
                ? error.getMessage().substring(0, end)
                : "A table";
    }
}
