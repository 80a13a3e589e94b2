package io.lakeport.tsql.syntax.lexer;

import java.util.regex.Pattern;

/** Decides what an error message may quote from a batch, since messages reach logs and a batch may hold a password. */
final class Quotation {
    private static final Pattern SENSITIVE = Pattern.compile("password|secret|login", Pattern.CASE_INSENSITIVE);
    private static final Pattern SECRET_FOLLOWS = Pattern.compile("password|secret", Pattern.CASE_INSENSITIVE);
    private static final int LONGEST = 128;

    private Quotation() {}

    /** Hides every literal of a batch that speaks of passwords, and anything after that word: quotes get mistyped. */
    static String of(String text, boolean literal, String sql, int start) {
        if (literal
                ? SENSITIVE.matcher(sql).find()
                : SECRET_FOLLOWS.matcher(sql).region(0, start).find()) {
            return "***";
        }
        return text.substring(0, Math.min(text.length(), LONGEST));
    }
}
