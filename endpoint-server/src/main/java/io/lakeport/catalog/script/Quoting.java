package io.lakeport.catalog.script;

import io.lakeport.tsql.syntax.lexer.Literals;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes names and text so that they stay names and text, for the server and for tools that read GO and $(NAME). */
final class Quoting {
    private static final Pattern MEANS_SOMETHING_TO_TOOLS =
            Pattern.compile("(?im)\\$\\(|^[ \\t\\f\\x0B]*+(go\\b|:|!!)");

    private Quoting() {}

    static String name(String... parts) {
        return new Name(List.of(parts), 0).bracketed();
    }

    static String text(String text) {
        return Literals.unicode(text);
    }

    static String dynamic(String sql) {
        return "EXEC (" + text(sql) + ");";
    }

    /** A batch in which a tool would find a variable, a separator or a command goes as a string, cut at those places. */
    static String batch(String sql) {
        Matcher special = MEANS_SOMETHING_TO_TOOLS.matcher(sql);
        StringJoiner pieces = new StringJoiner(" + ", "EXEC (", ");");
        int start = 0;
        while (special.find()) {
            int cut = special.group(1) == null ? special.end() - 1 : special.start();
            pieces.add(text(sql.substring(start, cut)));
            start = cut;
        }
        return start == 0 ? sql : pieces.add(text(sql.substring(start))).toString();
    }
}
