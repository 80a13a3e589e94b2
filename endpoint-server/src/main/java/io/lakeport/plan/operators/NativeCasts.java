package io.lakeport.plan.operators;

import static io.lakeport.plan.operators.CommonType.wholeDigits;
import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Operation;
import io.lakeport.plan.ShortNumber;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The conversions, or the rows of a conversion, for which DuckDB gives exactly SQL Server's result. */
final class NativeCasts {
    private static final String JAVA = Operation.Java.CALL;

    private static final int ODBC_STYLE = 120;
    private static final int ISO_DATE_STYLE = 23;
    private static final int ISO_DATE_LENGTH = 10;

    /** Rounds to 1/300 second. It counts from before 1753, as division rounds towards zero. */
    private static final String ON_BEAT =
            "make_timestamp(((((epoch_us({0}) + 7000000000000000) * 3 + 5000) // 10000) * 10000 + 1) // 3 - 7000000000000000)";

    private NativeCasts() {}

    /** A template for a conversion that can neither fail nor change a value. */
    static Optional<String> lossless(TsqlType from, TsqlType to) {
        if ((from.isString() && to.isString()) || (from.isBytes() && to.isBytes())) {
            return holdsWhole(from, to) ? Optional.of("{0}") : Optional.empty();
        }
        boolean widens = (from.isExactNumber() && to.isExactNumber() && widensExactly(from, to))
                || (from.is(TypeKind.REAL) && to.is(TypeKind.FLOAT))
                || (from.is(TypeKind.TIME) && to.is(TypeKind.TIME) && to.scale() >= from.scale());
        if (widens) {
            return Optional.of(cast("{0}", to));
        }
        boolean onMicroseconds =
                from.is(TypeKind.DATE) || from.is(TypeKind.SMALLDATETIME) || from.is(TypeKind.DATETIME2);
        if (onMicroseconds && to.is(TypeKind.DATETIME2) && to.scale() >= from.scale()) {
            return Optional.of(
                    Carrier.of(to) == Carrier.TICKS
                            ? "epoch_us(CAST({0} AS TIMESTAMP)) * 10 + " + Ticks.EPOCH
                            : cast("{0}", to));
        }
        return Optional.empty();
    }

    /** A template that leaves to Java the rows that DuckDB would get wrong, and every error. */
    static String shortcut(TsqlType from, TsqlType to, @Nullable Integer style) {
        if (from.isNumber() || from.is(TypeKind.BIT)) {
            return fromNumber(from, to);
        } else if (from.isString()) {
            return fromString(to, style);
        } else if (Carrier.of(from) == Carrier.TIMESTAMP && to.is(TypeKind.DATE)) {
            return "{0}";
        } else if (Carrier.of(from) == Carrier.TIMESTAMP && to.is(TypeKind.DATETIME)) {
            return when("{0} >= DATE '1753-01-01' AND {0} < TIMESTAMP '9999-12-31 23:59:59.998'", ON_BEAT);
        } else if (from.is(TypeKind.DATETIME) && to.equals(TsqlType.DELTA_TIMESTAMP)) {
            return "{0}";
        } else if (Carrier.of(from) == Carrier.TIMESTAMP && to.isString()) {
            return NativeDates.text(from, to, style).orElse(JAVA);
        } else if (Carrier.of(from) == Carrier.TIMESTAMP && (to.is(TypeKind.TIME) || to.is(TypeKind.DATETIME2))) {
            return NativeDates.rounded(from, to).orElse(JAVA);
        } else if (from.isTemporal() && to.is(TypeKind.DATE)) {
            return NativeDates.localTime(from).orElse(JAVA);
        } else if (from.is(TypeKind.DATETIME) && to.equals(TsqlType.datetime2(7))) {
            // A third of a hundredth goes on in the seventh digit.
            return "epoch_us({0}) * 10 + " + Ticks.EPOCH
                    + " + CASE (epoch_us({0}) + 7000000000000000) % 10000 WHEN 3333 THEN 3 WHEN 6667 THEN -3 ELSE 0 END";
        } else if (from.is(TypeKind.DATE) && to.is(TypeKind.DATETIME)) {
            return when("{0} >= DATE '1753-01-01'", "CAST({0} AS TIMESTAMP)");
        }
        boolean isoDate = from.is(TypeKind.DATE) && (style == null || style == ISO_DATE_STYLE);
        return isoDate && holdsText(to, ISO_DATE_LENGTH) ? "{0}" : JAVA;
    }

    private static String fromNumber(TsqlType from, TsqlType to) {
        boolean isFloat = from.family() == Family.FLOAT;
        if (from.is(TypeKind.BIT)) {
            return to.isInteger() || to.family() == Family.FLOAT ? "{0}" : JAVA;
        } else if (to.is(TypeKind.BIT)) {
            return "{0} <> 0";
        } else if (to.is(TypeKind.FLOAT)) {
            // DuckDB rounds a whole number twice if it holds it in 128 bits.
            boolean isWide = from.is(TypeKind.DECIMAL) && from.scale() == 0 && from.precision() > 18;
            return isWide ? orJava("TRY_CAST({0} AS BIGINT)", to) : "{0}";
        } else if (to.isInteger()) {
            // Money rounds on its way to an integer; every other number is cut.
            return orJava(isFloat || from.is(TypeKind.DECIMAL) ? "trunc({0})" : "{0}", to);
        } else if (to.is(TypeKind.DECIMAL) && !isFloat) {
            return orJava("{0}", to);
        } else if (to.family() == Family.MONEY && !isFloat) {
            return orJava("{0}", safeMoney(to));
        } else if (from.isInteger() && holdsText(to, from.precision() + 1)) {
            return "{0}";
        }
        // DuckDB writes .5 for a decimal that has no whole digits.
        boolean isWrittenAlike = from.isInteger() || (from.is(TypeKind.DECIMAL) && wholeDigits(from) > 0);
        return isWrittenAlike && to.isString()
                ? "coalesce(invoke(lambda digits: CASE WHEN strlen(digits) <= "
                        + (to.isMax() ? Integer.MAX_VALUE : to.length()) + " THEN "
                        + (to.isFixedLength() ? "rpad(digits, " + to.length() + ", ' ')" : "digits")
                        + " END, CAST({0} AS VARCHAR)), " + JAVA + ")"
                : JAVA;
    }

    /** The widest decimal all of whose values are in the range of the type of money. */
    static TsqlType safeMoney(TsqlType money) {
        return TsqlType.decimal(money.precision() - 1, money.scale());
    }

    private static String fromString(TsqlType to, @Nullable Integer style) {
        if (to.isString() && to.isFixedLength()) {
            return when(Keys.IS_ASCII, "rpad({0}, " + to.length() + ", ' ')");
        } else if (to.isString()) { // No string has more UTF-16 units than UTF-8 bytes.
            return when(
                    "strlen({0}) <= " + to.length(),
                    "{0} WHEN " + Keys.IS_ASCII + " THEN left({0}, " + to.length() + ")");
        } else if (to.isInteger()) {
            return ShortNumber.template(to, orJava("CASE WHEN regexp_full_match({0}, '-?[0-9]+') THEN {0} END", to));
        } else if (to.is(TypeKind.DECIMAL) || to.is(TypeKind.FLOAT) || to.family() == Family.MONEY) {
            TsqlType safe = to.family() == Family.MONEY ? safeMoney(to) : to;
            return ShortNumber.template(safe, orJava("CASE WHEN " + Casts.IS_PLAIN_NUMBER + " THEN {0} END", safe));
        } else if (to.is(TypeKind.DATETIME2)
                && Carrier.of(to) == Carrier.TIMESTAMP
                && (style == null || style == ODBC_STYLE)) {
            return orJava(
                    "CASE WHEN regexp_full_match({0}, '[1-9]\\d\\d\\d-\\d\\d-\\d\\d ([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d') THEN {0} END",
                    to);
        } else if (to.is(TypeKind.DATE) && style == null) {
            return orJava("CASE WHEN regexp_full_match({0}, '[1-9]\\d\\d\\d-\\d\\d-\\d\\d') THEN {0} END", to);
        } else if (to.is(TypeKind.DATE)) {
            return NativeDates.read(requireNonNull(style)).orElse(JAVA);
        }
        return JAVA;
    }

    private static boolean widensExactly(TsqlType from, TsqlType to) {
        if (to.is(TypeKind.DECIMAL)) {
            return wholeDigits(to) >= wholeDigits(from) && to.scale() >= from.scale();
        }
        return to.scale() >= from.scale() && wholeDigits(to) > wholeDigits(from);
    }

    private static boolean holdsWhole(TsqlType from, TsqlType to) {
        if (to.isFixedLength()) {
            return from.kind() == to.kind() && from.length() == to.length();
        }

        return to.isMax() || (!from.isMax() && to.length() >= from.length());
    }

    private static boolean holdsText(TsqlType type, int length) {
        return type.isString() && !type.isFixedLength() && (type.isMax() || type.length() >= length);
    }

    private static String cast(String value, TsqlType to) {
        return "CAST(" + value + " AS " + Carrier.sqlType(to) + ")";
    }

    private static String orJava(String value, TsqlType to) {
        return "coalesce(TRY_" + cast(value, to) + ", " + JAVA + ")";
    }

    static String when(String condition, String value) {
        return "CASE WHEN " + condition + " THEN " + value + " WHEN {0} IS NOT NULL THEN " + JAVA + " END";
    }
}
