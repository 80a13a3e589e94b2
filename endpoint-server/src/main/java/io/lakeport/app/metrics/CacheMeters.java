package io.lakeport.app.metrics;

import io.lakeport.catalog.activity.Activity;
import io.lakeport.execution.cache.Cache;
import io.lakeport.plan.job.QueryStats.Saving;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.EnumSet;
import java.util.function.Supplier;

/** How full the cache is, and what it has spared. */
record CacheMeters(Cache cache, Activity activity) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("lakeport.cache.items", () -> cache.usage().items())
                .description("Plans, results, partial results and merged copies")
                .register(registry);
        space("memory", () -> cache.usage().memory(), cache.memoryBudget(), registry);
        space("disk", () -> cache.usage().disk(), cache.diskBudget(), registry);
        for (Saving saving : EnumSet.complementOf(EnumSet.of(Saving.RESULT_STORED))) {
            Counter hits = Counter.builder("lakeport.cache.hits")
                    .tag("kind", Metrics.label(saving))
                    .description("Queries that were spared work")
                    .register(registry);
            activity.onQueryEnded(query -> {
                if (!query.withholdsSizes() && query.stats().savings().contains(saving)) {
                    hits.increment();
                }
            });
        }
    }

    private static void space(String medium, Supplier<Number> used, long budget, MeterRegistry registry) {
        Gauge.builder("lakeport.cache.used.bytes", used)
                .tag("medium", medium)
                .description("What the cache holds")
                .register(registry);
        Gauge.builder("lakeport.cache.limit.bytes", () -> budget)
                .tag("medium", medium)
                .description("What the cache may hold")
                .register(registry);
    }
}
