package io.lakeport.session.cursor;

import io.lakeport.tsql.error.CursorError;

/** What a driver asks of a cursor, as the {@code scrollopt} and {@code ccopt} of {@code sp_cursoropen}. */
public record CursorKind(int scroll, int concurrency) {
    public static final int STATIC = 0x08;
    public static final int READ_ONLY = 0x01;

    private static final int KEYSET_OR_DYNAMIC = 0x03;
    private static final int FORWARD_ONLY = 0x04;
    private static final int FAST_FORWARD = 0x10;
    private static final int UPDATABLE = 0x0E;
    private static final int PARAMETERIZED = 0x1000;
    private static final int AUTO_FETCH = 0x2000;
    private static final int AUTO_CLOSE = 0x4000;
    private static final int ALLOW_DIRECT = 0x2000;
    /** With this flag, the upper half says which kinds the driver would take in place of the one it asks for. */
    private static final int CHECK_ACCEPTED = 0x8000;

    public boolean hasParameters() {
        return (scroll & PARAMETERIZED) != 0;
    }

    public boolean fetchesAtOnce() {
        return (scroll & AUTO_FETCH) != 0;
    }

    public boolean closesAtEnd() {
        return (scroll & AUTO_CLOSE) != 0;
    }

    /** Whether what cannot be a cursor may run as an ordinary batch. */
    public boolean allowsDirect() {
        return (concurrency & ALLOW_DIRECT) != 0;
    }

    /** Whether it asks to change rows, or to see changes. */
    public boolean isDowngraded() {
        return (scroll & KEYSET_OR_DYNAMIC) != 0 || (concurrency & UPDATABLE) != 0;
    }

    /** The {@code scrollopt} to answer with. */
    public int granted() {
        int forward = scroll & (FORWARD_ONLY | FAST_FORWARD);
        int granted = forward == 0 ? STATIC : forward;
        if (!accepts(scroll, granted) || !accepts(concurrency, READ_ONLY)) {
            throw CursorError.NOT_ACCEPTABLE.with();
        }
        return granted;
    }

    private static boolean accepts(int options, int kind) {
        return (options & CHECK_ACCEPTED) == 0 || ((options | options >>> 16) & kind) != 0;
    }
}
