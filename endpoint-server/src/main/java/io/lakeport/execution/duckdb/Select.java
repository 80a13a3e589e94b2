package io.lakeport.execution.duckdb;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/**
 * A {@code SELECT} that is still open for its list, so that a filter, a projection and a sort can share one level.
 *
 * @param columns the names, unique in the statement, of those of the node's columns that something needs
 * @param where with its keyword, or empty; as is {@code tail}, which orders and limits
 */
record Select(String from, Map<Integer, String> columns, String where, String tail) {
    static final Select NOTHING = new Select("", Map.of());

    Select(String from, Map<Integer, String> columns) {
        this(from, columns, "", "");
    }

    String column(int index) {
        return requireNonNull(columns.get(index));
    }

    Select withColumns(Map<Integer, String> renumbered) {
        return new Select(from, renumbered, where, tail);
    }

    String sql(List<String> list) {
        String sql = "SELECT " + (list.isEmpty() ? "1" : String.join(", ", list)) + " FROM " + from + where + tail;
        Templates.checkLength(sql);
        return sql;
    }
}
