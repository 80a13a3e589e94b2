package io.lakeport.app.metrics;

import io.lakeport.background.Supervisor;
import io.lakeport.catalog.activity.Activity;
import io.lakeport.catalog.state.store.AuditLog;
import io.lakeport.execution.cache.Cache;
import io.lakeport.session.checks.Checks;
import io.lakeport.sync.Lakehouses;
import io.lakeport.tsql.memory.HeapBudget;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;

/** A server's metrics. Every label is a word of ours, never a name that some reader might not be allowed to know. */
public final class Metrics implements AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();

    public void watch(Activity activity, Lakehouses lakehouses, Cache cache, Checks checks) {
        List<MeterBinder> families = List.of(
                new QueryMeters(activity),
                new SyncMeters(lakehouses),
                new CacheMeters(cache, activity),
                new CheckMeters(checks),
                collections,
                new JvmMemoryMetrics(),
                new JvmThreadMetrics(),
                new FileDescriptorMetrics(),
                new ProcessorMetrics(),
                new UptimeMetrics());
        families.forEach(family -> family.bindTo(registry));
    }

    /** Call once all jobs have been started. */
    public void watch(Supervisor supervisor, AuditLog audit) {
        new BackgroundMeters(supervisor, audit).bindTo(registry);
    }

    public void watch(HeapBudget heap) {
        Gauge.builder("lakeport.heap.used.bytes", heap::used)
                .description("The Java heap that sessions are counted to hold")
                .register(registry);
        Gauge.builder("lakeport.heap.limit.bytes", heap::limit)
                .description("The Java heap that sessions may hold")
                .register(registry);
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public String prometheusText() {
        return registry.scrape();
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
