package io.lakeport.execution;

import io.lakeport.tsql.error.server.LinkError;
import java.util.List;

/** Where a statement's hints want its scans to run. */
public enum Place {
    BY_SIZE,
    SPARK,
    LOCAL;

    /** @param hints those of {@code USE HINT} */
    public static Place of(List<String> hints) {
        boolean isOnSpark = hints.contains("RUN_ON_SPARK");
        boolean isLocal = hints.contains("RUN_LOCALLY");
        if (isOnSpark && isLocal) {
            throw LinkError.CONFLICTING_PLACES.with();
        }
        return isOnSpark ? SPARK : isLocal ? LOCAL : BY_SIZE;
    }
}
