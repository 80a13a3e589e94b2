package io.lakeport.plan.operators;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.tsql.convert.DateStyle;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spares dates and times their call into Java, or leaves it few distinct values, for each of which it is made once. */
public final class NativeDates {
    private static final String IN_CALENDAR = "{0} >= DATE '0001-01-01' AND {0} < DATE '10000-01-01'";
    private static final Pattern NUMERIC = Pattern.compile("[-/.YymdHMS: T]*f?");

    private NativeDates() {}

    /** The value at midnight, for a function that looks only at its date. */
    public static Expr dayOf(Expr moment) {
        return Carrier.of(moment.type()) == Carrier.TIMESTAMP && moment.value().isEmpty()
                ? Expr.sql(moment.type(), "CAST({0} AS DATE)", moment)
                : moment;
    }

    /** A template for the local time, cut to microseconds, of a {@code datetime2(7)} or a {@code datetimeoffset}. */
    public static Optional<String> localTime(TsqlType type) {
        String epoch = " // 10 - " + Ticks.EPOCH / Ticks.PER_MICROSECOND;
        if (type.is(TypeKind.DATETIMEOFFSET)) {
            return Optional.of("invoke(lambda zoned: make_timestamp(CAST(zoned >> 12 AS BIGINT)" + epoch
                    + " + (CAST(zoned & 4095 AS BIGINT) - 2048) * 60000000), {0})");
        }
        return type.equals(TsqlType.datetime2(7)) ? Optional.of("make_timestamp({0}" + epoch + ")") : Optional.empty();
    }

    /** A template that writes a timestamp by a pattern of {@code strftime}'s, and leaves years that T-SQL lacks to Java. */
    public static String written(String strftime) {
        return NativeCasts.when(IN_CALENDAR, strftime);
    }

    /** A template for a timestamp as a {@code time} or a shorter {@code datetime2}. Java has the last second of a day. */
    static Optional<String> rounded(TsqlType from, TsqlType to) {
        if (!from.is(TypeKind.DATETIME2) || to.equals(TsqlType.datetime2(7))) {
            return Optional.empty();
        }
        long unit = Moment.unit(to.scale());
        String ticks = "(epoch_us({0}) * 10 + " + (Ticks.EPOCH + unit / 2) + ")";
        String value = to.is(TypeKind.TIME)
                ? ticks + " % " + Ticks.PER_DAY + " // " + unit + " * " + unit
                : "make_timestamp((" + ticks + " // " + unit + " * " + unit + " - " + Ticks.EPOCH + ") // 10)";
        return Optional.of(NativeCasts.when(IN_CALENDAR + " AND CAST({0} AS TIME) < TIME '23:59:59'", value));
    }

    /** Whether a conversion to a string shows no time of day. */
    static boolean showsOnlyDate(TsqlType from, TsqlType to, @Nullable Integer style) {
        return to.isString()
                && DateStyle.writing(from, style)
                        .filter(known -> !known.date().isEmpty()
                                && (known.time().isEmpty() || (!to.isMax() && to.length() <= width(known.date()))))
                        .isPresent();
    }

    /** A template for a timestamp in a style that is all digits. */
    static Optional<String> text(TsqlType from, TsqlType to, @Nullable Integer style) {
        DateStyle known = DateStyle.writing(from, style).orElse(null);
        if (known == null || showsOnlyDate(from, to, style)) {
            return Optional.empty();
        }
        boolean isIso = known.time().endsWith("F");
        String pattern = known.date() + (known.date().isEmpty() ? "" : isIso ? "T" : " ") + known.time();
        String whole = pattern.replaceFirst("[fF]$", "");
        int length = to.isMax() ? Integer.MAX_VALUE : to.length();
        pattern = length <= width(whole) ? whole : pattern;
        if (!NUMERIC.matcher(pattern).matches()) {
            return Optional.empty();
        }
        int digits = !pattern.endsWith("f") ? 0 : from.is(TypeKind.DATETIME2) ? from.scale() : 3;
        int width = Math.min(length, width(whole) + (digits == 0 ? 0 : digits + 1));
        // A datetime shows its 1/300 second to the nearest millisecond.
        String value = from.is(TypeKind.DATETIME) ? "{0} + INTERVAL 500 MICROSECOND" : "{0}";
        String text =
                "strftime(" + value + ", '" + whole.replaceAll("[YymdHMS]", "%$0") + (digits == 0 ? "" : ".%f") + "')";
        text = digits == 0 && width == width(whole) ? text : "left(" + text + ", " + width + ")";
        return Optional.of(written(
                to.isFixedLength() && length > width ? text + " || repeat(' ', " + (length - width) + ")" : text));
    }

    /**
     * A template that reads a date in a style that is all digits and has the century. DuckDB computes these functions once for
     * each entry of a Parquet dictionary, which it does not do for a call into Java.
     */
    static Optional<String> read(int style) {
        return DateStyle.writing(TsqlType.DATE, style)
                .map(DateStyle::date)
                .filter(date -> date.contains("Y") && NUMERIC.matcher(date).matches())
                .map(date -> "coalesce(CASE WHEN {0} GLOB '"
                        + date.replace("Y", "[1-9][0-9]m").replaceAll("[md]", "[0-9][0-9]")
                        + "' THEN CAST(try_strptime({0}, '" + date.replaceAll("[Ymd]", "%$0") + "') AS DATE) END, "
                        + Operation.Java.CALL + ")");
    }

    /** The characters that a pattern writes, or the fewest if it names a month. */
    private static int width(String pattern) {
        return pattern.replace("Y", "yy").replaceAll("[ymdeHMSb]", "00").length();
    }
}
