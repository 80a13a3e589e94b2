package io.lakeport.remote.linked.source;

import io.lakeport.config.Link;
import io.lakeport.remote.Term;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 12 and later. */
final class Postgres extends SourceKind {
    private static final String IS_LISTED = """
            c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
            AND has_schema_privilege(n.oid, 'USAGE')""";

    private static final String TABLES = "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n"
            + " ON n.oid = c.relnamespace WHERE has_any_column_privilege(c.oid, 'SELECT') AND " + IS_LISTED;

    /** A domain counts as its base type. */
    private static final String COLUMNS = """
            SELECT n.nspname, c.relname, format('%I.%I', n.nspname, c.relname), a.attname, a.attnotnull,
                   CASE WHEN b.typnamespace = 'pg_catalog'::regnamespace OR b.typname = 'citext' THEN b.typname ELSE '' END AS type,
                   CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE a.atttypmod END AS modifier,
                   CASE WHEN NOT l.collisdeterministic THEN format('%s.%I', l.collnamespace::regnamespace, l.collname) END AS lax,
                   current_setting('server_encoding') = 'UTF8' AS unicode
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            JOIN pg_type t ON t.oid = a.atttypid
            JOIN pg_type b ON b.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
            LEFT JOIN pg_collation l ON l.oid = a.attcollation
            WHERE has_column_privilege(c.oid, a.attnum, 'SELECT') AND
            """ + IS_LISTED;

    /** What a type modifier holds besides the declared size. */
    private static final int HEADER = 4;

    Postgres(Link link) {
        super(link);
    }

    @Override
    public Map<String, String> properties() {
        String seconds = String.valueOf(link.connectTimeout().toSeconds());
        return Map.of(
                "ApplicationName",
                "Lakeport",
                "connectTimeout",
                seconds,
                "loginTimeout",
                seconds,
                "tcpKeepAlive",
                "true",
                // A named statement would stay on a pooler's connection.
                "prepareThreshold",
                "0");
    }

    /** Behind a pooler the session is shared with other programs, so every setting ends with the transaction. */
    @Override
    public void begin(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TRANSACTION READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = 'hex';"
                    + " SET LOCAL extra_float_digits = 3");
        }
    }

    /** With {@code readOnlyMode=always} in the URL, the driver would set that for the session. */
    @Override
    public boolean hasReadOnlyConnections() {
        return false;
    }

    @Override
    public String defaultSchema() {
        return "public";
    }

    @Override
    public List<TableName> tables(Connection connection) throws SQLException {
        return names(connection, TABLES);
    }

    @Override
    public List<SourceTable> describe(Connection connection, @Nullable String table) throws SQLException {
        if (table != null && !isStorable(table)) {
            return List.of();
        }
        String named = table == null ? "" : " AND lower(c.relname COLLATE \"default\") = lower(?)";
        return tablesOf(
                connection, COLUMNS + named + " ORDER BY c.oid, a.attnum", table, row -> column(connection, row));
    }

    @Override
    public SourceCursor query(Connection connection, String sql, List<TsqlType> types) throws SQLException {
        return new CopyCursor(connection, sql, types);
    }

    private SourceColumn column(Connection connection, ResultSet row) throws SQLException {
        String name = row.getString("attname");
        String sql = quoted(name, "\"");
        String typeName = row.getString("type");
        int modifier = row.getInt("modifier");
        boolean nullable = !row.getBoolean("attnotnull");
        TsqlType type = type(typeName, modifier);
        if (!type.isString()) {
            return SourceColumn.of(
                    name, type, nullable, typeName.equals("money") ? "CAST(" + sql + " AS numeric)" : sql, true);
        }
        String lax = row.getString("lax");
        Collation collation = lax != null
                ? probe(connection, lax)
                : typeName.equals("citext") ? Collation.CASE_INSENSITIVE : Collation.BINARY;
        boolean isPadded = typeName.equals("bpchar");
        boolean comparesBytes =
                lax == null && (typeName.equals("text") || typeName.equals("varchar") || (isPadded && modifier > 0));
        // A cast to text would drop a char's padding.
        String read = comparesBytes || isPadded ? sql : "(CAST(" + sql + " AS text) COLLATE \"C\")";
        return SourceColumn.of(
                name,
                type.collated(collation, type.strength()),
                nullable,
                read,
                row.getBoolean("unicode") && (comparesBytes || !isPadded));
    }

    /** In PostgreSQL, what returns rows is a function. */
    @Override
    String call(Connection connection, String schema, String name, List<String> arguments) {
        return "SELECT * FROM " + quoted(schema, "\"") + "." + quoted(name, "\"")
                + arguments.stream()
                        .map(argument -> argument.isEmpty() ? "?" : argument + " => ?")
                        .collect(Collectors.joining(", ", "(", ")"));
    }

    @Override
    TsqlType type(ResultSetMetaData result, int column) throws SQLException {
        String name = result.getColumnTypeName(column);
        return switch (name) {
            case "numeric" -> decimal(result.getPrecision(column), result.getScale(column));
            case "timestamptz" -> TsqlType.datetimeoffset(6);
            default -> type(name, -1);
        };
    }

    /** Without a type, so that the function's own parameter decides it. */
    @Override
    void bind(PreparedStatement statement, int index, @Nullable String text) throws SQLException {
        statement.setObject(index, text, Types.OTHER);
    }

    /** A type that T-SQL lacks is read as its text. */
    private TsqlType type(String name, int modifier) {
        int scale = modifier < 0 ? 6 : modifier;
        int size = modifier - HEADER;
        return switch (name) {
            case "bool" -> TsqlType.BIT;
            case "int2" -> TsqlType.SMALLINT;
            case "int4" -> TsqlType.INT;
            case "int8" -> TsqlType.BIGINT;
            // The scale is the low 11 bits, with a sign.
            case "numeric" -> modifier < 0 ? decimal(0, 0) : decimal(size >> 16, (size << 21) >> 21);
            case "money" -> TsqlType.MONEY;
            case "float4" -> TsqlType.REAL;
            case "float8" -> TsqlType.FLOAT;
            case "date" -> TsqlType.DATE;
            case "time" -> TsqlType.time(scale);
            case "timestamp", "timestamptz" -> TsqlType.datetime2(scale);
            case "uuid" -> TsqlType.UNIQUEIDENTIFIER;
            case "bytea" -> TsqlType.VARBINARY_MAX;
            case "varchar", "bpchar" -> varchar(size);
            default -> TsqlType.VARCHAR_MAX;
        };
    }

    /** Asks a collation that is not deterministic what it ignores. */
    private static Collation probe(Connection connection, String collation) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet ignores = statement.executeQuery(
                        "SELECT 'a' = 'A' COLLATE " + collation + ", 'a' = 'á' COLLATE " + collation)) {
            ignores.next();
            return Collations.named("Latin1_General_100_C" + (ignores.getBoolean(1) ? "I" : "S") + "_A"
                    + (ignores.getBoolean(2) ? "I" : "S") + "_KS_WS_SC_UTF8");
        }
    }

    /** A {@code uniqueidentifier} is ordered by a key of its own, so the column itself meets only equalities. */
    @Override
    public boolean compares(TsqlType type) {
        return type.isNumber()
                || type.is(TypeKind.BIT)
                || type.is(TypeKind.DATE)
                || type.is(TypeKind.DATETIME2)
                || type.is(TypeKind.UNIQUEIDENTIFIER);
    }

    @Override
    public Optional<String> literal(Value value) {
        Object content = value.content();
        if (content instanceof Long || content instanceof Boolean) {
            return Optional.of(content.toString());
        } else if (content instanceof BigDecimal number) {
            return Optional.of(number.toPlainString());
        } else if (content instanceof Double) {
            return Optional.of("float8 '" + content + "'");
        } else if (content instanceof LocalDate) {
            return Optional.of("DATE '" + content + "'");
        } else if (content instanceof LocalDateTime moment
                && moment.toLocalTime().toNanoOfDay() % 1000 == 0) {
            return Optional.of("TIMESTAMP '" + moment + "'");
        }
        return content instanceof UUID ? Optional.of("uuid '" + content + "'") : Optional.empty();
    }

    /** Its {@code lower} follows a locale, so it gets no comparison that ignores case. */
    @Override
    public Optional<String> mayEqual(Term text, List<String> keys, Collation collation) {
        if (!collation.binary() || !keys.stream().allMatch(Postgres::isStorable)) {
            return Optional.empty();
        }
        return Optional.of(keys.stream()
                .map(key -> "E" + quoted(key.replace("\\", "\\\\"), "'"))
                .collect(Collectors.joining(", ", "rtrim(" + text.sql() + ", ' ') IN (", ")")));
    }

    /** Equal floats need not be identical: zero has two signs. */
    @Override
    public Optional<String> groupKey(Term term) {
        return term.type().family() == TypeKind.Family.FLOAT ? Optional.empty() : Optional.of(term.sql());
    }

    @Override
    public Optional<String> count() {
        return Optional.of("count");
    }

    /** It widens by itself. */
    @Override
    public Optional<String> sum(Term term, TsqlType wider) {
        return Optional.of("sum(" + term.sql() + ")");
    }

    private static boolean isStorable(String text) {
        return text.indexOf('\0') < 0 && StandardCharsets.UTF_8.newEncoder().canEncode(text);
    }
}
