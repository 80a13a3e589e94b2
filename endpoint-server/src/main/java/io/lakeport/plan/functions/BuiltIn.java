package io.lakeport.plan.functions;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.TypeError;
import java.util.Locale;
import java.util.function.Function;

/**
 * A built-in function. Declaring one as a static field of a family that {@link BuiltIns} lists is all it takes.
 *
 * @param keywordFirst whether the first argument is a bare word, such as the {@code day} of {@code DATEADD}; it counts
 *     towards the number of arguments, but is not among {@link Call#arguments()}
 */
public record BuiltIn(String name, Kind kind, int least, int most, boolean keywordFirst, Function<Call, Expr> body) {
    /** SQL Server's limit for functions that take any number of arguments. */
    public static final int MANY = 254;

    public enum Kind {
        SCALAR,
        /** Works on a group, or with {@code OVER} on a window. */
        AGGREGATE,
        /** Works on a group, in the order of {@code WITHIN GROUP}. */
        ORDERED_AGGREGATE,
        /** Needs a window with an order, and no frame. */
        RANKING,
        /** Needs a window with an order, and may have a frame. */
        FRAMED,
        /** Needs {@code WITHIN GROUP}, and works on a group, or on a window without an order. */
        PERCENTILE
    }

    public static Signature scalar(String name) {
        return of(Kind.SCALAR, name);
    }

    public static Signature of(Kind kind, String name) {
        return new Signature(name, kind, 0, 0, false);
    }

    public void checkArgumentCount(int count) {
        if (count < least || count > most) {
            String shown = name.toLowerCase(Locale.ROOT);
            throw least == most
                    ? TypeError.ARGUMENT_COUNT.with(shown, least)
                    : TypeError.ARGUMENT_RANGE.with(shown, least, most);
        }
    }

    public record Signature(String name, Kind kind, int least, int most, boolean keywordFirst) {
        public Signature takes(int count) {
            return takes(count, count);
        }

        public Signature takes(int from, int to) {
            return new Signature(name, kind, from, to, keywordFirst);
        }

        public Signature withKeyword() {
            return new Signature(name, kind, least, most, true);
        }

        public BuiltIn is(Function<Call, Expr> body) {
            return new BuiltIn(name, kind, least, most, keywordFirst, body);
        }
    }
}
