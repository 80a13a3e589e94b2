package io.lakeport.app.metrics;

import io.lakeport.catalog.activity.Activity;
import io.lakeport.catalog.activity.Request;
import io.lakeport.plan.job.QueryStats;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** Sessions, the queue, and the queries of the history. */
record QueryMeters(Activity activity) implements MeterBinder {
    private static final Duration[] BUCKETS = LongStream.of(5, 25, 100, 250, 1_000, 2_500, 10_000, 60_000, 600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("lakeport.sessions", () -> activity.open().size())
                .description("Open sessions")
                .register(registry);
        Gauge.builder("lakeport.requests", () -> underWay(false))
                .tag("state", "running")
                .description("Requests under way")
                .register(registry);
        Gauge.builder("lakeport.requests", () -> underWay(true))
                .tag("state", "queued")
                .description("Requests under way")
                .register(registry);
        time(registry);
        countReading(registry);
    }

    private void time(MeterRegistry registry) {
        Map<Request.Outcome, Timer> durations = new EnumMap<>(Request.Outcome.class);
        for (Request.Outcome outcome : EnumSet.complementOf(EnumSet.of(Request.Outcome.RUNNING))) {
            durations.put(
                    outcome,
                    Timer.builder("lakeport.query.duration")
                            .tag("outcome", Metrics.label(outcome))
                            .serviceLevelObjectives(BUCKETS)
                            .description("The time of queries, with that in the queue")
                            .register(registry));
        }
        Timer queued = Timer.builder("lakeport.query.queued")
                .description("The time that queries waited for a turn")
                .register(registry);
        activity.onQueryEnded(query -> {
            Objects.requireNonNull(durations.get(query.outcome())).record(query.elapsed());
            queued.record(query.stats().timeQueued());
        });
    }

    private void countReading(MeterRegistry registry) {
        Counter read = counter("lakeport.scan.files.read", "Files that queries read", registry);
        Counter skipped = counter("lakeport.scan.files.skipped", "Files that conditions ruled out", registry);
        Counter fetched = counter("lakeport.scan.fetched.bytes", "What queries fetched from object stores", registry);
        activity.onQueryEnded(query -> {
            // A user with a security predicate could otherwise read from two scrapes what the history withholds.
            if (!query.withholdsSizes()) {
                for (QueryStats.Scan scan : query.stats().scans()) {
                    read.increment(scan.files());
                    skipped.increment(scan.skipped());
                }
                fetched.increment((double) query.stats().fetchedBytes());
            }
        });
    }

    private static Counter counter(String name, String description, MeterRegistry registry) {
        return Counter.builder(name).description(description).register(registry);
    }

    private long underWay(boolean queued) {
        return activity.open().stream()
                .flatMap(visit -> visit.running().stream())
                .filter(request -> request.isQueued() == queued)
                .count();
    }
}
