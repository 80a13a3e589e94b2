package io.lakeport.plan.functions.library.culture;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;

/** {@code FORMAT}, which follows .NET Framework. */
public final class FormatFunctions {
    private static final TsqlType TEXT = TsqlType.nvarchar(4000);

    static final BuiltIn FORMAT = scalar("FORMAT").takes(2, 3).is(call -> {
        TsqlType type = call.type(0);
        if (type.is(TypeKind.NULL) || !(type.isNumber() || type.isTemporal())) {
            throw call.invalidArgument(0);
        }
        Expr culture = call.size() > 2
                ? Operands.strictText(call, 2)
                : Expr.constant(
                        TsqlType.SYSNAME, call.casts().options().language().culture());
        Expr text = call.javaOnNulls(
                TsqlType.NVARCHAR_MAX,
                List.of(call.argument(0), call.casts().implicit(Operands.strictText(call, 1), TEXT), culture),
                row -> {
                    Culture chosen = Culture.named(row.isNull(2) ? "NULL" : row.text(2));
                    String format = row.isNull(1) ? "" : row.text(1);
                    if (row.isNull(0)) {
                        return null;
                    }
                    return type.isNumber()
                            ? new StandardNumberFormat(chosen.numbers(), type).format(row.get(0), format)
                            : new DateFormat(chosen, Moment.of(row.get(0), type), type).format(format);
                });
        return call.casts().explicit(text, TEXT);
    });

    private FormatFunctions() {}
}
