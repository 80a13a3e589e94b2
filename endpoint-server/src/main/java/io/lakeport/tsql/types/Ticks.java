package io.lakeport.tsql.types;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** T-SQL's own clock: days, and ticks of 100 nanoseconds, since 0001-01-01. Its whole range fits a {@code long}. */
public final class Ticks {
    public static final long PER_MICROSECOND = 10;
    public static final long PER_SECOND = 10_000_000;
    public static final long PER_MINUTE = 60 * PER_SECOND;
    public static final long PER_DAY = 86_400 * PER_SECOND;

    /** The day of 1970-01-01. */
    public static final long EPOCH_DAY = 719_162;

    /** The day of 9999-12-31. */
    public static final long LAST_DAY = 3_652_058;

    public static final long EPOCH = EPOCH_DAY * PER_DAY;
    public static final long LAST = (LAST_DAY + 1) * PER_DAY - 1;

    private Ticks() {}

    public static long days(LocalDate date) {
        return date.toEpochDay() + EPOCH_DAY;
    }

    public static long of(LocalTime time) {
        return time.toNanoOfDay() / 100;
    }

    public static long of(LocalDateTime moment) {
        return days(moment.toLocalDate()) * PER_DAY + of(moment.toLocalTime());
    }

    public static LocalDate toDate(long days) {
        return LocalDate.ofEpochDay(days - EPOCH_DAY);
    }

    /** The time of day; whole days are dropped. */
    public static LocalTime toTime(long ticks) {
        return LocalTime.ofNanoOfDay(Math.floorMod(ticks, PER_DAY) * 100);
    }

    public static LocalDateTime toDateTime(long ticks) {
        return LocalDateTime.of(toDate(Math.floorDiv(ticks, PER_DAY)), toTime(ticks));
    }
}
