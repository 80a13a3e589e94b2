package io.lakeport.tsql.syntax;

import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import java.util.function.Supplier;

/** Bounds the height of the tree, so that neither the parser nor a later walk can run out of stack. */
final class Depth {
    private final Tokens tokens;
    private int current;

    /** The level of the lowest node read since the innermost {@link #nested} began. */
    private int deepest;

    Depth(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Reads something that lies one level down. */
    <T> T nested(Supplier<T> content) {
        int outer = deepest;
        deepest = checked(++current);
        try {
            return content.get();
        } finally {
            current--;
            deepest = Math.max(outer, deepest);
        }
    }

    /** Counts a node that is put on top of what was read so far, as each link of a left-deep chain is. */
    void link() {
        deepest = checked(deepest + 1);
    }

    private int checked(int level) {
        if (level > Parser.MAX_DEPTH) {
            throw tokens.fail(SyntaxError.NESTED_TOO_DEEPLY, Parser.MAX_DEPTH);
        }
        return level;
    }
}
