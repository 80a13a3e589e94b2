package io.lakeport.tsql.types;

/**
 * How strings compare. Trailing spaces never count.
 *
 * @param binary whether strings order by code point; otherwise they order as a dictionary does
 */
public record Collation(String name, boolean binary, boolean ignoresCase, boolean ignoresAccents) {
    public static final Collation BINARY = new Collation("Latin1_General_100_BIN2_UTF8", true, false, false);
    public static final Collation CASE_INSENSITIVE =
            new Collation("Latin1_General_100_CI_AS_KS_WS_SC_UTF8", false, true, false);

    /** That of the catalog's codes and descriptions, in every database. */
    public static final Collation CODES = new Collation("Latin1_General_CI_AS_KS_WS", false, true, false);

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
