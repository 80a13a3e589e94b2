package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** A value of any date or time type: its local {@link Ticks}, and its offset from UTC in minutes. */
public record Moment(long ticks, int offset) {
    /** The day of a bare time, and day zero of {@code datetime}. */
    static final long DAY_1900 = Ticks.days(LocalDate.of(1900, 1, 1));

    /** A {@code datetime} counts in beats of 1/300 second. */
    static final long BEATS_PER_DAY = 300L * 86_400;

    public static final int LARGEST_OFFSET = 14 * 60;

    private static final long FIRST_DATETIME = Ticks.days(LocalDate.of(1753, 1, 1)) * Ticks.PER_DAY;
    private static final long SMALLDATETIME_DAYS = 65_536;
    private static final long[] TICKS_PER_DIGIT = {10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    public static Moment of(Object value, TsqlType type) {
        return switch (type.family()) {
            case DATE -> new Moment(Ticks.days((LocalDate) value) * Ticks.PER_DAY, 0);
            case TIME -> new Moment(DAY_1900 * Ticks.PER_DAY + Ticks.of((LocalTime) value), 0);
            case DATE_TIME -> {
                Moment moment = new Moment(Ticks.of((LocalDateTime) value), 0);
                yield type.is(TypeKind.DATETIME) ? moment.onBeat() : moment;
            }
            default -> {
                OffsetDateTime moment = (OffsetDateTime) value;
                yield new Moment(
                        Ticks.of(moment.toLocalDateTime()), moment.getOffset().getTotalSeconds() / 60);
            }
        };
    }

    static Moment ofBeats(long day, long beats) {
        return new Moment(day * Ticks.PER_DAY + (beats * Ticks.PER_SECOND + 150) / 300, 0);
    }

    /** The moment that many days after the start of 1900. */
    static Moment ofDayCount(BigDecimal days, TsqlType to) {
        BigInteger total = days.multiply(BigDecimal.valueOf(BEATS_PER_DAY))
                .setScale(0, RoundingMode.HALF_UP)
                .unscaledValue();
        long day = DAY_1900 + Math.floorDiv(total.longValue(), BEATS_PER_DAY);
        if (total.bitLength() < Long.SIZE && day >= 0 && day <= Ticks.LAST_DAY) {
            Moment moment = ofBeats(day, Math.floorMod(total.longValue(), BEATS_PER_DAY));
            if (moment.rounded(to).fits(to)) {
                return moment;
            }
        }
        throw NumberConversions.overflow("expression", to);
    }

    /** The ticks in one unit of a fraction's last digit. */
    public static long unit(int scale) {
        return TICKS_PER_DIGIT[scale];
    }

    long day() {
        return Math.floorDiv(ticks, Ticks.PER_DAY);
    }

    long timeOfDay() {
        return Math.floorMod(ticks, Ticks.PER_DAY);
    }

    /** The time of day, to the nearest beat. */
    long beats() {
        return (timeOfDay() * 300 + Ticks.PER_SECOND / 2) / Ticks.PER_SECOND;
    }

    BigDecimal dayCount() {
        return BigDecimal.valueOf((day() - DAY_1900) * BEATS_PER_DAY + beats())
                .divide(BigDecimal.valueOf(BEATS_PER_DAY), MathContext.DECIMAL128);
    }

    public Moment inUtc() {
        return new Moment(ticks - offset * Ticks.PER_MINUTE, 0);
    }

    /** The same instant, where the clocks are that many minutes ahead of UTC. */
    public Moment atOffset(int minutes) {
        return new Moment(ticks + (minutes - offset) * Ticks.PER_MINUTE, minutes);
    }

    public LocalDateTime local() {
        return Ticks.toDateTime(ticks);
    }

    /** The offset as in {@code +05:30}. */
    public String offsetText() {
        return offset == 0 ? "+00:00" : ZoneOffset.ofTotalSeconds(offset * 60).getId();
    }

    public Moment roundedTo(long unit) {
        return new Moment(Math.floorDiv(ticks + unit / 2, unit) * unit, offset);
    }

    /** This moment as a value of a type; {@code from} is for the error's text. */
    public Object toValue(TsqlType from, TsqlType to) {
        Moment moment = rounded(to);
        if (!moment.fits(to)) {
            throw DataError.DATE_OUT_OF_RANGE.with(
                    from.kind().sqlName(), to.kind().sqlName());
        }
        return switch (to.kind()) {
            case DATE -> Ticks.toDate(day());
            case TIME -> Ticks.toTime(moment.ticks);
            case DATETIME -> Ticks.toDateTime(moment.roundedTo(Ticks.PER_MICROSECOND).ticks);
            case DATETIMEOFFSET ->
                OffsetDateTime.of(Ticks.toDateTime(moment.ticks), ZoneOffset.ofTotalSeconds(offset * 60));
            default -> Ticks.toDateTime(moment.ticks);
        };
    }

    private Moment onBeat() {
        return ofBeats(day(), beats());
    }

    private Moment rounded(TsqlType type) {
        return switch (type.kind()) {
            case DATE -> this;
            case DATETIME -> onBeat();
            case SMALLDATETIME -> onBeat().roundedTo(Ticks.PER_MINUTE);
            default -> {
                // Rounding stops short of a day that the type cannot reach.
                Moment nearest = roundedTo(unit(type.scale()));
                boolean tooFar = nearest.day() != day() && (type.is(TypeKind.TIME) || day() == Ticks.LAST_DAY);
                yield tooFar ? new Moment(nearest.ticks - unit(type.scale()), offset) : nearest;
            }
        };
    }

    private boolean fits(TsqlType type) {
        return switch (type.kind()) {
            case DATETIME -> ticks >= FIRST_DATETIME && isInCalendar();
            case SMALLDATETIME -> day() >= DAY_1900 && day() < DAY_1900 + SMALLDATETIME_DAYS;
            case DATETIMEOFFSET -> isInCalendar() && inUtc().isInCalendar();
            default -> isInCalendar();
        };
    }

    private boolean isInCalendar() {
        return ticks >= 0 && ticks <= Ticks.LAST;
    }
}
