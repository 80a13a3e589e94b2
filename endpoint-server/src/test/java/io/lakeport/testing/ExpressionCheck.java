package io.lakeport.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One line of an {@code expressions} step: {@code SQL => type value}, or {@code SQL => error N}. It runs twice, because
 * constants are folded in Java and columns are computed by DuckDB: as written, and with each operand that stands in
 * «guillemets» made to depend on a column of a Delta table. The table's second row makes all of those NULL.
 */
record ExpressionCheck(String sql, String expected) {
    static final String TABLE = "two_rows";
    static final String ROWS = "SELECT * FROM (VALUES (1), (2)) t(id)";

    private static final String ARROW = " => ";
    private static final Pattern OPERAND = Pattern.compile("«(.*?)»");

    static ExpressionCheck parse(String line) {
        int arrow = line.lastIndexOf(ARROW);
        return new ExpressionCheck(
                line.substring(0, arrow), line.substring(arrow + ARROW.length()).strip());
    }

    List<String> failures(Connection connection) {
        String overColumns = OPERAND.matcher(sql).replaceAll("(CASE WHEN two_rows.id = 1 THEN $1 END)");
        List<String> failures = new ArrayList<>();
        for (String query : List.of(
                "SELECT " + OPERAND.matcher(sql).replaceAll("$1"),
                "SELECT " + overColumns + " FROM " + TABLE + " ORDER BY two_rows.id")) {
            String actual = outcome(connection, query);
            // Over columns, a long varchar is announced as varchar(max), to make room for its bytes.
            boolean isWidened = query.contains(TABLE)
                    && actual.replaceFirst("^varchar\\(max\\)", "varchar").equals(expected);
            if (!actual.equals(expected) && !isWidened) {
                failures.add(query + ": expected " + expected + ", but got " + actual);
            }
        }
        return failures;
    }

    /** A string's length is left out of its type, since it can depend on what is constant. */
    private static String outcome(Connection connection, String query) {
        try {
            List<String> lines = ResultText.results(connection, query).get(0);
            return lines.get(0).replaceFirst("(char|binary)\\(\\d+\\)", "$1") + " " + lines.get(1);
        } catch (SQLException e) {
            return "error " + e.getErrorCode();
        }
    }
}
