package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Quotes names, and takes qualified ones apart. */
public final class NameFunctions {
    private static final int LONGEST_NAME = 128;
    private static final int MOST_PARTS = 4;
    private static final List<String> QUOTES = List.of("[]", "''", "\"\"", "()", "<>", "{}", "``");
    private static final Pattern PART =
            Pattern.compile("\\G(?:\\[((?:[^\\]]|]])*+)]|\"((?:[^\"]|\"\")*+)\"|([^.\\[\\]\"]*+))(\\.|\\z)");

    static final BuiltIn QUOTENAME = scalar("QUOTENAME")
            .takes(1, 2)
            .is(call -> call.java(
                    TsqlType.nvarchar(2 * LONGEST_NAME + 2),
                    Operands.texts(call),
                    row -> quote(
                            row.text(0),
                            row.size() > 1 && !row.text(1).isEmpty()
                                    ? row.text(1).charAt(0)
                                    : '[')));

    static final BuiltIn PARSENAME = scalar("PARSENAME")
            .takes(2)
            .is(call -> call.java(
                    TsqlType.SYSNAME,
                    List.of(Operands.text(call, 0), Operands.whole(call, 1)),
                    row -> part(row.text(0), row.integer(1))));

    private NameFunctions() {}

    private static @Nullable String quote(String name, char quote) {
        for (String pair : QUOTES) {
            if (pair.indexOf(quote) >= 0 && name.length() <= LONGEST_NAME) {
                String closing = pair.substring(1);
                return pair.charAt(0) + name.replace(closing, closing + closing) + closing;
            }
        }
        return null;
    }

    private static @Nullable String part(String name, long fromEnd) {
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(name);
        do {
            if (parts.size() == MOST_PARTS || !part.find()) {
                return null;
            }
            parts.add(
                    part.group(1) != null
                            ? part.group(1).replace("]]", "]")
                            : part.group(2) != null ? part.group(2).replace("\"\"", "\"") : part.group(3));
        } while (!part.group(4).isEmpty());
        if (fromEnd < 1
                || fromEnd > parts.size()
                || parts.get(parts.size() - 1).isEmpty()
                || parts.stream().anyMatch(each -> each.length() > LONGEST_NAME)) {
            return null;
        }
        String found = parts.get(parts.size() - (int) fromEnd);
        return found.isEmpty() ? null : found;
    }
}
