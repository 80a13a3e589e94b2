package io.lakeport.remote.linked.source;

import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** A call of a source's procedure. Only the configuration's names and checked words reach its SQL. */
public record SourceCall(String schema, String name, List<Argument> arguments) {
    /** @param name without its {@code @}; empty for one that goes by its position */
    public record Argument(String name, Value value) {
        public Argument {
            if (!name.matches("[\\p{L}\\p{N}_]*")) {
                throw ServerError.UNSUPPORTED.with("The name @" + name + " for an argument of a linked procedure");
            }
        }
    }

    private interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Adds the rows of its first result and returns their columns, or none if it gives no result. All that it did is rolled back. */
    public List<Column> run(Connection connection, SourceKind kind, String source, HeldRows rows) throws SQLException {
        List<Column> columns = List.of();
        connection.setAutoCommit(false);
        // Also after a failure, as some drivers commit when their connection is closed.
        Undo undo = connection::rollback;
        try (undo;
                PreparedStatement statement = connection.prepareStatement(kind.call(
                        connection,
                        schema,
                        name,
                        arguments.stream().map(Argument::name).toList()))) {
            for (int i = 0; i < arguments.size(); i++) {
                bind(statement, i + 1, arguments.get(i).value(), kind);
            }
            statement.setFetchSize(RowFeed.BATCH_ROWS);
            // An error after the first result still fails the call.
            for (boolean isResult = statement.execute();
                    isResult || statement.getUpdateCount() != -1;
                    isResult = statement.getMoreResults()) {
                if (isResult && columns.isEmpty()) {
                    columns = read(statement.getResultSet(), kind, source, rows);
                }
            }
        }
        return columns;
    }

    private static void bind(PreparedStatement statement, int index, Value value, SourceKind kind) throws SQLException {
        Object content = value.content();
        if (content instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else if (content instanceof LocalDate
                || content instanceof LocalTime
                || content instanceof LocalDateTime
                || content instanceof OffsetDateTime
                || content instanceof Double) {
            statement.setObject(index, content);
        } else {
            kind.bind(
                    statement,
                    index,
                    content == null
                            ? null
                            : (String) Conversions.convert(
                                    content,
                                    value.type(),
                                    TsqlType.NVARCHAR_MAX,
                                    ConversionOptions.DEFAULT.withStyle(
                                            value.type().family() == TypeKind.Family.MONEY ? 2 : 0)));
        }
    }

    private List<Column> read(ResultSet result, SourceKind kind, String source, HeldRows rows) throws SQLException {
        ResultSetMetaData described = result.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= described.getColumnCount(); i++) {
            TsqlType type = kind.type(described, i);
            if (type == null) {
                throw LinkError.UNREADABLE_COLUMN.with(
                        described.getColumnLabel(i), this, "its type is " + described.getColumnTypeName(i));
            }
            columns.add(new Column(described.getColumnLabel(i), type, true));
        }
        while (result.next()) {
            List<Value> row = new ArrayList<>();
            for (Column column : columns) {
                Object raw = JdbcCursor.read(result, row.size() + 1, column.type());
                Object value = raw == null ? null : ExactValues.of(raw, column.type());
                if (raw != null && value == null) {
                    throw LinkError.DOES_NOT_FIT.with(
                            "the column '" + column.name() + "' of " + this, source, column.type());
                }
                row.add(new Value(column.type(), value));
            }
            rows.add(row);
        }
        return columns;
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
