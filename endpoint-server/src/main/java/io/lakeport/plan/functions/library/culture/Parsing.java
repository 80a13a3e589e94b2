package io.lakeport.plan.functions.library.culture;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.SessionFacts;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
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
    private static final int LONGEST = 4000;

    private Parsing() {}

    public static Expr parse(Expr text, TsqlType to, @Nullable Expr culture, boolean orNull, SessionFacts session) {
        String function = orNull ? "TRY_PARSE" : "PARSE";
        String standard = session.conversionOptions().language().culture();
        List<Expr> operands =
                new ArrayList<>(List.of(text, culture == null ? Expr.constant(TsqlType.SYSNAME, standard) : culture));
        if (!to.isNumber() && !to.isTemporal()) {
            throw FunctionError.NOT_PARSEABLE_TYPE.with(to.kind().sqlName(), function);
        }
        for (int i = 0; i < operands.size(); i++) {
            if (!operands.get(i).type().isString()) {
                throw TypeError.INVALID_ARGUMENT.with(
                        operands.get(i).type().kind().sqlName(), i + 1, function.toLowerCase(Locale.ROOT));
            }
        }
        if (to.isTemporal()) {
            operands.add(Expr.constant(TsqlType.DATE, session.now().toLocalDate()));
        }
        // A culture that a row names is part of that row's data.
        boolean toleratesCulture = orNull && operands.get(1).value().isEmpty();
        return Expr.javaOnNulls(function + (culture == null), to, operands, row -> {
            Culture chosen;
            try {
                chosen = usable(row.isNull(1) ? "NULL" : row.text(1), to);
            } catch (SqlException e) {
                if (toleratesCulture) {
                    return null;
                }
                throw e;
            }
            if (row.isNull(0)) {
                return null;
            }
            String written = row.text(0).strip();
            Object value = written.length() > LONGEST
                    ? null
                    : to.isNumber()
                            ? number(written, to, chosen.numbers())
                            : date(written, to, chosen.dates(), (LocalDate) row.get(2));
            if (value == null && !orNull) {
                throw FunctionError.NOT_PARSED.with(
                        row.text(0), to.kind().sqlName(), culture == null ? "" : row.text(1));
            }
            return value;
        });
    }

    private static Culture usable(String name, TsqlType to) {
        Culture culture = Culture.named(name);
        if (to.isTemporal()) {
            culture.dates().calendar().check();
        }
        return culture;
    }

    private static @Nullable Object number(String text, TsqlType to, Culture.Numbers culture) {
        // Where digits are grouped by a no-break space, any space does.
        String grouped = Character.isSpaceChar(culture.group()) ? text.replaceAll("(?<=\\d)\\p{Zs}(?=\\d)", "") : text;
        String plain = grouped.replace(culture.currency(), "¤")
                .replace(culture.group(), '\0')
                .replace('.', culture.point() == '.' ? '.' : '?')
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
                to);
    }

    /** A type without an offset gets the moment in UTC. */
    private static @Nullable Object date(String text, TsqlType to, Culture.Dates culture, LocalDate today) {
        OffsetDateTime moment = DateReader.of(culture).read(text, today);
        return moment == null
                ? null
                : converted(
                        to.is(TypeKind.DATETIMEOFFSET) ? moment : moment.withOffsetSameInstant(ZoneOffset.UTC),
                        DateReader.EXACT,
                        to);
    }

    private static @Nullable Object converted(Object value, TsqlType from, TsqlType to) {
        try {
            return Conversions.convert(value, from, to, ConversionOptions.DEFAULT);
        } catch (SqlException e) {
            return null;
        }
    }
}
