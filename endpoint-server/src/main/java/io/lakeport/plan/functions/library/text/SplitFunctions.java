package io.lakeport.plan.functions.library.text;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.TableFunction;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;

/** Turns a string into rows. */
public final class SplitFunctions {
    static final TableFunction STRING_SPLIT = new TableFunction("STRING_SPLIT", 2, 3, call -> {
        List<Expr> texts = List.of(Operands.strictText(call, 0), Operands.strictText(call, 1));
        Expr separator = call.javaOnNulls(TsqlType.NVARCHAR_MAX, texts.subList(1, 2), row -> {
            if (row.isNull(0) || Matching.length(row.text(0)) != 1) {
                throw FunctionError.INVALID_SEPARATOR.with();
            }
            return row.text(0);
        });
        Expr text = texts.get(0);
        Matching matching = Matching.of(texts);
        if (!matching.isExact()
                && !(call.constant(1).orElse(null) instanceof String known && known.matches("[\\p{Punct}\\s]"))) {
            // Every character that the collation takes for the separator becomes it.
            text = call.java(TsqlType.NVARCHAR_MAX, List.of(text, separator), row -> {
                int wanted = row.text(1).codePointAt(0);
                return Matching.map(
                        row.text(0),
                        character -> matching.fold(character) == matching.fold(wanted) ? wanted : character);
            });
        }
        TsqlType type = Operands.textType(texts, texts.get(0).type().length())
                .collatedLike(texts.get(0).type());
        TableFunction.Output value = new TableFunction.Output(
                "value",
                Expr.sql(type, "unnest(string_split({0}, {1}))", text, separator)
                        .as(OperationKind.UNNEST));
        Expr ordinal = Expr.sql(
                        TsqlType.BIGINT, "unnest(generate_series(1, len(string_split({0}, {1}))))", text, separator)
                .as(OperationKind.UNNEST);
        return hasOrdinal(call) ? List.of(value, new TableFunction.Output("ordinal", ordinal)) : List.of(value);
    });

    private SplitFunctions() {}

    private static boolean hasOrdinal(Call call) {
        if (call.size() < 3) {
            return false;
        } else if (!call.type(2).isInteger() && !call.type(2).is(TypeKind.BIT)) {
            throw call.invalidArgument(2);
        } else if (call.argument(2).value().isEmpty()) {
            throw FunctionError.VARYING_ORDINAL.with();
        }
        long flag = Operands.knownInteger(Operands.whole(call, 2)).orElse(0L);
        if (flag != 0 && flag != 1) {
            throw FunctionError.INVALID_VALUE.with(flag, 3, "string_split");
        }
        return flag == 1;
    }
}
