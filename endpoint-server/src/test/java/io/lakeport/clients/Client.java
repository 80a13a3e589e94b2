package io.lakeport.clients;

import java.sql.SQLException;
import java.util.List;

/**
 * One open connection of {@code sa} through some driver, with its default settings. A value is the text of what the
 * driver made of it: bytes in hexadecimal, dates and times in the order of ISO 8601.
 */
interface Client extends AutoCloseable {
    /** @param sql has a {@code ?} for each parameter, which is a string, an integer or null */
    List<List<String>> query(String sql, Object... parameters) throws Exception;

    /** Starts the query, and stops it after its first row. */
    void cancel(String endless) throws Exception;

    /** As {@code schema.table}. */
    default List<String> tables() throws Exception {
        return firstColumn(query("SELECT TABLE_SCHEMA + '.' + TABLE_NAME FROM INFORMATION_SCHEMA.TABLES"));
    }

    /** As {@code name type}. */
    default List<String> columns(String schema, String table) throws Exception {
        return firstColumn(query(
                "SELECT COLUMN_NAME + ' ' + DATA_TYPE FROM INFORMATION_SCHEMA.COLUMNS"
                        + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION",
                schema,
                table));
    }

    static List<String> firstColumn(List<List<String>> rows) {
        return rows.stream().map(row -> row.get(0)).toList();
    }

    static SQLException error(int number, String message) {
        return new SQLException(message, null, number);
    }

    /** The text with {@code @p1}, {@code @p2} and so on for its question marks. */
    static String withNames(String sql) {
        String named = sql;
        for (int number = 1; named.contains("?"); number++) {
            named = named.replaceFirst("\\?", "@p" + number);
        }
        return named;
    }
}
