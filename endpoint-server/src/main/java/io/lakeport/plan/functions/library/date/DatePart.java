package io.lakeport.plan.functions.library.date;

import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Arrays;
import java.util.Locale;

/** The units of the date functions. */
enum DatePart {
    YEAR(12, 0, "yy", "yyyy"),
    QUARTER(3, 0, "qq", "q"),
    MONTH(1, 0, "mm", "m"),
    DAYOFYEAR(0, Ticks.PER_DAY, "dy", "y"),
    DAY(0, Ticks.PER_DAY, "dd", "d"),
    WEEK(0, 7 * Ticks.PER_DAY, "wk", "ww"),
    ISO_WEEK(0, 7 * Ticks.PER_DAY, "isowk", "isoww"),
    WEEKDAY(0, Ticks.PER_DAY, "dw", "w"),
    HOUR(0, 60 * Ticks.PER_MINUTE, "hh", "hh"),
    MINUTE(0, Ticks.PER_MINUTE, "mi", "n"),
    SECOND(0, Ticks.PER_SECOND, "ss", "s"),
    MILLISECOND(0, 10_000, "ms", "ms"),
    MICROSECOND(0, Ticks.PER_MICROSECOND, "mcs", "mcs"),
    NANOSECOND(0, 1, "ns", "ns"),
    TZOFFSET(0, 0, "tz", "tz");

    /** The unit's length, in months or else in ticks. */
    final int months;

    final long ticks;
    private final String abbreviation;
    private final String otherAbbreviation;

    DatePart(int months, long ticks, String abbreviation, String otherAbbreviation) {
        this.months = months;
        this.ticks = ticks;
        this.abbreviation = abbreviation;
        this.otherAbbreviation = otherAbbreviation;
    }

    static DatePart of(Call call) {
        String word = call.keyword();
        return Arrays.stream(values())
                .filter(part -> word.equals(part.word())
                        || word.equals(part.abbreviation)
                        || word.equals(part.otherAbbreviation))
                .findFirst()
                .orElseThrow(() ->
                        FunctionError.UNKNOWN_OPTION.with(word, call.name().toLowerCase(Locale.ROOT)));
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isOfDate() {
        return compareTo(HOUR) < 0;
    }

    /** Refuses a part that values of the type lack, and any that the function rules out itself. */
    void check(Call call, TsqlType type, boolean ruledOut) {
        boolean lacking = this == TZOFFSET
                ? !type.is(TypeKind.DATETIME2) && !type.is(TypeKind.DATETIMEOFFSET)
                : type.is(isOfDate() ? TypeKind.TIME : TypeKind.DATE);
        if (lacking || ruledOut) {
            throw FunctionError.PART_NOT_FOR_TYPE.with(
                    word(), call.name().toLowerCase(Locale.ROOT), type.kind().sqlName());
        }
    }
}
