package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** Measures strings, and takes parts of them. */
public final class SliceFunctions {
    /** DuckDB refuses positions beyond 32 bits. */
    private static final String SMALL = " BETWEEN 0 AND 2147483647";

    /** Longer than any value. */
    private static final int TO_THE_END = 1_000_000_000;

    static final BuiltIn LEN = scalar("LEN").takes(1).is(call -> {
        Expr text = Operands.text(call, 0);
        return call.java(
                        Operands.positionType(text),
                        List.of(text),
                        "length(" + Keys.trimming(text, false, true) + ")",
                        row -> (long) Matching.length(trim(row.text(0), " ", Matching.EXACT, false, true)))
                .as(OperationKind.LEN);
    });

    static final BuiltIn LEFT = scalar("LEFT")
            .takes(2)
            .is(call -> end(call, "left", (text, count) -> text.substring(0, Matching.offset(text, count)))
                    .as(OperationKind.LEFT));

    static final BuiltIn RIGHT = scalar("RIGHT")
            .takes(2)
            .is(call -> end(
                            call,
                            "right",
                            (text, count) -> text.substring(Matching.offset(text, Matching.length(text) - count)))
                    .as(OperationKind.RIGHT));

    static final BuiltIn SUBSTRING =
            scalar("SUBSTRING").takes(2, 3).is(call -> substring(call).as(OperationKind.SUBSTRING));

    static final BuiltIn LTRIM = scalar("LTRIM").takes(1, 2).is(call -> trim(call, "ltrim", true, false));
    static final BuiltIn RTRIM = scalar("RTRIM").takes(1, 2).is(call -> trim(call, "rtrim", false, true));
    static final BuiltIn TRIM = scalar("TRIM").takes(1, 2).is(call -> trim(call, "trim", true, true));

    private SliceFunctions() {}

    private static Expr end(Call call, String function, BiFunction<String, Long, String> part) {
        Expr text = Operands.text(call, 0);
        Expr count = Operands.whole(call, 1);
        checkLength(count, function);
        return call.java(
                partType(text.type(), count),
                List.of(text, count),
                orJava("{1}" + SMALL, function + "({0}, {1})"),
                row -> {
                    if (row.integer(1) < 0) {
                        throw function.equals("left")
                                ? FunctionError.INVALID_LENGTH.with()
                                : FunctionError.INVALID_LENGTH_FOR.with("RIGHT");
                    }
                    return part.apply(row.text(0), row.integer(1));
                });
    }

    private static Expr substring(Call call) {
        boolean bytes = call.type(0).isBytes();
        Expr whole = bytes ? call.argument(0) : Operands.strictText(call, 0);
        Expr count = call.size() == 2 ? Expr.integer(TO_THE_END) : Operands.whole(call, 2);
        checkLength(count, "substring");
        String shortcut = bytes
                ? Operation.Java.CALL
                : orJava("{1} BETWEEN 1 AND 2147483647 AND {2}" + SMALL, "substring({0}, {1}, {2})");
        return call.java(
                partType(whole.type(), count), List.of(whole, Operands.whole(call, 1), count), shortcut, row -> {
                    if (row.integer(2) < 0) {
                        throw FunctionError.INVALID_LENGTH.with();
                    }
                    long start = Math.max(-(1L << 61), Math.min(row.integer(1), Integer.MAX_VALUE)) - 1;
                    long end = start + Math.min(row.integer(2), 1L << 62);
                    if (bytes) {
                        int size = row.bytes(0).length;
                        return Arrays.copyOfRange(row.bytes(0), (int) Math.max(0, Math.min(start, size)), (int)
                                Math.max(0, Math.min(end, size)));
                    }
                    return row.text(0)
                            .substring(Matching.offset(row.text(0), start), Matching.offset(row.text(0), end));
                });
    }

    private static void checkLength(Expr count, String function) {
        if (count.isLiteral() && Operands.knownInteger(count).orElse(0L) < 0) {
            throw FunctionError.INVALID_LENGTH_FOR.with(function);
        }
    }

    private static TsqlType partType(TsqlType whole, Expr count) {
        TsqlType type = whole.withKind(CommonType.varying(whole));
        int unitsEach = whole.isUnicode() ? 2 : 1;
        long most = Math.max(1, Math.min(Operands.knownInteger(count).orElse(Long.MAX_VALUE), Integer.MAX_VALUE))
                * unitsEach;
        return whole.isMax() ? type : type.withLength((int) Math.min(whole.length(), most));
    }

    private static Expr trim(Call call, String function, boolean leading, boolean trailing) {
        Expr text = Operands.text(call, 0);
        Expr unwanted = call.size() > 1 ? Operands.text(call, 1) : Expr.constant(TsqlType.varchar(1), " ");
        List<Expr> operands = List.of(text, unwanted);
        Matching matching = call.size() > 1 ? Matching.of(operands) : Matching.EXACT;
        return call.java(
                text.type().withKind(CommonType.varying(text.type())),
                operands,
                call.size() > 1
                        ? matching.whereExact(unwanted, function + "({0}, {1})")
                        : Keys.trimming(text, leading, trailing),
                row -> trim(row.text(0), row.text(1), matching, leading, trailing));
    }

    private static String trim(String text, String characters, Matching matching, boolean leading, boolean trailing) {
        String unwanted = matching.fold(characters);
        int start = 0;
        int end = text.length();
        while (leading && start < end && unwanted.indexOf(matching.fold(text.codePointAt(start))) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && end > start && unwanted.indexOf(matching.fold(text.codePointBefore(end))) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }
}
