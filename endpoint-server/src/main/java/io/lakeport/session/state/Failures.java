package io.lakeport.session.state;

import io.lakeport.execution.duckdb.scan.LakehouseErrors;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import java.util.Arrays;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever ended a statement into an error that its client may see. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    /** Whether the caller was kept from something, as opposed to having made a mistake. */
    public static boolean isRefusal(SqlException error) {
        return error.is(ServerError.DATA_IS_READ_ONLY)
                || error.is(ServerError.TABLES_ARE_READ_ONLY)
                || Arrays.stream(AccessError.values())
                        .anyMatch(code -> code != AccessError.PROTECTED_COLUMN_GONE && error.is(code));
    }

    public static SqlException translate(Throwable failure) {
        if (failure instanceof SqlException error) {
            return error;
        } else if (failure instanceof LakehouseException unreadable) {
            return LakehouseErrors.translate(unreadable);
        } else if (failure instanceof StackOverflowError) {
            return ServerError.TOO_COMPLEX.with("it nests too deeply");
        } else if (failure instanceof OutOfMemoryError) {
            return ServerError.OUT_OF_MEMORY.with();
        }
        String id = UUID.randomUUID().toString();
        LOG.error("Internal error {}", id, failure);
        return ServerError.INTERNAL.with(id);
    }
}
