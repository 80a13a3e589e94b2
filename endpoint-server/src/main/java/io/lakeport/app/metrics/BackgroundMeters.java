package io.lakeport.app.metrics;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.catalog.state.store.AuditLog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/** Whether the background jobs keep up. */
record BackgroundMeters(Supervisor supervisor, AuditLog audit) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        for (BackgroundJob job : supervisor.jobs()) {
            Gauge.builder("lakeport.background.stalled", () -> job.isStalled() ? 1 : 0)
                    .tag("task", job.name())
                    .description("Whether a background job has stalled")
                    .register(registry);
            Gauge.builder("lakeport.background.age", () -> job.age().toMillis() / 1000.0)
                    .tag("task", job.name())
                    .baseUnit("seconds")
                    .description("The time since a background job completed a round")
                    .register(registry);
            FunctionCounter.builder("lakeport.background.failures", job, BackgroundJob::failures)
                    .tag("task", job.name())
                    .description("Rounds of a background job that ended in an error")
                    .register(registry);
        }
        FunctionCounter.builder("lakeport.audit.diverted", audit, AuditLog::diverted)
                .description("Audit events that the state did not take, and that went to the server's log")
                .register(registry);
    }
}
