package io.lakeport.remote.linked.source;

import io.lakeport.tsql.result.Column;
import java.util.List;

/**
 * A source's table or view, as it was when it was looked up.
 *
 * @param sql its name in the source's SQL
 */
public record SourceTable(String schema, String name, String sql, List<SourceColumn> sourceColumns) {
    public List<Column> columns() {
        return sourceColumns.stream().map(SourceColumn::column).toList();
    }
}
