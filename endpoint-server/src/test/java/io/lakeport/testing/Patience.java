package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what another thread or process is about to do. */
public final class Patience {
    private static final Duration LONGEST = Duration.ofSeconds(90);

    private Patience() {}

    public static void until(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(LONGEST);
        while (!condition.call()) {
            assertThat(Instant.now())
                    .as("the time when the condition still did not hold")
                    .isBefore(deadline);
            Thread.sleep(25);
        }
    }
}
