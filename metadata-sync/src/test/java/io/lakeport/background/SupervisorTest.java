package io.lakeport.background;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SupervisorTest {
    private static final Duration MOMENT = Duration.ofMillis(5);
    private static final Duration SHORT = Duration.ofMillis(200);

    private final Supervisor supervisor = new Supervisor();

    @Test
    void aJobOutlivesAnyErrorAndAStrayInterrupt() throws InterruptedException {
        var errors = new ConcurrentLinkedQueue<>(
                List.of(new OutOfMemoryError(), new StackOverflowError(), new NoClassDefFoundError()));
        CountDownLatch laterRounds = new CountDownLatch(3);
        try (BackgroundJob job = supervisor.every(MOMENT, "fragile", Duration.ofHours(1), () -> {
            if (!errors.isEmpty()) {
                Thread.currentThread().interrupt();
                throw errors.remove();
            }
            Thread.sleep(1);
            laterRounds.countDown();
        })) {
            laterRounds.await();
            assertThat(job.failures()).isEqualTo(3);
        }
    }

    @Test
    void aJobThatHangsOrKeepsFailingIsStalledUntilItCompletesARound() throws InterruptedException {
        CountDownLatch release = new CountDownLatch(1);
        AtomicBoolean fails = new AtomicBoolean(true);
        supervisor.every(MOMENT, "sound", Duration.ofHours(1), () -> {});
        supervisor.every(MOMENT, "hanging", SHORT, release::await);
        supervisor.every(MOMENT, "failing", SHORT, () -> assertThat(fails).isFalse());

        await(() -> supervisor.stalled().equals(List.of("hanging", "failing")));
        release.countDown();
        await(() -> supervisor.stalled().equals(List.of("failing")));
        fails.set(false);
        await(() -> supervisor.stalled().isEmpty());
        supervisor.jobs().forEach(BackgroundJob::close);
    }

    @Test
    void closingInterruptsTheRound() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        BackgroundJob job = supervisor.nowAndEvery(Duration.ofDays(1), "sleeper", SHORT, () -> {
            started.countDown();
            Thread.sleep(Long.MAX_VALUE);
        });
        started.await();
        job.close();
        assertThat(job.awaitEnd(Duration.ofMinutes(1))).isTrue();
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }
}
