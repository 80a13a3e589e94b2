package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.Keys;
import io.lakeport.plan.operators.Like;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Finds and replaces text, under the collation of the arguments. */
public final class SearchFunctions {
    static final BuiltIn CHARINDEX = scalar("CHARINDEX").takes(2, 3).is(call -> {
        if (call.type(0).isBytes() && call.type(1).isBytes()) {
            return indexInBytes(call);
        }
        Expr wanted = Operands.strictText(call, 0);
        List<Expr> operands = List.of(Operands.text(call, 1), wanted, start(call));
        Matching matching = Matching.of(List.of(wanted, operands.get(0)));
        String rest = "instr(substring({0}, greatest({2}, 1)), {1})";
        String shortcut = call.size() == 2
                ? orJava("{1} <> ''", "instr({0}, {1})")
                : orJava(
                        "{1} <> '' AND {0} IS NOT NULL AND {2} < 2147483647",
                        "coalesce(nullif(" + rest + ", 0) + greatest({2}, 1) - 1, 0)");
        return call.java(
                Operands.positionType(operands.get(0)),
                operands,
                matching.whereExact(wanted, shortcut),
                row -> index(row.text(1), row.text(0), row.integer(2), matching));
    });

    /** The length of the shortest beginning after which the rest of the pattern matches. */
    static final BuiltIn PATINDEX = scalar("PATINDEX").takes(2).is(call -> {
        if (call.type(1).is(TypeKind.NULL)) {
            throw call.invalidArgument(1);
        }
        Expr pattern = Operands.text(call, 0);
        Expr text = Operands.strictText(call, 1);
        TsqlType type = Matching.of(List.of(pattern, text)).type();
        String ending = type.isUnicode() ? "$" : " *$";
        Expr regex = call.java(TsqlType.VARCHAR_MAX, List.of(Keys.foldedEach(pattern, type)), row -> {
            String rest = row.text(0).replaceFirst("^%+", "");
            return (rest.length() < row.text(0).length() ? "(?s)^(.*?)" : "^()")
                    + Like.toRegex(rest, null, type)
                    + ending;
        });
        return Expr.sql(
                Operands.positionType(text),
                "CASE regexp_matches({0}, {1}) WHEN true THEN length(regexp_extract({0}, {1}, 1)) + 1 WHEN false THEN 0 END",
                Keys.foldedEach(text, type),
                regex);
    });

    static final BuiltIn REPLACE = scalar("REPLACE").takes(3).is(call -> {
        List<Expr> operands = Operands.texts(call);
        Matching matching = Matching.of(operands);
        Expr replaced = call.java(
                Operands.textType(operands, TsqlType.MAX),
                operands,
                matching.whereExact(operands.get(1), "replace({0}, {1}, {2})"),
                row -> replace(row.text(0), row.text(1), row.text(2), matching));
        return call.casts().explicit(replaced, Operands.textType(operands, Operands.grown(operands.get(0))));
    });

    static final BuiltIn TRANSLATE = scalar("TRANSLATE").takes(3).is(call -> {
        List<Expr> operands = Operands.texts(call);
        Matching matching = Matching.of(operands);
        String shortcut =
                matching.whereExact(operands.get(1), orJava("length({1}) = length({2})", "translate({0}, {1}, {2})"));
        Expr translated = call.java(
                Operands.textType(operands, TsqlType.MAX),
                operands,
                shortcut,
                row -> translate(row.text(0), matching.fold(row.text(1)), row.text(2), matching));
        return call.casts().explicit(translated, Operands.textType(operands, Operands.grown(operands.get(0))));
    });

    private SearchFunctions() {}

    private static Expr start(Call call) {
        return call.size() > 2 ? Operands.whole(call, 2) : Expr.constant(TsqlType.BIGINT, 1L);
    }

    private static Expr indexInBytes(Call call) {
        return call.java(
                Operands.positionType(call.argument(1)),
                List.of(call.argument(0), call.argument(1), start(call)),
                row -> index(
                        new String(row.bytes(0), StandardCharsets.ISO_8859_1),
                        new String(row.bytes(1), StandardCharsets.ISO_8859_1),
                        row.integer(2),
                        Matching.EXACT));
    }

    private static long index(String wanted, String text, long from, Matching matching) {
        long[] position = {0};
        matching.find(wanted, text, Matching.offset(text, Math.max(from, 1) - 1), (start, end) -> {
            position[0] = text.codePointCount(0, start) + 1L;
            return false;
        });
        return position[0];
    }

    private static String replace(String text, String wanted, String replacement, Matching matching) {
        StringBuilder result = new StringBuilder();
        int[] done = {0};
        matching.find(wanted, text, 0, (start, end) -> {
            BuildingFunctions.checkSize(
                    result.append(text, done[0], start).append(replacement).length());
            done[0] = end;
            return true;
        });
        return result.append(text, done[0], text.length()).toString();
    }

    private static String translate(String text, String from, String to, Matching matching) {
        if (Matching.length(from) != Matching.length(to)) {
            throw FunctionError.UNEQUAL_TRANSLATION.with();
        }
        return Matching.map(text, character -> {
            int at = from.indexOf(matching.fold(character));
            return at < 0 ? character : to.codePointAt(Matching.offset(to, from.codePointCount(0, at)));
        });
    }
}
