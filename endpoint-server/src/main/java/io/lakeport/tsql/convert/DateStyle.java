package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.TsqlType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A date and time style of {@code CONVERT}, as two patterns of which either may be empty. In them, {@code Y} and {@code
 * y} are the year in four and two digits, {@code m} the month, {@code b} its name, {@code d} the day, {@code e} the day
 * padded with a space, {@code H} the hour, {@code l} the hour of twelve, {@code M} the minute, {@code S} the second,
 * {@code p} AM or PM, {@code f} the fraction, {@code F} the fraction unless it is zero, and {@code c} the fraction
 * that {@code datetime} writes after a colon.
 */
public record DateStyle(String date, String time) {
    private static final int CANONICAL = 121;
    private static final Map<Integer, DateStyle> STYLES = new HashMap<>();

    static {
        define("b e Y", "l:Mp", 0, 100);
        defineBothYears("m/d/Y", 1);
        defineBothYears("Y.m.d", 2);
        defineBothYears("d/m/Y", 3);
        defineBothYears("d.m.Y", 4);
        defineBothYears("d-m-Y", 5);
        defineBothYears("d b Y", 6);
        defineBothYears("b d, Y", 7);
        define("", "H:M:S", 8, 24, 108);
        define("b e Y", "l:M:Scp", 9, 109);
        defineBothYears("m-d-Y", 10);
        defineBothYears("Y/m/d", 11);
        defineBothYears("Ymd", 12);
        define("d b Y", "H:M:Sc", 13, 113);
        define("", "H:M:Sc", 14, 114);
        define("Y-m-d", "H:M:S", 20, 120);
        define("Y-m-d", "H:M:Sf", 21, 25, 121);
        define("m/d/y", "l:M:S p", 22);
        define("Y-m-d", "", 23);
        define("Y-m-d", "H:M:SF", 126, 127);
    }

    static @Nullable DateStyle numbered(int style) {
        if (style == 130 || style == 131) {
            throw ServerError.UNSUPPORTED.with("The Hijri calendar of style " + style);
        }
        return STYLES.get(style);
    }

    /** The style in which a type is written. Empty if the number stands for none, which is an error of each row. */
    public static Optional<DateStyle> writing(TsqlType from, @Nullable Integer given) {
        return Optional.ofNullable(STYLES.get(number(from, given)));
    }

    static int number(TsqlType from, @Nullable Integer given) {
        return given != null ? given : ConversionRules.countsDays(from) ? 0 : CANONICAL;
    }

    /** The order in which this style reads a date of three numbers, if it sets one. */
    @Nullable
    DateOrder order() {
        return switch (date.isEmpty() ? ' ' : date.charAt(0)) {
            case 'Y', 'y' -> DateOrder.YMD;
            case 'd' -> DateOrder.DMY;
            case 'm' -> DateOrder.MDY;
            default -> null;
        };
    }

    private static void define(String date, String time, int... numbers) {
        for (int number : numbers) {
            STYLES.put(number, new DateStyle(date, time));
        }
    }

    private static void defineBothYears(String date, int number) {
        define(date.replace('Y', 'y'), "", number);
        define(date, "", number + 100);
    }
}
