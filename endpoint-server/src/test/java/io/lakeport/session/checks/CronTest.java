package io.lakeport.session.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.catalog.checks.Cron;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields follow crontab(5). In 2026, Oslo skips 02:00 to 03:00 on 29 March and repeats it on 25 October. */
class CronTest {
    private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */20 * * * *      | 2026-01-01T00:19:59+01:00 | 2026-01-01T00:20+01:00 2026-01-01T00:40+01:00 2026-01-01T01:00+01:00
            0 6 * * mon-fri   | 2026-01-02T06:00+01:00    | 2026-01-05T06:00+01:00
            0 0 13 * 5        | 2026-01-08T00:00+01:00    | 2026-01-09T00:00+01:00 2026-01-13T00:00+01:00
            0 0 */2 * 7       | 2026-01-01T00:00+01:00    | 2026-01-11T00:00+01:00
            5,10 1-5/4 1 jul *| 2026-01-01T00:00+01:00    | 2026-07-01T01:05+02:00 2026-07-01T01:10+02:00 2026-07-01T05:05+02:00
            0 0 29 2 *        | 2026-01-01T00:00+01:00    | 2028-02-29T00:00+01:00
            @weekly           | 2026-01-01T00:00+01:00    | 2026-01-04T00:00+01:00
            15,30 2 * * *     | 2026-03-29T01:59:30+01:00 | 2026-03-29T03:00+02:00 2026-03-30T02:15+02:00
            0 * * * *         | 2026-03-29T01:00+01:00    | 2026-03-29T03:00+02:00 2026-03-29T04:00+02:00
            30 2 * * *        | 2026-10-25T00:00+02:00    | 2026-10-25T02:30+02:00 2026-10-26T02:30+01:00
            30 * * * *        | 2026-10-25T02:00+02:00    | 2026-10-25T02:30+02:00 2026-10-25T02:30+01:00 2026-10-25T03:30+01:00
            """)
    void givesTheNextTimes(String expression, OffsetDateTime start, String expected) {
        Instant time = start.toInstant();
        for (String next : expected.split(" ")) {
            time = new Cron(expression, OSLO).next(time);
            assertThat(time).isEqualTo(OffsetDateTime.parse(next).toInstant());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "* * * *",
                "0 * * * * *",
                "60 * * * *",
                "*/0 * * * *",
                "*/90 * * * *",
                "5-1 * * * *",
                "1, * * * *",
                "0 0 0 * *",
                "0 0 * * x",
                "0 0 30 2 *"
            })
    void refusesWhatIsNoSchedule(String expression) {
        assertThatThrownBy(() -> new Cron(expression, OSLO).next(Instant.EPOCH)).hasMessageContaining("@schedule");
    }
}
