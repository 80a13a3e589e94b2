package io.lakeport.plan.bulk;

import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.error.server.LakehouseError;
import java.util.function.Supplier;

/** Names the raw file in a failure of storage. */
public final class FileFailures {
    private FileFailures() {}

    public static void run(String path, Runnable work) {
        naming(path, () -> {
            work.run();
            return path;
        });
    }

    public static <T> T naming(String path, Supplier<T> work) {
        try {
            return work.get();
        } catch (LakehouseException failure) {
            String message = "File '" + path + "' cannot be read: " + failure.reason() + ".";
            SqlException error = switch (failure.kind()) {
                case OUTSIDE_ALLOWED_LOCATIONS -> FileError.OUTSIDE.with(path, failure.reason());
                case MISSING_FILE -> FileError.NOT_FOUND.with(path);
                case CORRUPT_DATA -> LakehouseError.CORRUPT_DATA.with(message);
                case UNSUPPORTED_FEATURE, UNSUPPORTED_FILE -> LakehouseError.UNSUPPORTED_FEATURE.with(message);
                case CACHE_TOO_SMALL -> LakehouseError.CACHE_TOO_SMALL.with(message);
                case CANCELLED -> ServerError.CANCELLED.with();
                default -> LakehouseError.UNAVAILABLE.with(message);
            };
            throw error.causedBy(failure);
        }
    }
}
