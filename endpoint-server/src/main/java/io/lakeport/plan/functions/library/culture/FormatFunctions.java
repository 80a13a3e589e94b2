package io.lakeport.plan.functions.library.culture;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.NativeDates;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** {@code FORMAT}, which follows .NET Framework. */
public final class FormatFunctions {
    private static final TsqlType TEXT = TsqlType.nvarchar(4000);

    private static final Pattern ONLY_DATE = Pattern.compile("[dDMmYy]|[^fFhHmstzK]{2,}+");

    /** Fields in their full width, none of which stands right beside another of its letter. */
    private static final Pattern ONLY_DIGITS =
            Pattern.compile("(?:yyyy(?!y)|MM(?!M)|dd(?!d)|HH(?!H)|mm(?!m)|ss(?!s)|[-/:. T]){2,20}");

    private static final Map<String, String> STRFTIME =
            Map.of("yyyy", "%Y", "MM", "%m", "dd", "%d", "HH", "%H", "mm", "%M", "ss", "%S");
    private static final Pattern FIELD = Pattern.compile(String.join("|", STRFTIME.keySet()));

    static final BuiltIn FORMAT = scalar("FORMAT").takes(2, 3).is(call -> {
        TsqlType type = call.type(0);
        if (type.is(TypeKind.NULL) || !(type.isNumber() || type.isTemporal())) {
            throw call.invalidArgument(0);
        }
        Expr culture = call.size() > 2
                ? Operands.strictText(call, 2)
                : Expr.constant(
                        TsqlType.SYSNAME, call.casts().options().language().culture());
        String known = call.constant(1).map(Object::toString).orElse("");
        boolean isTimestamp = Carrier.of(type) == Carrier.TIMESTAMP
                && call.argument(0).value().isEmpty();
        boolean isEnglish =
                culture.value().map(Value::content).filter("en-US"::equals).isPresent();
        Expr value = isTimestamp && ONLY_DATE.matcher(known).matches()
                ? NativeDates.dayOf(call.argument(0))
                : call.argument(0);
        if (isTimestamp
                && isEnglish
                && !ONLY_DATE.matcher(known).matches()
                && ONLY_DIGITS.matcher(known).matches()) {
            String pattern = FIELD.matcher(known).replaceAll(field -> STRFTIME.getOrDefault(field.group(), ""));
            return call.java(
                    TEXT,
                    List.of(value),
                    NativeDates.written("strftime({0}, '" + pattern + "')"),
                    row -> new DateFormat(Culture.named("en-US"), Moment.of(row.get(0), type), type).format(known));
        }
        return call.javaOnNulls(
                TEXT, List.of(value, call.casts().implicit(Operands.strictText(call, 1), TEXT), culture), row -> {
                    Culture chosen = Culture.named(row.isNull(2) ? "NULL" : row.text(2));
                    String format = row.isNull(1) ? "" : row.text(1);
                    if (row.isNull(0)) {
                        return null;
                    }
                    String text = type.isNumber()
                            ? new StandardNumberFormat(chosen.numbers(), type).format(row.get(0), format)
                            : new DateFormat(chosen, Moment.of(row.get(0), type), type).format(format);
                    return text == null
                            ? null
                            : Conversions.convert(text, TsqlType.NVARCHAR_MAX, TEXT, ConversionOptions.DEFAULT);
                });
    });

    private FormatFunctions() {}
}
