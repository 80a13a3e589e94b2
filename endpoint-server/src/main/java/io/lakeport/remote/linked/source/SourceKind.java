package io.lakeport.remote.linked.source;

import io.lakeport.config.Link;
import io.lakeport.remote.Dialect;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that depends on the product behind a link: its catalog, its types, how its rows are read, and its dialect. */
public abstract class SourceKind implements Dialect, SourceDriver {
    /** Where the tables of a source without schemas are. */
    static final String DBO = "dbo";

    final Link link;

    interface ColumnReader {
        SourceColumn read(ResultSet row) throws SQLException;
    }

    SourceKind(Link link) {
        this.link = link;
    }

    public static SourceKind of(Link link) {
        return switch (link.url().split(":", 3)[1]) {
            case "postgresql" -> new Postgres(link);
            case "sqlserver", "lakeport" -> new SqlServer(link);
            case "sqlite" -> new Sqlite(link);
            default -> new AnyJdbc(link);
        };
    }

    public String defaultSchema() {
        return DBO;
    }

    public abstract List<TableName> tables(Connection connection) throws SQLException;

    /** The tables of this name in any letter case, and perhaps more; without a name, all. */
    public abstract List<SourceTable> describe(Connection connection, @Nullable String table) throws SQLException;

    /** The statement that calls a procedure, with a parameter for each argument. An argument's name may be empty. */
    String call(Connection connection, String schema, String name, List<String> arguments) throws SQLException {
        if (arguments.stream().anyMatch(argument -> !argument.isEmpty())) {
            throw ServerError.UNSUPPORTED.with("A named argument for a procedure of this kind of source");
        }
        String quote = connection.getMetaData().getIdentifierQuoteString().strip();
        return "{call " + quoted(schema, quote) + "." + quoted(name, quote) + "("
                + String.join(", ", Collections.nCopies(arguments.size(), "?")) + ")}";
    }

    void bind(PreparedStatement statement, int index, @Nullable String text) throws SQLException {
        statement.setString(index, text);
    }

    /** The type of a column of a procedure's result; null if it cannot be read. */
    abstract @Nullable TsqlType type(ResultSetMetaData result, int column) throws SQLException;

    /** @param sql gives a schema and a name in each row */
    static List<TableName> names(Connection connection, String sql) throws SQLException {
        List<TableName> names = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            while (row.next()) {
                names.add(new TableName(row.getString(1), row.getString(2)));
            }
        }
        return names;
    }

    /** @param sql gives a row for each column, in order, that starts with its table's schema, name and name in SQL */
    List<SourceTable> tablesOf(Connection connection, String sql, @Nullable String parameter, ColumnReader reader)
            throws SQLException {
        Map<List<String>, List<SourceColumn>> tables = new LinkedHashMap<>();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            if (parameter != null) {
                statement.setString(1, parameter);
            }
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    tables.computeIfAbsent(
                                    List.of(row.getString(1), row.getString(2), row.getString(3)),
                                    absent -> new ArrayList<>())
                            .add(configured(reader.read(row)));
                }
            }
        }
        return tables.entrySet().stream()
                .map(table -> new SourceTable(
                        table.getKey().get(0),
                        table.getKey().get(1),
                        table.getKey().get(2),
                        table.getValue()))
                .toList();
    }

    SourceColumn configured(SourceColumn column) {
        Collation collation = link.collation();
        return collation == null ? column : column.collated(collation);
    }

    /** The nearest decimal type. A precision of 0 is none; values that do not fit are errors when they are read. */
    TsqlType decimal(int precision, int scale) {
        if (precision <= 0) {
            return TsqlType.decimal(TsqlType.MAX_PRECISION, link.numericScale());
        }
        int digits = Math.max(precision - Math.min(scale, 0), scale);
        return digits <= TsqlType.MAX_PRECISION
                ? TsqlType.decimal(digits, Math.max(scale, 0))
                : TsqlType.decimal(TsqlType.MAX_PRECISION, Math.max(0, Math.min(scale, link.numericScale())));
    }

    /** A length of 0 or less is none. */
    static TsqlType varchar(long length) {
        return length > 0 && length <= TsqlType.VARCHAR_MAX.lengthLimit()
                ? TsqlType.varchar((int) length)
                : TsqlType.VARCHAR_MAX;
    }

    static String quoted(String name, String quote) {
        return quote + name.replace(quote, quote + quote) + quote;
    }
}
