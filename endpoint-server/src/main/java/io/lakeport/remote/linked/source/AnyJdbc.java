package io.lakeport.remote.linked.source;

import io.lakeport.config.Link;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source that is known only through JDBC's metadata. It is trusted to compare integers, and with nothing else. */
class AnyJdbc extends SourceKind {
    private static final Set<String> LISTED = Set.of("TABLE", "BASE TABLE", "VIEW", "MATERIALIZED VIEW");

    private record Listed(@Nullable String schema, String name) {
        TableName shown() {
            return new TableName(Objects.requireNonNullElse(schema, DBO), name);
        }
    }

    AnyJdbc(Link link) {
        super(link);
    }

    @Override
    public List<TableName> tables(Connection connection) throws SQLException {
        return listed(connection).stream().map(Listed::shown).toList();
    }

    @Override
    public List<SourceTable> describe(Connection connection, @Nullable String table) throws SQLException {
        List<SourceTable> tables = new ArrayList<>();
        for (Listed listed : listed(connection)) {
            if (table == null || table.equalsIgnoreCase(listed.name())) {
                tables.add(describe(connection, listed));
            }
        }
        return tables;
    }

    @Override
    public boolean compares(TsqlType type) {
        return type.isInteger();
    }

    @Override
    public Optional<String> literal(Value value) {
        return value.content() instanceof Long number ? Optional.of(number.toString()) : Optional.empty();
    }

    private static List<Listed> listed(Connection connection) throws SQLException {
        List<Listed> tables = new ArrayList<>();
        try (ResultSet row = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (row.next()) {
                Listed table = new Listed(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME"));
                if (LISTED.contains(Objects.toString(row.getString("TABLE_TYPE")))
                        && !"information_schema".equalsIgnoreCase(table.schema())) {
                    tables.add(table);
                }
            }
        }
        return tables;
    }

    private SourceTable describe(Connection connection, Listed table) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String quote = metadata.getIdentifierQuoteString().strip();
        List<SourceColumn> columns = new ArrayList<>();
        // Names are patterns here, and drivers escape them differently. So the pattern may match more.
        try (ResultSet row =
                metadata.getColumns(connection.getCatalog(), null, table.name().replace('\\', '_'), "%")) {
            while (row.next()) {
                if (table.equals(new Listed(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME")))) {
                    columns.add(configured(column(row, quote)));
                }
            }
        }
        String schema = table.schema() == null ? "" : quoted(table.schema(), quote) + ".";
        return new SourceTable(table.shown().schema(), table.name(), schema + quoted(table.name(), quote), columns);
    }

    private SourceColumn column(ResultSet row, String quote) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        int code = row.getInt("DATA_TYPE");
        String typeName = row.getString("TYPE_NAME");
        TsqlType type =
                type(code, typeName.toUpperCase(Locale.ROOT), row.getInt("COLUMN_SIZE"), row.getInt("DECIMAL_DIGITS"));
        return type == null
                ? SourceColumn.unreadable(name, "its type is " + typeName)
                : SourceColumn.of(
                        name,
                        type,
                        row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls,
                        quoted(name, quote),
                        true);
    }

    @Override
    @Nullable
    TsqlType type(ResultSetMetaData result, int column) throws SQLException {
        return type(
                result.getColumnType(column),
                result.getColumnTypeName(column).toUpperCase(Locale.ROOT),
                result.getPrecision(column),
                result.getScale(column));
    }

    private @Nullable TsqlType type(int code, String name, int size, int scale) {
        boolean isUnsigned = name.contains("UNSIGNED");
        return switch (code) {
            case Types.BIT, Types.BOOLEAN -> size <= 1 || code == Types.BOOLEAN ? TsqlType.BIT : null;
            case Types.TINYINT -> TsqlType.SMALLINT;
            case Types.SMALLINT -> isUnsigned ? TsqlType.INT : TsqlType.SMALLINT;
            case Types.INTEGER -> isUnsigned ? TsqlType.BIGINT : TsqlType.INT;
            case Types.BIGINT -> isUnsigned ? TsqlType.decimal(20, 0) : TsqlType.BIGINT;
            case Types.DECIMAL, Types.NUMERIC -> decimal(size, scale);
            case Types.REAL -> TsqlType.REAL;
            case Types.FLOAT, Types.DOUBLE -> TsqlType.FLOAT;
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR -> varchar(size);
            case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB -> TsqlType.VARCHAR_MAX;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> TsqlType.VARBINARY_MAX;
            case Types.DATE -> TsqlType.DATE;
            case Types.TIME -> TsqlType.time(7);
            case Types.TIMESTAMP -> TsqlType.datetime2(scale > 6 ? 7 : 6);
            case Types.TIMESTAMP_WITH_TIMEZONE -> TsqlType.datetimeoffset(7);
            default -> name.equals("UUID") ? TsqlType.UNIQUEIDENTIFIER : null;
        };
    }
}
