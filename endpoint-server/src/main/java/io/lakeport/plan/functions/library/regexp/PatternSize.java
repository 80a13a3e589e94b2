package io.lakeport.plan.functions.library.regexp;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Measures a pattern with its counted repeats written out, as RE2/J would compile it without a limit of its own. */
final class PatternSize {
    private static final int DEEPEST = 100;
    private static final Pattern TOKEN = Pattern.compile(
            "(?<inert>\\\\Q.*?(?:\\\\E|\\z)|\\(\\?[a-zA-Z-]*+\\)|[*+?])"
                    + "|\\\\[xpP]\\{[^}]*+}|\\\\."
                    + "|\\[\\^?+]?+(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]"
                    + "|\\{(?<least>\\d{1,9})(?:,(?<most>\\d{1,9})?)?}|.",
            Pattern.DOTALL);

    private PatternSize() {}

    /** It stops counting once it is past the limit. */
    static long of(String pattern, long limit) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 1;
        long repeated = 0;
        for (Matcher token = TOKEN.matcher(pattern); size <= limit && token.find(); ) {
            if (token.group("inert") != null) {
                size += token.group().length();
                repeated++;
            } else if (token.group("least") != null) {
                long times = Math.max(1, Long.parseLong(token.group(token.group("most") == null ? "least" : "most")));
                size += repeated * (times - 1);
                repeated *= times;
            } else if (token.group().equals("(")) {
                groupStarts.push(size);
                size += groupStarts.size() > DEEPEST ? limit : 1;
            } else {
                size++;
                repeated = token.group().equals(")") && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
            }
        }
        return size;
    }
}
