package io.lakeport.tsql.syntax.lexer;

/** Writes text so that the lexer reads the same text back. */
public final class Literals {
    private Literals() {}

    /** A backslash before a line break would vanish with it, so a pair that may vanish is put between the two. */
    public static String unicode(String text) {
        String kept = text.replace("\\\n", "\\\\\n\n").replace("\\\r\n", "\\\\\n\r\n");
        return "N'" + kept.replace("'", "''") + "'";
    }
}
