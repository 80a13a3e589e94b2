package io.lakeport.remote.linked.source;

import io.lakeport.config.Link;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.types.TsqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite, whose declared types are only names: any column can hold any value, and each is checked as it is read. */
final class Sqlite extends AnyJdbc {
    private static final String IS_LISTED = "m.type IN ('table', 'view') AND m.name NOT GLOB 'sqlite_*'";
    private static final String COLUMNS =
            "SELECT 'dbo', m.name, printf('\"%w\"', m.name), c.name, c.type, c.\"notnull\""
                    + " FROM sqlite_master m JOIN pragma_table_xinfo(m.name) c WHERE c.hidden <> 1 AND " + IS_LISTED;
    private static final Pattern SIZE = Pattern.compile("\\(\\s*(\\d{1,4})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\)");

    Sqlite(Link link) {
        super(link);
    }

    /** Read-only, which also keeps a mistyped path from becoming a new database. */
    @Override
    public Map<String, String> properties() {
        return Map.of("open_mode", "1");
    }

    /** An open connection would go on reading a file that has been replaced. */
    @Override
    public boolean reusesConnections() {
        return false;
    }

    @Override
    public List<TableName> tables(Connection connection) throws SQLException {
        return names(connection, "SELECT 'dbo', m.name FROM sqlite_master m WHERE " + IS_LISTED);
    }

    @Override
    public List<SourceTable> describe(Connection connection, @Nullable String table) throws SQLException {
        String named = table == null ? "" : " AND m.name = ? COLLATE NOCASE";
        // In double quotes, the name of a column that has gone would be taken for a string.
        return tablesOf(
                connection,
                COLUMNS + named + " ORDER BY m.name, c.cid",
                table,
                row -> SourceColumn.of(
                        row.getString(4),
                        type(row.getString(5).toUpperCase(Locale.ROOT)),
                        !row.getBoolean(6),
                        quoted(row.getString(4), "`"),
                        true));
    }

    @Override
    public SourceCursor query(Connection connection, String sql, List<TsqlType> types) throws SQLException {
        return new JdbcCursor(connection, sql, types, false);
    }

    private TsqlType type(String declared) {
        Matcher size = SIZE.matcher(declared);
        boolean isSized = size.find();
        return switch (declared.replaceFirst("\\s*\\(.*", "")) {
            case "BIT", "BOOL", "BOOLEAN" -> TsqlType.BIT;
            case "DECIMAL", "NUMERIC" ->
                isSized
                        ? decimal(
                                Integer.parseInt(size.group(1)),
                                size.group(2) == null ? 0 : Integer.parseInt(size.group(2)))
                        : decimal(0, 0);
            case "MONEY" -> TsqlType.MONEY;
            case "REAL", "FLOAT", "DOUBLE", "DOUBLE PRECISION" -> TsqlType.FLOAT;
            case "DATE" -> TsqlType.DATE;
            case "TIME" -> TsqlType.time(6);
            case "DATETIME", "TIMESTAMP" -> TsqlType.datetime2(6);
            case "BLOB" -> TsqlType.VARBINARY_MAX;
            default -> declared.contains("INT") ? TsqlType.BIGINT : TsqlType.VARCHAR_MAX;
        };
    }
}
