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
import io.lakeport.tsql.types.Collation;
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
        List<Expr> operands = List.of(Operands.strictText(call, 0), Operands.text(call, 1), start(call));
        Matching matching = Matching.of(operands);
        String rest = "instr(substring({1}, greatest({2}, 1)), {0})";
        String shortcut = call.size() == 2
                ? orJava("{0} <> ''", "instr({1}, {0})")
                : orJava(
                        "{0} <> '' AND {1} IS NOT NULL AND {2} < 2147483647",
                        "coalesce(nullif(" + rest + ", 0) + greatest({2}, 1) - 1, 0)");
        return call.java(
                Operands.positionType(operands.get(1)),
                operands,
                matching.ifExact(shortcut),
                row -> index(matching.fold(row.text(0)), matching.fold(row.text(1)), row.integer(2)));
    });

    /** The length of the shortest beginning after which the rest of the pattern matches. */
    static final BuiltIn PATINDEX = scalar("PATINDEX").takes(2).is(call -> {
        if (call.type(1).is(TypeKind.NULL)) {
            throw call.invalidArgument(1);
        }
        Expr pattern = Operands.text(call, 0);
        Expr text = Operands.strictText(call, 1);
        Collation collation = Matching.of(List.of(pattern, text)).collation();
        String ending = pattern.type().isUnicode() || text.type().isUnicode() ? "$" : " *$";
        Expr regex = call.java(TsqlType.VARCHAR_MAX, List.of(Keys.folded(pattern, collation)), row -> {
            String rest = row.text(0).replaceFirst("^%+", "");
            return (rest.length() < row.text(0).length() ? "(?s)^(.*?)" : "^()")
                    + Like.toRegex(rest, null, collation)
                    + ending;
        });
        return Expr.sql(
                Operands.positionType(text),
                "CASE regexp_matches({0}, {1}) WHEN true THEN length(regexp_extract({0}, {1}, 1)) + 1 WHEN false THEN 0 END",
                Keys.folded(text, collation),
                regex);
    });

    static final BuiltIn REPLACE = scalar("REPLACE").takes(3).is(call -> {
        List<Expr> operands = Operands.texts(call);
        Matching matching = Matching.of(operands);
        Expr replaced = call.java(
                Operands.textType(operands, TsqlType.MAX),
                operands,
                matching.ifExact("replace({0}, {1}, {2})"),
                row -> replace(row.text(0), matching.fold(row.text(1)), row.text(2), matching));
        return call.casts().explicit(replaced, Operands.textType(operands, Operands.grown(operands.get(0))));
    });

    static final BuiltIn TRANSLATE = scalar("TRANSLATE").takes(3).is(call -> {
        List<Expr> operands = Operands.texts(call);
        Matching matching = Matching.of(operands);
        String shortcut = matching.ifExact(orJava("length({1}) = length({2})", "translate({0}, {1}, {2})"));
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
                        row.integer(2)));
    }

    private static long index(String wanted, String text, long start) {
        int found = wanted.isEmpty() ? -1 : text.indexOf(wanted, Matching.offset(text, Math.max(start, 1) - 1));
        return found < 0 ? 0 : text.codePointCount(0, found) + 1L;
    }

    private static String replace(String text, String wanted, String replacement, Matching matching) {
        if (wanted.isEmpty()) {
            return text;
        }
        String folded = matching.fold(text);
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (int at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, done)) {
            BuildingFunctions.checkSize(
                    result.append(text, done, at).append(replacement).length());
            done = at + wanted.length();
        }
        return result.append(text, done, text.length()).toString();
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
