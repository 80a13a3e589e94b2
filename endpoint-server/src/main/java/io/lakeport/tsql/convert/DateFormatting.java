package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.time.LocalDateTime;

/** Writes dates and times as strings, in the styles of {@code CONVERT}. */
final class DateFormatting {

    private static final int ISO_8601 = 126;
    private static final int ISO_8601_UTC = 127;

    private final StringBuilder out = new StringBuilder(34);
    private final LocalDateTime moment;
    private final TsqlType type;
    private final Language language;

    private DateFormatting(Moment moment, TsqlType type, Language language) {
        this.moment =
                Ticks.toDateTime((type.is(TypeKind.DATETIME) ? moment.roundedTo(Moment.unit(3)) : moment).ticks());
        this.type = type;
        this.language = language;
    }

    static String format(Moment moment, TsqlType from, TsqlType to, ConversionOptions options) {
        int number = DateStyle.number(from, options.style());
        DateStyle style = DateStyle.numbered(number);
        if (style == null || (from.is(TypeKind.DATE) && number % 100 == 14)) {
            throw DataError.INVALID_DATE_STYLE.with(number, from.kind().sqlName());
        }
        String date = from.is(TypeKind.TIME) ? "" : style.date();
        String time = from.is(TypeKind.DATE) && !date.isEmpty() ? "" : style.time();
        if (date.isEmpty() && time.isEmpty()) {
            throw DataError.CANNOT_CONVERT.with(from.kind().sqlName(), to.kind().sqlName());
        }
        boolean iso = number == ISO_8601 || number == ISO_8601_UTC;
        DateFormatting writer =
                new DateFormatting(number == ISO_8601_UTC ? moment.inUtc() : moment, from, options.language());
        writer.write(date);
        if (!date.isEmpty() && !time.isEmpty()) {
            writer.out.append(iso ? 'T' : ' ');
        }
        writer.write(time);
        if (from.is(TypeKind.DATETIMEOFFSET) && !time.isEmpty()) {
            if (number == ISO_8601_UTC) {
                writer.out.append('Z');
            } else {
                writer.offset(moment.offset(), iso ? "" : " ");
            }
        }
        return writer.out.toString();
    }

    private void write(String pattern) {
        for (int i = 0; i < pattern.length(); i++) {
            char field = pattern.charAt(i);
            switch (field) {
                case 'Y' -> number(moment.getYear(), 4, '0');
                case 'y' -> number(moment.getYear() % 100, 2, '0');
                case 'm' -> number(moment.getMonthValue(), 2, '0');
                case 'b' -> out.append(language.shortMonths().get(moment.getMonthValue() - 1));
                case 'd' -> number(moment.getDayOfMonth(), 2, '0');
                case 'e' -> number(moment.getDayOfMonth(), 2, ' ');
                case 'H' -> number(moment.getHour(), 2, '0');
                case 'l' ->
                    number((moment.getHour() + 11) % 12 + 1, out.isEmpty() && !pattern.endsWith(" p") ? 1 : 2, ' ');
                case 'M' -> number(moment.getMinute(), 2, '0');
                case 'S' -> number(moment.getSecond(), 2, '0');
                case 'p' -> out.append(moment.getHour() < 12 ? "AM" : "PM");
                case 'f', 'F', 'c' -> fraction(field);
                default -> out.append(field);
            }
        }
    }

    private void fraction(char field) {
        boolean older = ConversionRules.countsDays(type);
        long ticks = Ticks.of(moment.toLocalTime()) % Ticks.PER_SECOND;
        int digits = older ? 3 : type.scale();
        if (digits > 0 && (field != 'F' || ticks != 0)) {
            out.append(older && field == 'c' ? ':' : '.');
            number(ticks / Moment.unit(digits), digits, '0');
        }
    }

    private void offset(int minutes, String separator) {
        out.append(separator).append(minutes < 0 ? '-' : '+');
        number(Math.abs(minutes) / 60, 2, '0');
        out.append(':');
        number(Math.abs(minutes) % 60, 2, '0');
    }

    private void number(long value, int width, char padding) {
        long limit = 10;
        for (int digits = 1; digits < width; digits++, limit *= 10) {
            if (value < limit) {
                out.append(padding);
            }
        }
        out.append(value);
    }
}
