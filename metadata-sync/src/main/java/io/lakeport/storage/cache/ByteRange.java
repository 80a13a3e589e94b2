package io.lakeport.storage.cache;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The bytes of a file from {@code start} up to, but without, {@code end}. */
record ByteRange(long start, long end) {
    private static final int DISK_BLOCK = 4096;
    private static final int LARGEST_REQUEST = 4 << 20;

    long length() {
        return end - start;
    }

    /** What the range takes on disk, in whole blocks. */
    long diskBytes() {
        return ((end + DISK_BLOCK - 1) / DISK_BLOCK - start / DISK_BLOCK) * DISK_BLOCK;
    }

    /** Joins ranges whose gap would take no block of its own. */
    static List<ByteRange> joined(Collection<ByteRange> ranges) {
        List<ByteRange> joined = new ArrayList<>();
        for (ByteRange range : ranges.stream()
                .sorted(Comparator.comparingLong(ByteRange::start))
                .toList()) {
            int last = joined.size() - 1;
            if (last >= 0 && range.start - joined.get(last).end < DISK_BLOCK) {
                joined.set(last, new ByteRange(joined.get(last).start, Math.max(joined.get(last).end, range.end)));
            } else {
                joined.add(range);
            }
        }
        return joined;
    }

    /** Few requests that cover the ranges, none of them too large to hold in memory. */
    static List<ByteRange> requests(Collection<ByteRange> ranges) {
        List<ByteRange> requests = new ArrayList<>();
        for (ByteRange range : joined(ranges)) {
            for (long start = range.start; start < range.end; start += LARGEST_REQUEST) {
                requests.add(new ByteRange(start, Math.min(start + LARGEST_REQUEST, range.end)));
            }
        }
        return requests;
    }
}
