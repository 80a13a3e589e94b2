package io.lakeport.sync;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts the checks of tables' logs, by what they found. The watcher's glance at an idle table is not one. */
public final class LogChecks {
    public enum Outcome {
        UNCHANGED,
        CHANGED,
        FAILED
    }

    public record Total(long count, Duration time) {
        private static final Total NONE = new Total(0, Duration.ZERO);

        private Total plus(Total other) {
            return new Total(count + other.count, time.plus(other.time));
        }
    }

    private final Map<Outcome, Total> totals = new ConcurrentHashMap<>();

    LogChecks() {}

    void note(@Nullable TableStatus before, TableStatus found, long nanosTaken) {
        boolean isSame = before != null && Objects.equals(before.snapshot(), found.snapshot());
        Outcome outcome = found.error() != null ? Outcome.FAILED : isSame ? Outcome.UNCHANGED : Outcome.CHANGED;
        totals.merge(outcome, new Total(1, Duration.ofNanos(nanosTaken)), Total::plus);
    }

    public Total total(Outcome outcome) {
        return totals.getOrDefault(outcome, Total.NONE);
    }
}
