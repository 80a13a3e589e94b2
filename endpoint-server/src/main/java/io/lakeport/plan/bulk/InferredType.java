package io.lakeport.plan.bulk;

import io.lakeport.tsql.types.TsqlType;
import java.time.YearMonth;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type in which all the texts seen so far keep their meaning. So {@code 007} and {@code 01/02/2024} stay text. */
public final class InferredType {
    /** The digits that DuckDB holds in 64 bits. */
    private static final int NARROW = 18;
    /** Later rows may hold larger numbers. */
    private static final int SPARE_DIGITS = 3;

    private static final Pattern DECIMAL = form(TsqlType.decimal(TsqlType.MAX_PRECISION, TsqlType.MAX_PRECISION));
    private static final Pattern FLOAT = form(TsqlType.FLOAT);
    /** Not {@code 12E3}, which is more often a code. */
    private static final Pattern SCIENTIFIC = Pattern.compile(".*(?:[.].*[eE]|[eE][-+]).*");

    private static final Pattern BIT = form(TsqlType.BIT);
    private static final Pattern MOMENT = form(TsqlType.DELTA_TIMESTAMP);
    private static final int DAY_LENGTH = 10;

    private enum Look {
        EXACT,
        SCIENTIFIC,
        BIT,
        DAY,
        MOMENT,
        TEXT
    }

    private final Set<Look> looks = EnumSet.noneOf(Look.class);
    private int wholeDigits;
    private int scale;

    /** @param isString whether JSON has it in quotes, so that it is no number */
    public void add(@Nullable String text, boolean isString) {
        if (text != null && !looks.contains(Look.TEXT) && (isString || !text.isBlank())) {
            looks.add(lookOf(text.strip(), isString));
        }
    }

    private Look lookOf(String text, boolean isString) {
        if (!isString && DECIMAL.matcher(text).matches()) {
            int point = text.indexOf('.');
            wholeDigits = Math.max(wholeDigits, (point < 0 ? text.length() : point) - (text.startsWith("-") ? 1 : 0));
            scale = Math.max(scale, point < 0 ? 0 : text.length() - point - 1);
            return Look.EXACT;
        } else if (MOMENT.matcher(text).matches() && isDay(text)) {
            return text.length() == DAY_LENGTH ? Look.DAY : Look.MOMENT;
        } else if (!isString
                && FLOAT.matcher(text).matches()
                && SCIENTIFIC.matcher(text).matches()) {
            return Look.SCIENTIFIC;
        }
        return !isString && BIT.matcher(text).matches() ? Look.BIT : Look.TEXT;
    }

    private static boolean isDay(String text) {
        int month = Integer.parseInt(text, 5, 7, 10);
        return month >= 1
                && month <= 12
                && YearMonth.of(Integer.parseInt(text, 0, 4, 10), month).isValidDay(Integer.parseInt(text, 8, 10, 10));
    }

    /** Empty for text. */
    public Optional<TsqlType> type() {
        int digits = wholeDigits + scale;
        if (looks.equals(Set.of(Look.EXACT)) && digits <= TsqlType.MAX_PRECISION) {
            return Optional.of(
                    scale == 0 && digits <= NARROW
                            ? TsqlType.BIGINT
                            : TsqlType.decimal(
                                    digits + SPARE_DIGITS <= NARROW ? NARROW : TsqlType.MAX_PRECISION, scale));
        } else if (looks.contains(Look.SCIENTIFIC)
                && Set.of(Look.SCIENTIFIC, Look.EXACT).containsAll(looks)
                && wholeDigits <= NARROW - SPARE_DIGITS) {
            return Optional.of(TsqlType.FLOAT);
        } else if (!looks.isEmpty() && Set.of(Look.DAY, Look.MOMENT).containsAll(looks)) {
            return Optional.of(looks.contains(Look.MOMENT) ? TsqlType.DELTA_TIMESTAMP : TsqlType.DATE);
        }
        return looks.equals(Set.of(Look.BIT)) ? Optional.of(TsqlType.BIT) : Optional.empty();
    }

    private static Pattern form(TsqlType type) {
        return Pattern.compile(TextForm.of(type).orElseThrow());
    }
}
