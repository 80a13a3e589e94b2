package io.lakeport.tsql.memory;

import org.jspecify.annotations.Nullable;

/**
 * Counts the heap that one thing holds, such as a session, a statement or a cursor, against the {@link HeapBudget} of
 * its login. Closing it gives everything back. Growing past the budget throws error 701, and changes nothing.
 *
 * <p>As in PostgreSQL, a thread has a current context, so that the parser or a function can count what it builds without
 * knowing for whom. That is the context of the innermost statement that the thread works on.
 */
public final class MemoryContext implements Account, AutoCloseable {
    /** For the server's own work. */
    public static final MemoryContext UNCOUNTED = new MemoryContext(null, 1);

    /**
     * An outermost context tells the budget only of whole steps. That spares the budget's lock, and lets a login that has
     * used its budget up still run the small statement that frees it.
     */
    private static final long STEP = 16 << 10;

    private static final ThreadLocal<MemoryContext> CURRENT = ThreadLocal.withInitial(() -> UNCOUNTED);

    private final long step;

    /** Null once it is closed. */
    private @Nullable Account account;

    private MemoryContext outermost = this;
    private @Nullable MemoryContext formerlyCurrent;
    private long held;
    private long workspace;

    private MemoryContext(@Nullable Account account, long step) {
        this.account = account;
        this.step = step;
    }

    static MemoryContext outermost(Account account) {
        return new MemoryContext(account, STEP);
    }

    public static MemoryContext current() {
        return CURRENT.get();
    }

    /** A context for the same session or request, whose end frees it at the latest. */
    public MemoryContext child() {
        MemoryContext child = new MemoryContext(outermost, 1);
        child.outermost = outermost;
        return child;
    }

    /** A child that holds this much from the start. */
    public MemoryContext child(long bytes) {
        MemoryContext child = child();
        child.add(bytes);
        return child;
    }

    /** A child that is this thread's current context until this thread closes it. */
    public MemoryContext enter() {
        MemoryContext child = child();
        child.formerlyCurrent = CURRENT.get();
        CURRENT.set(child);
        return child;
    }

    /** Counts more bytes, or fewer if the number is negative. */
    @Override
    public void add(long bytes) {
        if (isCounted()) {
            change(bytes);
        }
    }

    /** Counts the room for a passing piece of work. Such pieces follow each other, so only the largest counts. */
    public void needWorkspace(long bytes) {
        if (isCounted()) {
            synchronized (this) {
                if (bytes > workspace) {
                    change(bytes - workspace);
                    workspace = bytes;
                }
            }
        }
    }

    @Override
    public synchronized boolean canSpare(long bytes) {
        return account == null || account.canSpare(bytes);
    }

    @Override
    public void close() {
        if (formerlyCurrent != null) {
            CURRENT.set(formerlyCurrent);
            formerlyCurrent = null;
        }
        synchronized (this) {
            change(-held);
            account = null;
        }
    }

    @SuppressWarnings("ReferenceEquality") // There is one such context.
    private boolean isCounted() {
        return outermost != UNCOUNTED;
    }

    private synchronized void change(long bytes) {
        if (account != null) {
            long steps = (held + bytes) / step - held / step;
            if (steps != 0) {
                account.add(steps * step);
            }
            held += bytes;
        }
    }
}
