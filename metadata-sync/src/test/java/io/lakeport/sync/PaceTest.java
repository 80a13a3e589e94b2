package io.lakeport.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.storage.Polling;
import io.lakeport.sync.Pace.Outcome;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void aWatchedTableIsLookedAtOnceAMinuteWhileIdleAndEveryTwoSecondsWhileBusy() {
        assertThat(looksInSecondHour(Polling.DEFAULT, true, Outcome.UNCHANGED)).isEqualTo(60);
        assertThat(looksInSecondHour(Polling.DEFAULT, true, Outcome.CHANGED)).isEqualTo(1800);
    }

    @Test
    void anotherTableIsLookedAtOnlyIfAllArePolled() {
        Duration interval = Duration.ofMinutes(10);
        assertThat(looksInSecondHour(Polling.DEFAULT, false, Outcome.CHANGED)).isZero();
        assertThat(looksInSecondHour(new Polling(interval, interval, true), false, Outcome.CHANGED))
                .isEqualTo(6);
    }

    @Test
    void whoeverAsksWaitsForALookUnlessOneHasJustEndedOrFailed() {
        Pace pace = new Pace(Polling.DEFAULT, Duration.ZERO, 0);
        assertThat(pace.ask(0)).isTrue();
        pace.looked(0, Outcome.UNCHANGED);
        assertThat(pace.ask(SECOND)).isFalse();
        assertThat(pace.ask(2 * SECOND)).isTrue();

        pace.looked(100 * SECOND, Outcome.FAILED);
        assertThat(pace.ask(110 * SECOND)).isFalse();
        assertThat(pace.isDue(110 * SECOND)).isTrue();
        assertThat(pace.ask(130 * SECOND)).isTrue();
    }

    private static int looksInSecondHour(Polling polling, boolean isWatched, Outcome outcome) {
        Pace pace = new Pace(polling, Duration.ZERO, 0);
        int looks = 0;
        for (long second = 0; second < 7200; second++) {
            if (isWatched) {
                pace.watch();
            }
            if (pace.isDue(second * SECOND)) {
                pace.looked(second * SECOND, outcome);
                looks += second >= 3600 ? 1 : 0;
            }
        }
        return looks;
    }
}
