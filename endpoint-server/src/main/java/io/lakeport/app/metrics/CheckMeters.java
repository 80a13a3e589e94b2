package io.lakeport.app.metrics;

import io.lakeport.catalog.state.CheckRun.Status;
import io.lakeport.session.checks.Checks;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;

/** How the checks stand, and the runs that this server has made. */
record CheckMeters(Checks checks) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        for (Status status : EnumSet.complementOf(EnumSet.of(Status.RUNNING))) {
            Gauge.builder("lakeport.checks", () -> Collections.frequency(checks.lastStatuses(), status))
                    .tag("status", Metrics.label(status))
                    .description("Checks, by how their last run ended")
                    .register(registry);
            Timer runs = Timer.builder("lakeport.check.duration")
                    .tag("status", Metrics.label(status))
                    .description("Runs of checks")
                    .register(registry);
            checks.onRunEnded(run -> {
                if (run.status() == status) {
                    runs.record(Duration.ofMillis(Math.max(0, run.ended() - run.started())));
                }
            });
        }
    }
}
