package io.lakeport.execution.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.plan.job.Job;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.testing.Patience;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private static final long LONG = 1_000_000_000;

    private final Admission admission = new Admission(2, Duration.ofHours(1), 5);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> order = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void loginsTakeTurns() throws Exception {
        Admission.Turn running = admission.enter(job("busy"), LONG);
        List<Future<?>> waiting = new ArrayList<>();
        for (String login : List.of("busy", "busy", "busy", "calm", "calm")) {
            waiting.add(queue(job(login)));
        }
        assertThatThrownBy(() -> admission.enter(job("sixth"), LONG)).hasMessageContaining("limits.queueLength");
        admission.enter(job("short"), 1_000_000).close();
        running.close();
        for (Future<?> done : waiting) {
            done.get();
        }
        assertThat(order).containsExactly("calm", "busy", "calm", "busy", "busy");
    }

    @Test
    void shortAndNestedQueriesPassALongOneAndAWaitCanBeCancelled() throws Exception {
        Job outer = job("a");
        Admission.Turn running = admission.enter(outer, LONG);
        admission.enter(job("b"), 1_000_000).close();
        admission.enter(outer, LONG).close();

        Job impatient = job("impatient");
        Future<?> cancelled = queue(impatient);
        Future<?> next = queue(job("next"));
        impatient.cancellation().cancel();
        assertThatThrownBy(cancelled::get).hasMessageContaining("cancelled");
        assertThat(order).isEmpty();

        running.giveWay();
        next.get();
        assertThat(order).containsExactly("next");
    }

    private Future<?> queue(Job job) throws Exception {
        Future<?> done = threads.submit(() -> {
            Admission.Turn turn = admission.enter(job, LONG);
            order.add(job.login());
            turn.close();
        });
        Patience.until(job.stats()::isQueued);
        return done;
    }

    private static Job job(String login) {
        return new Job(new Cancellation(), login, new QueryStats());
    }
}
