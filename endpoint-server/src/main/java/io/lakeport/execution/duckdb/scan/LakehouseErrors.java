package io.lakeport.execution.duckdb.scan;

import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LakehouseError;

/** Gives the failures of metadata-sync their SQL error numbers. */
public final class LakehouseErrors {
    private LakehouseErrors() {}

    public static SqlException translate(LakehouseException failure) {
        String message = failure.getMessage();
        SqlException error = switch (failure.kind()) {
            case TABLE_GONE -> LakehouseError.TABLE_GONE.with(failure.table());
            case UNSUPPORTED_FEATURE, UNSUPPORTED_FILE -> LakehouseError.UNSUPPORTED_FEATURE.with(message);
            case CORRUPT_LOG -> LakehouseError.CORRUPT_LOG.with(message);
            case CORRUPT_DATA -> LakehouseError.CORRUPT_DATA.with(message);
            case CORRUPT_DELETION_VECTOR -> LakehouseError.CORRUPT_DELETION_VECTOR.with(message);
            case BAD_PARTITION_VALUE -> LakehouseError.BAD_PARTITION_VALUE.with(message);
            case MISSING_FILE, BAD_SHORTCUT -> LakehouseError.MISSING_FILE.with(message);
            case VERSION_GONE, NO_SUCH_VERSION, NO_CHANGE_FEED -> LakehouseError.NO_SUCH_VERSION.with(message);
            case OUTSIDE_ALLOWED_LOCATIONS -> LakehouseError.OUTSIDE_ALLOWED_LOCATIONS.with(message);
            case UNAVAILABLE -> LakehouseError.UNAVAILABLE.with(message);
            case CACHE_TOO_SMALL -> LakehouseError.CACHE_TOO_SMALL.with(message);
            case CANCELLED -> ServerError.CANCELLED.with();
        };
        return error.causedBy(failure);
    }
}
