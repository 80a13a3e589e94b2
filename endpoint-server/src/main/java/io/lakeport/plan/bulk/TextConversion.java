package io.lakeport.plan.bulk;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.ShortNumber;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts a file's text to a column's type. It follows {@code CAST}, except where that would cut or guess.
 *
 * @param isInferred whether the type is Lakeport's choice, which only a value in its plain form may take
 * @param place names the file, line and column of a text in the file with a number
 */
public record TextConversion(TsqlType type, boolean isInferred, BiFunction<Integer, String, String> place) {
    private static final Pattern AMBIGUOUS_DATE = Pattern.compile("(?s)\\d{1,2}[-/.]\\d{1,2}[-/.].*|\\d{6}(\\s.*)?");
    private static final Pattern DIGIT = Pattern.compile("\\d");
    /** {@code money} would take 1,50 for 150. */
    private static final Pattern DECIMAL_COMMA = Pattern.compile(",(?!\\d{3}(?!\\d))|[.].*,");

    private static final int LONGEST_QUOTED = 100;

    /** @param identity tells this column from every other of the statement */
    public Expr apply(String identity, Expr text, Expr file) {
        if (type.isString() && type.isMax()) {
            return text.retyped(type);
        }
        Optional<String> form = TextForm.of(type);
        Pattern required = isInferred ? form.map(Pattern::compile).orElse(null) : null;
        Expr value = Expr.java(
                identity,
                type,
                List.of(text, file),
                template(form),
                row -> convert(row.text(0), (int) row.integer(1), required));
        return type.isString() ? value.as(OperationKind.CHECKED_LENGTH) : value;
    }

    private String template(Optional<String> form) {
        if (type.isString() && !type.isFixedLength()) {
            return "CASE WHEN strlen({0}) > " + type.length() + " THEN " + Operation.Java.CALL + " ELSE {0} END";
        } else if (form.isEmpty()) {
            return Operation.Java.CALL;
        }
        String plain = "CASE WHEN regexp_full_match({0}, '" + form.get() + "') THEN {0} END";
        String value = Carrier.of(type) == Carrier.TICKS
                ? "epoch_us(TRY_CAST(" + plain + " AS TIMESTAMP)) * 10 + " + Ticks.EPOCH
                : "TRY_CAST(" + plain + " AS " + Carrier.sqlType(type) + ")";
        return ShortNumber.template(type, "coalesce(" + writtenBack() + value + ", " + Operation.Java.CALL + ")");
    }

    /** Writing a number or a date back costs less than matching its text. DuckDB has more years than T-SQL. */
    private String writtenBack() {
        boolean isDate = type.is(TypeKind.DATE);
        return isDate || type.isInteger() || type.is(TypeKind.DECIMAL)
                ? "invoke(lambda typed: CASE WHEN CAST(typed AS VARCHAR) = {0}"
                        + (isDate ? " AND typed BETWEEN DATE '1000-01-01' AND DATE '9999-12-31'" : "")
                        + " THEN typed END, TRY_CAST({0} AS " + Carrier.sqlType(type) + ")), "
                : "";
    }

    private @Nullable Object convert(String text, int file, @Nullable Pattern required) {
        if (type.isString() || type.isBytes()) {
            int length = type.isString() ? text.length() : text.getBytes(StandardCharsets.UTF_8).length;
            if (!type.isMax() && length > type.length()) {
                throw FileError.TOO_LONG.with(place.apply(file, text), type);
            }
            return Conversions.convert(text, TsqlType.VARCHAR_MAX, type, ConversionOptions.DEFAULT);
        }
        String value = text.strip();
        if (value.isEmpty()) {
            return null;
        } else if (required != null && !required.matcher(value).matches()) {
            throw bad(text, file, advice());
        } else if (type.isTemporal() && AMBIGUOUS_DATE.matcher(value).matches()) {
            throw bad(
                    text,
                    file,
                    "The order of its day and month is not known. Read the column as varchar, and CONVERT it with a style such as 101 or 103");
        } else if (type.isNumber()
                && (!DIGIT.matcher(value).find() || DECIMAL_COMMA.matcher(value).find())) {
            throw bad(text, file, advice());
        }
        try {
            // JSON writers use exponents for decimals too.
            boolean hasExponent =
                    type.is(TypeKind.DECIMAL) && value.matches("-?\\d{1,38}([.]\\d{1,38})?[eE][-+]?\\d{1,2}");
            return Conversions.convert(
                    hasExponent ? new BigDecimal(value).toPlainString() : value,
                    TsqlType.VARCHAR_MAX,
                    type,
                    ConversionOptions.DEFAULT);
        } catch (SqlException failure) {
            throw bad(text, file, advice()).causedBy(failure);
        }
    }

    private String advice() {
        return isInferred
                ? "The type was inferred from the first rows. Give the column a type in WITH"
                : "If that line is a header, add HEADER_ROW = TRUE or FIRSTROW = 2. Otherwise read the column as varchar, and convert it in the query";
    }

    private SqlException bad(String text, int file, String advice) {
        String shown = text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
        return FileError.BAD_VALUE.with(place.apply(file, text), shown, type, advice);
    }
}
