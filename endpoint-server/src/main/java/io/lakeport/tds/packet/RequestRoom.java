package io.lakeport.tds.packet;

import io.lakeport.config.Limits;

/** The heap that the large requests of all clients share, from their first packet until they are answered. */
public final class RequestRoom {
    /** Every connection may hold this much, which is also the largest login that MS-TDS allows. */
    static final int OWN_BYTES = 128 << 10;
    /** Parsed, a request can take about half as many times its size. */
    private static final int SHARE_OF_HEAP = 64;

    private final Limits.Requests limits;
    private long free;

    public RequestRoom(Limits.Requests limits) {
        this(limits, Math.max(limits.size(), Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP));
    }

    public RequestRoom(Limits.Requests limits, long bytes) {
        this.limits = limits;
        free = bytes;
    }

    Limits.Requests limits() {
        return limits;
    }

    /** Whether a message may grow from one size to the other. */
    synchronized boolean grow(long from, long to) {
        long more = shared(to) - shared(from);
        boolean fits = more <= free;
        free -= fits ? more : 0;
        return fits;
    }

    /** A message of this size is no longer held. */
    public void release(long size) {
        if (size > OWN_BYTES) {
            grow(size, 0);
        }
    }

    private static long shared(long size) {
        return Math.max(0, size - OWN_BYTES);
    }
}
