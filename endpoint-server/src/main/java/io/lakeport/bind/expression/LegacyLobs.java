package io.lakeport.bind.expression;

import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.syntax.tree.Expression;
import java.util.Locale;
import java.util.Set;

/**
 * Most string functions refuse {@code text}, {@code ntext} and {@code image}. Lakeport holds those as the {@code max}
 * types, so only a cast still shows which was meant.
 */
final class LegacyLobs {
    private static final Set<String> TYPES = Set.of("text", "ntext", "image");
    private static final Set<String> REFUSING = Set.of(
            "LEN",
            "LEFT",
            "RIGHT",
            "UPPER",
            "LOWER",
            "LTRIM",
            "RTRIM",
            "TRIM",
            "REVERSE",
            "REPLACE",
            "REPLICATE",
            "STUFF");

    private LegacyLobs() {}

    static void check(Expression.Call call, BuiltIn function) {
        for (int i = 0;
                REFUSING.contains(function.name()) && i < call.arguments().size();
                i++) {
            String type = call.arguments().get(i) instanceof Expression.Cast cast
                    ? cast.type().name().toLowerCase(Locale.ROOT)
                    : "";
            if (TYPES.contains(type)) {
                throw TypeError.INVALID_ARGUMENT.with(
                        type, i + 1, function.name().toLowerCase(Locale.ROOT));
            }
        }
    }
}
