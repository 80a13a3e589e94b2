package io.lakeport.plan.functions.library.regexp;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/** A regular expression in RE2's dialect, which SQL Server has too. It never backtracks. */
final class Regexp {
    private static final int LONGEST = 8000;
    private static final int LARGEST = 10_000;
    private static final int LARGEST_NATIVE = 200;

    /** Characters read, times the pattern's size. One search is linear, but a search for all matches can read ahead for each. */
    private static final long MOST_STEPS = 400_000_000;

    private final String source;
    private final String flags;
    private final long size;
    private final Pattern pattern;

    private Regexp(String source, String flags) {
        this.source = source;
        this.flags = flags;
        if (!flags.matches("[cims]*+")) {
            throw FunctionError.INVALID_FLAGS.with(flags);
        }
        size = source.length() > LONGEST ? Long.MAX_VALUE : PatternSize.of(source, LARGEST);
        if (size > LARGEST) {
            throw FunctionError.INVALID_PATTERN.with(source, "pattern too large");
        }
        try {
            pattern = Pattern.compile(withFlags());
        } catch (PatternSyntaxException e) {
            throw refusal(e).causedBy(e);
        }
    }

    /** Compiles a pattern with its flags, and keeps the last, as most calls have one for all rows. */
    static BiFunction<String, String, Regexp> compiler() {
        AtomicReference<Regexp> last = new AtomicReference<>();
        return (source, flags) -> {
            Regexp regexp = last.get();
            if (regexp == null || !regexp.source.equals(source) || !regexp.flags.equals(flags)) {
                regexp = new Regexp(source, flags);
                last.set(regexp);
            }
            return regexp;
        };
    }

    /** The pattern for DuckDB, if its own RE2 is sure to take it and to mean the same. */
    static Optional<String> forDuckDb(String source, String flags, boolean mayMatchNothing) {
        try {
            Regexp regexp = new Regexp(source, flags);
            boolean isPlain =
                    regexp.size <= LARGEST_NATIVE && !source.matches("(?s).*(\\(\\?P?<|\\\\[pPQ0-9]|[^ -~]).*");
            // The two step differently past a match of nothing.
            boolean matchesNothing = regexp.pattern.matcher("").find() || source.matches("(?s).*\\\\[bB].*");
            return isPlain && (mayMatchNothing || !matchesNothing) ? Optional.of(regexp.withFlags()) : Optional.empty();
        } catch (SqlException invalid) {
            return Optional.empty();
        }
    }

    /** @param start the position of a character, from 1 */
    Matches in(String text, long start) {
        boolean isInside = start - 1 <= text.codePointCount(0, text.length());
        return new Matches(
                text,
                pattern.matcher(new Metered(text, MOST_STEPS / size)),
                isInside ? text.offsetByCodePoints(0, (int) start - 1) : text.length() + 1);
    }

    private String withFlags() {
        String letters = (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "i" : "")
                + (flags.contains("m") ? "m" : "")
                + (flags.contains("s") ? "s" : "");
        return (letters.isEmpty() ? "" : "(?" + letters + ")") + source;
    }

    private SqlException refusal(PatternSyntaxException error) {
        String cause = error.getDescription();
        return cause.startsWith("missing closing")
                ? FunctionError.UNCLOSED_PATTERN.with(cause.charAt(cause.length() - 1), source)
                : FunctionError.INVALID_PATTERN.with(source, cause);
    }

    /** Steps through the matches in one text. */
    static final class Matches {
        private final String text;
        private final Matcher matcher;
        private int from;

        private Matches(String text, Matcher matcher, int from) {
            this.text = text;
            this.matcher = matcher;
            this.from = from;
        }

        boolean next() {
            if (from > text.length() || !matcher.find(from)) {
                return false;
            }
            int end = matcher.end();
            from = end > matcher.start() ? end : end < text.length() ? text.offsetByCodePoints(end, 1) : end + 1;
            return true;
        }

        /** Goes on by so many matches, and tells whether there are that many. */
        boolean skip(long count) {
            long found = 0;
            while (found < count && next()) {
                found++;
            }
            return found == count;
        }

        int groups() {
            return matcher.groupCount();
        }

        /** Whether the pattern has the group, and it took part in this match. */
        boolean has(long group) {
            return group <= matcher.groupCount() && matcher.start((int) group) >= 0;
        }

        /** An index in the Java string. */
        int start(int group) {
            return matcher.start(group);
        }

        int end(int group) {
            return matcher.end(group);
        }

        String text(int group) {
            return text.substring(start(group), end(group));
        }
    }

    /** A text that can be read only so often. */
    private static final class Metered implements CharSequence {
        private final String text;
        private long reads;

        Metered(String text, long reads) {
            this.text = text;
            this.reads = reads;
        }

        @Override
        public char charAt(int index) {
            if (--reads < 0) {
                throw FunctionError.PATTERN_TOO_COSTLY.with();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
