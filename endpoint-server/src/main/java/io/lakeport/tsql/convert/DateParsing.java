package io.lakeport.tsql.convert;

import io.lakeport.tsql.convert.DateScanner.Field;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times from strings. {@code datetime} and {@code smalldatetime} keep older rules than the other types:
 * three digits of fraction at most, no offset, and a date order that applies even after a leading year.
 */
final class DateParsing {
    private static final int TWO_DIGIT_YEAR_CUTOFF = 2049;

    private final TsqlType from;
    private final TsqlType to;
    private final boolean older;
    private final DataError malformed;
    private final @Nullable DateStyle style;
    private final DateOrder order;
    private final Language language;

    private DateParsing(TsqlType from, TsqlType to, ConversionOptions options) {
        this.from = from;
        this.to = to;
        language = options.language();
        older = ConversionRules.countsDays(to);
        malformed = to.is(TypeKind.SMALLDATETIME) ? DataError.NOT_A_SMALLDATETIME : DataError.NOT_A_DATE;
        int number = options.styleOrZero();
        style = number == 0 ? null : DateStyle.numbered(number);
        if (number != 0 && style == null) {
            throw DataError.UNSUPPORTED_STYLE.with(
                    number, from.kind().sqlName(), to.kind().sqlName());
        }
        order = Objects.requireNonNullElse(style == null ? null : style.order(), options.dateOrder());
    }

    static Moment parse(String text, TsqlType from, TsqlType to, ConversionOptions options) {
        return new DateParsing(from, to, options).moment(text);
    }

    private Moment moment(String text) {
        DateScanner.Parts parts = DateScanner.scan(text, language, malformed);
        DateScanner.Time time = parts.time();
        require(!older || (time.fractionDigits() <= 3 && parts.offset() == null));
        long day = parts.namedMonth() > 0 ? withNamedMonth(parts.fields(), parts.namedMonth()) : numeric(parts);
        requireInRange(time.hour() < 24 && time.minute() < 60 && time.second() < 60);
        long ticks =
                (time.hour() * 3600L + time.minute() * 60L + time.second()) * Ticks.PER_SECOND + time.fractionTicks();
        if (to.is(TypeKind.DATE) || to.is(TypeKind.TIME) || day == Ticks.LAST_DAY) {
            // An eighth digit must not round into the next day.
            ticks = Math.min(ticks, Ticks.PER_DAY - 1);
        }
        return new Moment(day * Ticks.PER_DAY + ticks, Objects.requireNonNullElse(parts.offset(), 0));
    }

    private long withNamedMonth(List<Field> fields, int month) {
        if (fields.size() == 1 && fields.get(0).digits() == 4) {
            return day(fields.get(0).value(), month, 1);
        }
        require(fields.size() == 2);
        int yearAt = fields.get(0).digits() == 4 ? 0 : 1;
        require(fields.get(1 - yearAt).digits() <= 2);
        return day(year(fields.get(yearAt)), month, fields.get(1 - yearAt).value());
    }

    private long numeric(DateScanner.Parts parts) {
        List<Field> fields = parts.fields();
        if (fields.isEmpty()) {
            return Moment.DAY_1900;
        }
        if (fields.size() == 1 && parts.separators() == 0) {
            return unseparated(fields.get(0));
        }
        require(fields.size() == 3 && parts.separators() == 2);
        String letters = order.name();
        int yearAt = letters.indexOf('Y');
        for (int i = 2; i >= 0; i--) {
            yearAt = fields.get(i).digits() == 4 ? i : yearAt;
        }
        Field year = fields.get(yearAt);
        Field first = fields.get(yearAt == 0 ? 1 : 0);
        Field second = fields.get(yearAt == 2 ? 1 : 2);
        require(first.digits() <= 2 && second.digits() <= 2);
        boolean yearLeads = yearAt == 0 && year.digits() == 4;
        if (style != null && style.order() != null && !parts.iso()) {
            require(style.date().contains("Y") == (year.digits() == 4));
        }
        boolean monthFirst = parts.iso() || (yearLeads && !older) || letters.indexOf('M') < letters.indexOf('D');
        return monthFirst
                ? day(year(year), first.value(), second.value())
                : day(year(year), second.value(), first.value());
    }

    private long unseparated(Field field) {
        int value = field.value();
        if (field.digits() == 4) {
            return day(value, 1, 1);
        }
        require(field.digits() == 6 || field.digits() == 8);
        return day(year(new Field(value / 10_000, field.digits() - 4)), value / 100 % 100, value % 100);
    }

    private int year(Field field) {
        if (field.digits() == 4) {
            return field.value();
        }
        require(field.digits() <= 2);
        int year = 2000 + field.value();
        return year > TWO_DIGIT_YEAR_CUTOFF ? year - 100 : year;
    }

    private long day(int year, int month, int day) {
        requireInRange(year >= 1
                && month >= 1
                && month <= 12
                && YearMonth.of(year, month).isValidDay(day));
        return Ticks.days(LocalDate.of(year, month, day));
    }

    private void requireInRange(boolean inRange) {
        if (!inRange && older) {
            throw DataError.DATE_OUT_OF_RANGE.with(
                    from.kind().sqlName(), to.kind().sqlName());
        }
        require(inRange);
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw malformed.with();
        }
    }
}
