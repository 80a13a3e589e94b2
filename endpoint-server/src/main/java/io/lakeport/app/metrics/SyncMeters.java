package io.lakeport.app.metrics;

import io.lakeport.sync.Lakehouses;
import io.lakeport.sync.LogChecks;
import io.lakeport.sync.TableStatus;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** How well the server keeps up with its tables. A scrape looks at no storage. */
record SyncMeters(Lakehouses lakehouses) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("lakeport.sync.tables", () -> tables().count())
                .description("Tables in all lakehouses")
                .register(registry);
        Gauge.builder("lakeport.sync.tables.failing", this::failing)
                .description("Tables that could not be read when they were last checked")
                .register(registry);
        Gauge.builder("lakeport.sync.age.seconds", this::longestAge)
                .description("The longest time since a local table was looked at")
                .register(registry);
        for (LogChecks.Outcome outcome : LogChecks.Outcome.values()) {
            FunctionTimer.builder(
                            "lakeport.sync.duration",
                            lakehouses.logChecks(),
                            checks -> checks.total(outcome).count(),
                            checks -> (double) checks.total(outcome).time().toNanos(),
                            TimeUnit.NANOSECONDS)
                    .tag("outcome", Metrics.label(outcome))
                    .description("Checks of a table's log")
                    .register(registry);
        }
    }

    private long failing() {
        return tables().filter(table -> table.error() != null).count();
    }

    private double longestAge() {
        Instant now = Instant.now();
        Instant oldest = lakehouses.lastSeen().stream()
                .flatMap(lakehouse -> lakehouse.lastSeenLocally().stream())
                .map(TableStatus::lastSyncTime)
                .reduce(now, (a, b) -> a.isBefore(b) ? a : b);
        return Duration.between(oldest, now).toMillis() / 1000.0;
    }

    private Stream<TableStatus> tables() {
        return lakehouses.lastSeen().stream().flatMap(lakehouse -> lakehouse.lastSeen().stream());
    }
}
