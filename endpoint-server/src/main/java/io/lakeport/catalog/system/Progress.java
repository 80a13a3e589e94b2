package io.lakeport.catalog.system;

import org.jspecify.annotations.Nullable;

/**
 * Where a session stands in its batch, for the functions that tell of that.
 *
 * @param moduleId 0 outside a procedure or function
 * @param transactionState 1 in a transaction, -1 in one that can only be rolled back, else 0
 */
public record Progress(
        int nesting,
        int moduleId,
        int transactionState,
        int fetchStatus,
        int cursorRows,
        @Nullable Long scopeIdentity,
        @Nullable Long lastIdentity) {}
