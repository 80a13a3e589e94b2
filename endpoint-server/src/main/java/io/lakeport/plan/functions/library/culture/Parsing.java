package io.lakeport.plan.functions.library.culture;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code PARSE}: reads numbers and dates as .NET does in a culture. */
public final class Parsing {
    private static final String DIGITS = "(?<digits>\\d[\\d,]*+(?:\\.\\d*+)?|\\.\\d++)";
    private static final Pattern EXACT = Pattern.compile("(?<before>[+-]?)" + DIGITS + " *+(?<after>[+-]?)");
    private static final Pattern FLOAT =
            Pattern.compile("(?<before>[+-]?)" + DIGITS + "(?<exponent>[eE][+-]?\\d{1,4})?(?<after>)");
    private static final Pattern MONEY = Pattern.compile("(?<before>[-+(¤ ]*+)" + DIGITS + "(?<after>[-+)¤ ]*+)");
    private static final Pattern SIGNS = Pattern.compile("[+-]?|\\(\\)");
    private static final Pattern WORD = Pattern.compile("(\\p{L}++)\\.?,?");
    private static final Pattern TIME =
            Pattern.compile("(?i)T?(?:\\d++:[\\d:.]++ *+(?:[AP]M)?|\\d++ *+[AP]M) *+(?<offset>Z|[+-][\\d:]++)?");
    private static final int LONGEST = 4000;

    private Parsing() {}

    public static Expr parse(Expr text, TsqlType to, @Nullable Expr culture, boolean orNull) {
        String function = orNull ? "TRY_PARSE" : "PARSE";
        List<Expr> operands = List.of(text, culture == null ? Expr.constant(TsqlType.SYSNAME, "en-US") : culture);
        if (!to.isNumber() && !to.isTemporal()) {
            throw FunctionError.NOT_PARSEABLE_TYPE.with(to.kind().sqlName(), function);
        }
        for (int i = 0; i < operands.size(); i++) {
            if (!operands.get(i).type().isString()) {
                throw TypeError.INVALID_ARGUMENT.with(
                        operands.get(i).type().kind().sqlName(), i + 1, function.toLowerCase(Locale.ROOT));
            }
        }
        return Expr.javaOnNulls(function + (culture == null), to, operands, row -> {
            Culture chosen = Culture.named(row.isNull(1) ? "NULL" : row.text(1));
            if (row.isNull(0)) {
                return null;
            }
            String written = row.text(0).strip();
            Object value = written.length() > LONGEST
                    ? null
                    : to.isNumber() ? number(written, to, chosen) : date(written, to, chosen);
            if (value == null && !orNull) {
                throw FunctionError.NOT_PARSED.with(
                        row.text(0), to.kind().sqlName(), culture == null ? "" : row.text(1));
            }
            return value;
        });
    }

    private static @Nullable Object number(String text, TsqlType to, Culture culture) {
        String plain = text.replace(culture.currency(), "¤")
                .replace(culture.group(), '\0')
                .replace(culture.point(), '.')
                .replace('\0', ',');
        Matcher parts =
                (to.family() == Family.FLOAT ? FLOAT : to.family() == Family.MONEY ? MONEY : EXACT).matcher(plain);
        if (!parts.matches()) {
            return null;
        }
        String signs = (parts.group("before") + parts.group("after"))
                .replaceFirst("¤", "")
                .replace(" ", "");
        String exponent = to.family() == Family.FLOAT ? Objects.requireNonNullElse(parts.group("exponent"), "") : "";
        BigDecimal number = new BigDecimal(parts.group("digits").replace(",", "") + exponent);
        if (!SIGNS.matcher(signs).matches()
                || (to.isInteger() && number.stripTrailingZeros().scale() > 0)
                || Double.isInfinite(number.doubleValue())) {
            return null;
        }
        return converted(
                signs.isEmpty() || signs.equals("+") ? number : number.negate(),
                TsqlType.decimal(TsqlType.MAX_PRECISION, 0),
                to,
                culture);
    }

    /** Puts the text into the form that {@code CAST} reads. What .NET would complete from the clock is refused. */
    private static @Nullable Object date(String text, TsqlType to, Culture culture) {
        List<Integer> weekdays = new ArrayList<>();
        String english = WORD.matcher(text)
                .replaceAll(word -> translate(word.group(1), culture, weekdays))
                .replaceAll("(\\d)\\. ", "$1 ")
                .strip();
        Matcher time = TIME.matcher(english);
        boolean hasTime = time.find();
        boolean hasOffset = hasTime && time.group("offset") != null;
        String day = time.replaceFirst(" ").strip();
        long fields =
                Pattern.compile("\\d+|[A-Za-z]{3,}").matcher(day).results().count();
        if (day.isEmpty() ? !hasTime : fields < 2) {
            return null;
        }
        boolean monthOfYear = fields == 2 && day.matches("[A-Za-z]+,? *\\d{4}");
        boolean incomplete = day.isEmpty()
                ? !to.is(TypeKind.TIME)
                : fields == 2
                        && !monthOfYear
                        && day.matches(
                                "(?i)[\\d ,./-]*(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)?[\\d ,./-]*");
        if (incomplete || (hasOffset && !to.is(TypeKind.DATETIMEOFFSET))) {
            throw ServerError.UNSUPPORTED.with("PARSE of an incomplete date, or of an offset into a type without one,");
        }
        TsqlType exact = TsqlType.datetimeoffset(7);
        if (!(converted(english, TsqlType.NVARCHAR_MAX, exact, culture) instanceof OffsetDateTime moment)
                || weekdays.stream()
                        .anyMatch(named -> named != moment.getDayOfWeek().getValue())) {
            return null;
        }
        return converted(moment, exact, to, culture);
    }

    private static String translate(String word, Culture culture, List<Integer> weekdays) {
        for (Culture language : List.of(culture, Culture.INVARIANT)) {
            for (Month month : Month.values()) {
                if (word.equalsIgnoreCase(language.month(month.getValue(), false))
                        || word.equalsIgnoreCase(language.month(month.getValue(), true))) {
                    return month.name();
                }
            }
            for (DayOfWeek day : DayOfWeek.values()) {
                if (word.equalsIgnoreCase(language.day(day, false)) || word.equalsIgnoreCase(language.day(day, true))) {
                    weekdays.add(day.getValue());
                    return "";
                }
            }
        }
        return word.equalsIgnoreCase("GMT") ? "+00:00" : word;
    }

    private static @Nullable Object converted(Object value, TsqlType from, TsqlType to, Culture culture) {
        try {
            return Conversions.convert(value, from, to, new ConversionOptions(null, culture.order()));
        } catch (SqlException e) {
            return null;
        }
    }
}
