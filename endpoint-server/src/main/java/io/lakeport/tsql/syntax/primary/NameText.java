package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.SyntaxError;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;

/** Splits a name that is held in a string, where keywords and spaces need no quotes. */
public final class NameText {
    private static final int MOST_PARTS = 4;

    private final String text;
    private int position;

    private NameText(String text) {
        this.text = text;
    }

    public static Name parse(String text) {
        NameText reader = new NameText(text.stripTrailing());
        List<String> parts = new ArrayList<>(List.of(reader.part()));
        while (reader.position < reader.text.length()) {
            if (reader.text.charAt(reader.position++) != '.' || parts.size() == MOST_PARTS) {
                throw reader.invalid();
            }
            parts.add(reader.part());
        }
        if (parts.get(parts.size() - 1).isEmpty()) {
            throw reader.invalid();
        }
        return new Name(parts, 0);
    }

    private String part() {
        if (text.startsWith("[", position)) {
            return quoted("]");
        }
        if (text.startsWith("\"", position)) {
            return quoted("\"");
        }
        int start = position;
        while (position < text.length() && ".[]\"".indexOf(text.charAt(position)) < 0) {
            position++;
        }
        return text.substring(start, position).stripTrailing();
    }

    private String quoted(String closer) {
        int end = text.indexOf(closer, position + 1);
        while (end >= 0 && text.startsWith(closer, end + 1)) {
            end = text.indexOf(closer, end + 2);
        }
        if (end < 0) {
            throw invalid();
        }
        String part = text.substring(position + 1, end).replace(closer + closer, closer);
        position = end + 1;
        return part;
    }

    private SqlException invalid() {
        return SyntaxError.NEAR.with(text);
    }
}
