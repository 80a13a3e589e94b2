package io.lakeport.tsql.convert;

import io.lakeport.tsql.types.TsqlType;

/** Makes strings fit their types. */
final class Strings {
    private Strings() {}

    /** Cuts to the type's length, never inside a character, and pads to a fixed length. */
    static String fit(String text, TsqlType type) {
        int room = type.length();
        if (type.isMax() || (!type.isFixedLength() && text.length() <= room)) {
            return text;
        }
        int end = 0;
        while (end < text.length()) {
            int character = text.codePointAt(end);
            int size = type.isUnicode() ? Character.charCount(character) : 1;
            if (size > room) {
                break;
            }
            room -= size;
            end += Character.charCount(character);
        }
        return type.isFixedLength() ? text.substring(0, end) + " ".repeat(room) : text.substring(0, end);
    }

    /** Whether text of ASCII characters alone would be cut. */
    static boolean isTooLong(String ascii, TsqlType type) {
        return !type.isMax() && ascii.length() > type.length();
    }

    /** Drops spaces at both ends, but not tabs or line breaks. */
    static String trimSpaces(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && text.charAt(start) == ' ') {
            start++;
        }
        while (end > start && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(start, end);
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
