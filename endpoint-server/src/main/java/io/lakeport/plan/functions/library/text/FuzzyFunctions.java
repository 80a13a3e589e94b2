package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.JaroWinklerSimilarity;

/** Measures how alike two strings are, but for what their collation ignores. */
public final class FuzzyFunctions {
    /** The work grows with the product of the lengths, and SQL Server takes no longer strings either. */
    private static final int LONGEST = 8000;

    private static final JaroWinklerSimilarity JARO_WINKLER = new JaroWinklerSimilarity();

    /** The third argument only permits a larger result for distant strings; the true one always serves. */
    static final BuiltIn EDIT_DISTANCE =
            scalar("EDIT_DISTANCE").takes(2, 3).is(call -> measure(call, TsqlType.INT, FuzzyFunctions::edits));

    static final BuiltIn EDIT_DISTANCE_SIMILARITY = scalar("EDIT_DISTANCE_SIMILARITY")
            .takes(2)
            .is(call -> measure(call, TsqlType.INT, (first, second) -> {
                int longer = Math.max(1, Math.max(Matching.length(first), Matching.length(second)));
                return Math.round(100.0 * (longer - edits(first, second)) / longer);
            }));

    static final BuiltIn JARO_WINKLER_DISTANCE = scalar("JARO_WINKLER_DISTANCE")
            .takes(2)
            .is(call -> measure(call, TsqlType.FLOAT, (first, second) -> 1 - JARO_WINKLER.apply(first, second)));

    static final BuiltIn JARO_WINKLER_SIMILARITY = scalar("JARO_WINKLER_SIMILARITY")
            .takes(2)
            .is(call -> measure(
                    call, TsqlType.INT, (first, second) -> Math.round(100 * JARO_WINKLER.apply(first, second))));

    private FuzzyFunctions() {}

    private static Expr measure(Call call, TsqlType type, BiFunction<String, String, Object> measure) {
        List<Expr> operands = new ArrayList<>(List.of(Operands.strictText(call, 0), Operands.strictText(call, 1)));
        Matching matching = Matching.of(operands);
        if (call.size() > 2) {
            operands.add(Operands.whole(call, 2));
        }
        return call.java(type, operands, row -> {
            if (Math.max(row.text(0).length(), row.text(1).length()) > LONGEST) {
                throw DataError.TRUNCATED.with();
            }
            return measure.apply(matching.fold(row.text(0)), matching.fold(row.text(1)));
        });
    }

    /** The optimal string alignment distance: insertions, deletions, substitutions, and swaps of neighbours. */
    private static long edits(String first, String second) {
        int[] from = first.codePoints().toArray();
        int[] to = second.codePoints().toArray();
        int[] older = new int[to.length + 1];
        int[] last = IntStream.rangeClosed(0, to.length).toArray();
        int[] row = new int[to.length + 1];
        for (int i = 0; i < from.length; i++) {
            row[0] = i + 1;
            for (int j = 0; j < to.length; j++) {
                int cost = Math.min(Math.min(row[j], last[j + 1]) + 1, last[j] + (from[i] == to[j] ? 0 : 1));
                boolean swapped = i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j];
                row[j + 1] = swapped ? Math.min(cost, older[j - 1] + 1) : cost;
            }
            int[] spare = older;
            older = last;
            last = row;
            row = spare;
        }
        return last[to.length];
    }
}
