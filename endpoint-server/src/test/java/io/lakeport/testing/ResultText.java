package io.lakeport.testing;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/**
 * Results as lines of cells between {@code |}. Bits are 1 and 0, bytes are {@code 0x0A}, and dates and floats are
 * Microsoft's driver's text. A string is put in single quotes if it is empty, is {@code NULL}, or has a blank at either
 * end; {@code \n}, {@code \r}, {@code \t} and {@code \|} stand for those characters.
 */
public final class ResultText {
    private ResultText() {}

    /** Runs a batch to its end. Each result is a header line and a line for each row. */
    public static List<List<String>> results(Connection connection, String sql) throws SQLException {
        List<List<String>> results = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (boolean isResult = statement.execute(sql);
                    isResult || statement.getUpdateCount() != -1;
                    isResult = statement.getMoreResults()) {
                if (isResult) {
                    results.add(lines(statement.getResultSet()));
                }
            }
        }
        return results;
    }

    /** The rows of a batch's last result. */
    public static List<String> rows(Connection connection, String sql) throws SQLException {
        List<List<String>> results = results(connection, sql);
        return results.get(results.size() - 1).stream().skip(1).toList();
    }

    public static List<String> lines(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        StringJoiner header = new StringJoiner(" | ");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            header.add((columns.getColumnLabel(i) + " " + type(columns, i)).strip());
        }
        List<String> lines = new ArrayList<>(List.of(header.toString()));
        while (result.next()) {
            StringJoiner row = new StringJoiner(" | ");
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                row.add(value(result, i));
            }
            lines.add(row.toString());
        }
        return lines;
    }

    /** A hand-written line, without the blanks that align it. */
    static String unpadded(String line) {
        return line.strip().replaceAll(" *(?<!\\\\)\\| *", " | ");
    }

    private static String type(ResultSetMetaData columns, int i) throws SQLException {
        String name = columns.getColumnTypeName(i);
        int precision = columns.getPrecision(i);
        return switch (name) {
            case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary" ->
                name + "(" + (precision > 8000 ? "max" : precision) + ")";
            case "decimal" -> name + "(" + precision + "," + columns.getScale(i) + ")";
            case "time", "datetime2", "datetimeoffset" -> name + "(" + columns.getScale(i) + ")";
            default -> name;
        };
    }

    private static String value(ResultSet result, int i) throws SQLException {
        Object value = result.getObject(i);
        if (value == null) {
            return "NULL";
        } else if (value instanceof Boolean bit) {
            return bit ? "1" : "0";
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
        } else if (value instanceof String text) {
            String escaped = text.replace("\n", "\\n")
                    .replace("\r", "\\r")
                    .replace("\t", "\\t")
                    .replace("|", "\\|");
            boolean plain = !text.isEmpty() && !text.equals("NULL") && escaped.equals(escaped.strip());
            return plain ? escaped : "'" + escaped + "'";
        }
        return value instanceof Number ? value.toString() : result.getString(i);
    }
}
