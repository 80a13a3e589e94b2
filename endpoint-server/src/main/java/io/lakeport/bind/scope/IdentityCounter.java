package io.lakeport.bind.scope;

import io.lakeport.tsql.syntax.tree.TableDefinition;

/** The next value of an identity column. No rollback reaches it, so a value is never given twice. */
public final class IdentityCounter {
    private final long increment;
    private long next;
    private boolean hasGivenAll = true;

    public IdentityCounter(TableDefinition.Identity identity) {
        increment = identity.increment();
        next = identity.seed();
    }

    public synchronized long next() {
        return next;
    }

    public long increment() {
        return increment;
    }

    /** Uses values up, and returns the last of them. */
    public synchronized long take(long count) {
        next += count * increment;
        return next - increment;
    }

    /** Goes on beyond a value that was stored explicitly. */
    public synchronized void pass(long value) {
        hasGivenAll = false;
        next = increment < 0 ? Math.min(next, value + increment) : Math.max(next, value + increment);
    }

    /** Whether the next value is sure to be in no row. */
    public synchronized boolean isUnique() {
        return hasGivenAll && increment != 0;
    }
}
