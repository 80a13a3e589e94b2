package io.lakeport.delta;

import io.lakeport.delta.log.LogReader;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Finds the version of a time in a long log, by reading few of its commits. */
final class CommitSearch {
    /** A shorter log is read whole, which is right however its writers' clocks went. */
    private static final int SHORTEST_LOG = 64;

    /** Writers' clocks differ, so a time counts as passed only when so many commits in a row are later. */
    private static final int CONFIRMATIONS = 4;

    private final LogReader reader;
    private final Instant time;
    private final Map<Long, Instant> times = new HashMap<>();

    CommitSearch(LogReader reader, Instant time) {
        this.reader = reader;
        this.time = time;
    }

    /**
     * The newest version that was committed at or before the time; the one before {@code oldest} if there is none. Empty
     * if the log is short or has a gap.
     */
    OptionalLong between(long oldest, long newest) {
        try {
            return newest - oldest < SHORTEST_LOG ? OptionalLong.empty() : OptionalLong.of(search(oldest, newest));
        } catch (LakehouseException failure) {
            if (failure.kind() != Kind.MISSING_FILE) {
                throw failure;
            }
            return OptionalLong.empty();
        }
    }

    private long search(long oldest, long newest) {
        if (!isLater(newest)) {
            return newest;
        }
        long found = isLater(oldest) ? oldest - 1 : narrow(oldest, newest);
        for (long next = found + 1; next <= Math.min(found + CONFIRMATIONS, newest); next++) {
            found = isLater(next) ? found : next;
        }
        return found;
    }

    /** Steady writers make a guess by the times hit at once. Every third step halves, which bounds the worst case. */
    private long narrow(long oldest, long newest) {
        long before = oldest;
        long after = newest;
        for (int step = 1; after - before > 1; step++) {
            double start = timeOf(before).toEpochMilli();
            double share = step % 3 == 0
                    ? 0.5
                    : (time.toEpochMilli() - start) / (timeOf(after).toEpochMilli() - start);
            long guess = Math.max(before + 1, Math.min(after - 1, before + (long) (share * (after - before))));
            if (isLater(guess)) {
                after = guess;
            } else {
                before = guess;
            }
        }
        return before;
    }

    private boolean isLater(long version) {
        return timeOf(version).isAfter(time);
    }

    private Instant timeOf(long version) {
        return times.computeIfAbsent(
                version, unread -> reader.commitInfo(version).timestamp());
    }
}
