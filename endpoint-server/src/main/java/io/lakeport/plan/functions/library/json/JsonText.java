package io.lakeport.plan.functions.library.json;

import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.memory.MemoryContext;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON in place. SQL Server returns numbers and fragments exactly as they were written, edits a text without
 * reformatting it, and stops reading once it has found a value; so no tree is built.
 */
public record JsonText(String text) {
    private static final int DEEPEST = 128;
    private static final int STEPS_BETWEEN_COUNTS = 1024;
    private static final long BYTES_PER_MEMBER = 192;
    private static final long BYTES_PER_BUILT_CHARACTER = 6;
    private static final Pattern ATOM =
            Pattern.compile("true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][+-]?\\d++)?");
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    /** Where a value lies; {@code from} is where its key starts, if it has one. */
    record Member(int from, String key, int start, int end) {}

    static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            countEvery(i, BYTES_PER_BUILT_CHARACTER * escaped.length());
            char character = text.charAt(i);
            int known = ESCAPED.indexOf(character);
            if (known >= 0) {
                escaped.append('\\').append(ESCAPES.charAt(known));
            } else if (character < ' ') {
                escaped.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                escaped.append(character);
            }
        }
        return escaped.toString();
    }

    /** What is built here can be many times larger than the text that it is built from. */
    private static void countEvery(int step, long bytes) {
        if (step % STEPS_BETWEEN_COUNTS == STEPS_BETWEEN_COUNTS - 1) {
            MemoryContext.current().needWorkspace(bytes);
        }
    }

    public static String quote(String text) {
        return '"' + escape(text) + '"';
    }

    static boolean isContainer(String json) {
        return json.startsWith("{") || json.startsWith("[");
    }

    /** A value as plain text: a string without its quotes and escapes, anything else as it is. */
    static @Nullable String plain(String json) {
        return json.equals("null") ? null : json.startsWith("\"") ? unquote(json) : json;
    }

    static String unquote(String json) {
        StringBuilder plain = new StringBuilder(json.length());
        int at = 1;
        while (at < json.length() - 1) {
            char character = json.charAt(at++);
            if (character != '\\') {
                plain.append(character);
            } else if (json.charAt(at) == 'u') {
                plain.append((char) HexFormat.fromHexDigits(json, at + 1, at + 5));
                at += 5;
            } else {
                plain.append(ESCAPED.charAt(ESCAPES.indexOf(json.charAt(at++))));
            }
        }
        return plain.toString();
    }

    String of(Member member) {
        return text.substring(member.start(), member.end());
    }

    /** The one value that the text has to be. */
    Member whole() {
        int start = skipBlanks(0);
        int end = skipValue(start, 0);
        require(skipBlanks(end) == text.length(), skipBlanks(end));
        return new Member(start, "", start, end);
    }

    /** The value that the steps lead to in an object or array. Only where there is none is the whole text checked. */
    Optional<Member> find(List<Object> steps) {
        int start = skipBlanks(0);
        require(at(start) == '{' || at(start) == '[', start);
        for (Object step : steps) {
            start = child(start, step);
            if (start < 0) {
                whole();
                return Optional.empty();
            }
        }
        return Optional.of(steps.isEmpty() ? whole() : new Member(start, "", start, skipValue(start, steps.size())));
    }

    /** What an object or array holds; an element's key is its index. */
    List<Member> members(Member container) {
        List<Member> members = new ArrayList<>();
        boolean keyed = at(container.start()) == '{';
        for (int from = first(container.start()); from >= 0; ) {
            int start = keyed ? afterKey(from) : from;
            int end = skipValue(start, 1);
            countEvery(members.size(), BYTES_PER_MEMBER * members.size());
            members.add(new Member(from, keyed ? key(from) : String.valueOf(members.size()), start, end));
            from = next(end, keyed);
        }
        return members;
    }

    /** Where the value under a key or an index starts, or -1. */
    private int child(int container, Object step) {
        boolean keyed = step instanceof String;
        int from = at(container) == (keyed ? '{' : '[') ? first(container) : -1;
        for (int index = 0; from >= 0; index++) {
            int start = keyed ? afterKey(from) : from;
            if (step.equals(keyed ? key(from) : (Object) index)) {
                return start;
            }
            from = next(skipValue(start, 1), keyed);
        }
        return -1;
    }

    private int first(int container) {
        int from = skipBlanks(container + 1);
        return at(from) == (at(container) == '{' ? '}' : ']') ? -1 : from;
    }

    private int next(int end, boolean keyed) {
        int after = skipBlanks(end);
        require(at(after) == ',' || at(after) == (keyed ? '}' : ']'), after);
        return at(after) == ',' ? skipBlanks(after + 1) : -1;
    }

    private String key(int from) {
        return unquote(text.substring(from, skipString(from)));
    }

    private int afterKey(int from) {
        int colon = skipBlanks(skipString(from));
        require(at(colon) == ':', colon);
        return skipBlanks(colon + 1);
    }

    private int skipValue(int start, int depth) {
        char first = at(start);
        if (first == '"') {
            return skipString(start);
        } else if (first != '{' && first != '[') {
            Matcher atom = ATOM.matcher(text).region(Math.min(start, text.length()), text.length());
            require(atom.lookingAt(), start);
            return atom.end();
        } else if (depth >= DEEPEST) {
            throw FunctionError.JSON_TOO_DEEP.with();
        }
        int end = start + 1;
        for (int from = first(start); from >= 0; from = next(end, first == '{')) {
            end = skipValue(first == '{' ? afterKey(from) : from, depth + 1);
        }
        return skipBlanks(end) + 1;
    }

    private int skipString(int start) {
        require(at(start) == '"', start);
        int position = start + 1;
        while (at(position) != '"') {
            require(at(position) >= ' ', position);
            if (at(position++) == '\\') {
                require(at(position) == 'u' || ESCAPES.indexOf(at(position)) >= 0, position);
                for (int digits = at(position++) == 'u' ? 4 : 0; digits > 0; digits--) {
                    require(HexFormat.isHexDigit(at(position)), position++);
                }
            }
        }
        return position + 1;
    }

    private int skipBlanks(int start) {
        int position = start;
        while (" \t\r\n".indexOf(at(position)) >= 0) {
            position++;
        }
        return position;
    }

    private char at(int position) {
        return position < text.length() ? text.charAt(position) : '\0';
    }

    private void require(boolean wellFormed, int position) {
        if (!wellFormed) {
            throw FunctionError.MALFORMED_JSON.with(position < text.length() ? at(position) : '.', position);
        }
    }
}
