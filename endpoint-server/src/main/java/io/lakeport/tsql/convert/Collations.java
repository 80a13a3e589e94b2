package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.Collation;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a collation by its name. Those of the Latin1_General family exist here; other languages sort differently. */
public final class Collations {
    private static final String RULES =
            "_(?:(?<binary>BIN2?)|C(?<case>[IS])_A(?<accent>[IS])(?:_KS)?(?:_WS)?(?:_VSS)?(?:_SC)?)(?:_UTF8)?";
    private static final Pattern LATIN = Pattern.compile(
            "(?:Latin1_General(?:_100)?|SQL_Latin1_General_CP(?:1|437|850))" + RULES, Pattern.CASE_INSENSITIVE);
    private static final Pattern ANY_LANGUAGE = Pattern.compile("\\w+" + RULES, Pattern.CASE_INSENSITIVE);

    private Collations() {}

    /** The caller resolves {@code DATABASE_DEFAULT} and {@code CATALOG_DEFAULT} itself. */
    public static Collation named(String name) {
        if (name.equalsIgnoreCase(Collation.BINARY.name())) {
            return Collation.BINARY;
        }
        if (name.equalsIgnoreCase(Collation.CASE_INSENSITIVE.name())) {
            return Collation.CASE_INSENSITIVE;
        }
        Matcher rules = LATIN.matcher(name);
        if (!rules.matches()) {
            throw ANY_LANGUAGE.matcher(name).matches()
                    ? ServerError.UNSUPPORTED.with("The collation " + name)
                    : DataError.INVALID_COLLATION.with(name);
        }
        return new Collation(
                name,
                rules.group("binary") != null,
                "I".equalsIgnoreCase(rules.group("case")),
                "I".equalsIgnoreCase(rules.group("accent")));
    }
}
