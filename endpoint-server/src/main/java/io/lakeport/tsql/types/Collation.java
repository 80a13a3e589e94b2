package io.lakeport.tsql.types;

/**
 * How strings compare. Trailing spaces never count.
 *
 * @param name as SQL Server spells it
 * @param lcid Windows's number for the language
 * @param codePage that of the bytes of a {@code varchar}
 * @param sortId the number of a SQL collation's sort order; 0 for a Windows collation
 * @param binary whether strings order by their codes; otherwise they order as a dictionary does
 */
public record Collation(
        String name, int lcid, int codePage, int sortId, boolean binary, boolean ignoresCase, boolean ignoresAccents) {
    public static final int UTF8 = 65001;
    private static final int ENGLISH = 0x409;

    public static final Collation BINARY =
            new Collation("Latin1_General_100_BIN2_UTF8", ENGLISH, UTF8, 0, true, false, false);
    public static final Collation CASE_INSENSITIVE =
            new Collation("Latin1_General_100_CI_AS_KS_WS_SC_UTF8", ENGLISH, UTF8, 0, false, true, false);

    /** That of the catalog's codes and descriptions, in every database. */
    public static final Collation CODES =
            new Collation("Latin1_General_CI_AS_KS_WS", ENGLISH, 1252, 0, false, true, false);

    /** Whether hiragana equal katakana. */
    public boolean ignoresKana() {
        return !binary && !name.contains("_KS");
    }

    /** Whether full-width characters equal half-width ones. */
    public boolean ignoresWidth() {
        return !binary && !name.contains("_WS");
    }

    /** How firmly an expression holds its collation; where two meet, the firmer one wins. */
    public enum Strength {
        /** A literal or a variable: it stands for the current database's collation. */
        DEFAULT,
        /** A code or description in the catalog. It yields to a column, so that the two never conflict. */
        CATALOG,
        /** A column. */
        IMPLICIT,
        /** A {@code COLLATE} clause. */
        EXPLICIT
    }
}
