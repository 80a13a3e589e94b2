package io.lakeport.remote.linked.source;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.TsqlType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads rows from a plain {@link ResultSet}. */
public final class JdbcCursor implements SourceCursor {
    /** How a query is sent. */
    public interface Query {
        ResultSet run(Statement statement) throws SQLException;
    }

    private final Statement statement;
    private final Query query;
    private final List<TsqlType> types;
    private final boolean typed;
    private @Nullable ResultSet rows;

    /** @param typed false where a column can hold any value, which a getter for its type would silently convert */
    public JdbcCursor(Connection connection, String sql, List<TsqlType> types, boolean typed) throws SQLException {
        this(connection, statement -> statement.executeQuery(sql), types, typed);
    }

    public JdbcCursor(Connection connection, Query query, List<TsqlType> types, boolean typed) throws SQLException {
        this.query = query;
        this.types = types;
        this.typed = typed;
        statement = connection.createStatement();
        statement.setFetchSize(RowFeed.BATCH_ROWS);
    }

    @Override
    public boolean next() throws SQLException {
        if (rows == null) {
            rows = query.run(statement);
        }
        return requireNonNull(rows).next();
    }

    @Override
    public @Nullable Object value(int column) throws SQLException {
        ResultSet row = requireNonNull(rows);
        int index = column + 1;
        if (!typed) {
            return row.getObject(index);
        }
        return read(row, index, types.get(column));
    }

    static @Nullable Object read(ResultSet row, int index, TsqlType type) throws SQLException {
        // The classes of java.sql would bring in the host's time zone and the Julian calendar.
        return switch (type.family()) {
            case STRING, GUID, XML -> row.getString(index);
            case BYTES -> row.getBytes(index);
            case DATE -> row.getObject(index, LocalDate.class);
            case TIME -> row.getObject(index, LocalTime.class);
            case DATE_TIME -> row.getObject(index, LocalDateTime.class);
            case OFFSET_DATE_TIME ->
                row.getMetaData().getColumnType(index) == Types.VARCHAR
                        ? row.getString(index)
                        : row.getObject(index, OffsetDateTime.class);
            case BIT, INTEGER, DECIMAL, MONEY, FLOAT, VARIANT -> row.getObject(index);
        };
    }

    @Override
    public void cancel() throws SQLException {
        statement.cancel();
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
