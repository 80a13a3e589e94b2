package io.lakeport.remote.linked.source;

import io.lakeport.config.Link;
import io.lakeport.remote.Term;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL Server, Azure SQL, Fabric, or another Lakeport. */
final class SqlServer extends SourceKind {
    private static final String COLUMNS = """
            SELECT TABLE_SCHEMA, TABLE_NAME, QUOTENAME(TABLE_SCHEMA) + '.' + QUOTENAME(TABLE_NAME), COLUMN_NAME, DATA_TYPE,
                   CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION, COLLATION_NAME, IS_NULLABLE
            FROM INFORMATION_SCHEMA.COLUMNS""";

    /** These can be neither compared nor grouped. */
    private static final Set<String> OPAQUE =
            Set.of("text", "ntext", "xml", "image", "hierarchyid", "geometry", "geography");

    private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]{0,4000}");
    private static final int ISO_8601 = 126;

    SqlServer(Link link) {
        super(link);
    }

    @Override
    public Map<String, String> properties() {
        return Map.of(
                "applicationName", "Lakeport",
                "loginTimeout", String.valueOf(link.connectTimeout().toSeconds()),
                "connectRetryCount", "0");
    }

    @Override
    public List<TableName> tables(Connection connection) throws SQLException {
        return names(connection, "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES");
    }

    @Override
    public List<SourceTable> describe(Connection connection, @Nullable String table) throws SQLException {
        String named = table == null ? "" : " WHERE TABLE_NAME COLLATE Latin1_General_100_CI_AS = ?";
        return tablesOf(
                connection,
                COLUMNS + named + " ORDER BY TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION",
                table,
                this::column);
    }

    private SourceColumn column(ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        String typeName = Objects.toString(row.getString("DATA_TYPE"), "unknown");
        String collationName = Objects.toString(row.getString("COLLATION_NAME"), Collation.BINARY.name());
        TsqlType type = type(
                typeName,
                row.getInt("CHARACTER_MAXIMUM_LENGTH"),
                row.getInt("NUMERIC_PRECISION"),
                Math.max(row.getInt("NUMERIC_SCALE"), row.getInt("DATETIME_PRECISION")));
        if (type == null) {
            return SourceColumn.unreadable(name, "its type is " + typeName);
        }
        Optional<Collation> own = Collations.find(collationName);
        if (own.isEmpty() && link.collation() == null) {
            return SourceColumn.unreadable(
                    name, "Lakeport lacks its collation, " + collationName + ". Give the link a 'collation'");
        }
        String sql = Names.bracketed(name);
        // The driver would read the early years of a datetimeoffset by the Julian calendar.
        boolean asText = type.is(TypeKind.DATETIMEOFFSET);
        return SourceColumn.of(
                name,
                type.collated(own.orElse(Collation.BINARY), type.strength()),
                row.getString("IS_NULLABLE").equals("YES"),
                asText ? "CONVERT(varchar(34), " + sql + ", " + ISO_8601 + ")" : sql,
                own.isPresent() && !asText && !OPAQUE.contains(typeName));
    }

    /** Its own BEGIN keeps a COMMIT too many in the procedure from ending the transaction. */
    @Override
    String call(Connection connection, String schema, String name, List<String> arguments) {
        return "BEGIN TRANSACTION; EXEC "
                + Stream.of(schema, name).map(Names::bracketed).collect(Collectors.joining("."))
                + " "
                + arguments.stream()
                        .map(argument -> argument.isEmpty() ? "?" : "@" + argument + " = ?")
                        .collect(Collectors.joining(", "));
    }

    @Override
    @Nullable
    TsqlType type(ResultSetMetaData result, int column) throws SQLException {
        String name = result.getColumnTypeName(column).replaceFirst("^(n?)(char|binary)$", "$1var$2");
        return type(name, TsqlType.MAX, result.getPrecision(column), result.getScale(column));
    }

    /** @param scale digits after the point, or of a second */
    private static @Nullable TsqlType type(String name, int length, int precision, int scale) {
        return switch (name) {
            case "bit" -> TsqlType.BIT;
            case "tinyint" -> TsqlType.TINYINT;
            case "smallint" -> TsqlType.SMALLINT;
            case "int" -> TsqlType.INT;
            case "bigint" -> TsqlType.BIGINT;
            case "decimal", "numeric" -> TsqlType.decimal(precision, scale);
            case "smallmoney" -> TsqlType.SMALLMONEY;
            case "money" -> TsqlType.MONEY;
            case "real" -> TsqlType.REAL;
            case "float" -> TsqlType.FLOAT;
            case "date" -> TsqlType.DATE;
            case "time" -> TsqlType.time(scale);
            case "smalldatetime" -> TsqlType.SMALLDATETIME;
            case "datetime" -> TsqlType.DATETIME;
            case "datetime2" -> TsqlType.datetime2(scale);
            case "datetimeoffset" -> TsqlType.datetimeoffset(scale);
            case "uniqueidentifier" -> TsqlType.UNIQUEIDENTIFIER;
            case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary" -> sized(name, length);
            case "timestamp" -> sized("binary", Long.BYTES);
            case "text" -> TsqlType.VARCHAR_MAX;
            case "ntext", "xml" -> TsqlType.NVARCHAR_MAX;
            case "image", "hierarchyid", "geometry", "geography" -> TsqlType.VARBINARY_MAX;
            default -> null;
        };
    }

    private static TsqlType sized(String name, int length) {
        return TsqlType.sized(TypeKind.valueOf(name.toUpperCase(Locale.ROOT)), length);
    }

    @Override
    public boolean compares(TsqlType type) {
        return type.isNumber() || type.is(TypeKind.BIT) || type.is(TypeKind.UNIQUEIDENTIFIER) || type.isTemporal();
    }

    @Override
    public Optional<String> literal(Value value) {
        Object content = Objects.requireNonNull(value.content());
        TsqlType type = value.type();
        return Optional.ofNullable(
                switch (type.family()) {
                    case BIT -> content.equals(true) ? "1" : "0";
                    case INTEGER -> content.toString();
                    case DECIMAL, MONEY -> "CAST('" + ((BigDecimal) content).toPlainString() + "' AS " + type + ")";
                    case FLOAT -> isNormal((Double) content) ? "CAST('" + content + "' AS float)" : null;
                    case GUID -> "CAST('" + content + "' AS uniqueidentifier)";
                    case DATE, TIME, DATE_TIME ->
                        "CAST('"
                                + Conversions.convert(
                                        content,
                                        type,
                                        TsqlType.VARCHAR_MAX,
                                        ConversionOptions.DEFAULT.withStyle(ISO_8601))
                                + "' AS " + type + ")";
                    case STRING, BYTES, OFFSET_DATE_TIME, XML, VARIANT -> null;
                });
    }

    private static boolean isNormal(double number) {
        return number == 0 || (Double.isFinite(number) && Math.abs(number) >= Double.MIN_NORMAL);
    }

    /** Beyond ASCII, collations and code pages differ in what they take for equal. */
    @Override
    public Optional<String> mayEqual(Term text, List<String> keys, Collation collation) {
        if (!(collation.binary() || collation.equals(text.type().collation()))
                || !keys.stream().allMatch(key -> PRINTABLE_ASCII.matcher(key).matches())) {
            return Optional.empty();
        }
        return Optional.of(keys.stream()
                .map(key -> text.sql() + matching(key, collation))
                .collect(Collectors.joining(" OR ", "(", ")")));
    }

    /**
     * Lakeport also folds the dotted capital I into i, and the Kelvin sign into k. Under a SQL collation, only a
     * comparison with Unicode text takes a ligature for its letters.
     */
    private static String matching(String key, Collation collation) {
        String prefix = collation.sortId() != 0 && key.matches("(?i).*(ss|ae|oe|th).*") ? "N" : "";
        return collation.ignoresCase() && key.matches(".*[iIkK].*")
                ? " LIKE " + prefix + "'" + key.replaceAll("[iIkK]|[^A-Za-z0-9]", "_") + "%'"
                : " = " + prefix + quoted(key, "'");
    }

    @Override
    public Optional<String> groupKey(Term term) {
        TsqlType type = term.type();
        if (type.isString()) {
            return Optional.of(
                    term.sql() + ", CAST(" + term.sql() + " AS varbinary(" + (type.isMax() ? "max" : "8000") + "))");
        }
        return compares(type) && type.family() != TypeKind.Family.FLOAT ? Optional.of(term.sql()) : Optional.empty();
    }

    @Override
    public Optional<String> count() {
        return Optional.of("COUNT_BIG");
    }

    @Override
    public Optional<String> sum(Term term, TsqlType wider) {
        return Optional.of("SUM(CAST(" + term.sql() + " AS " + wider + "))");
    }
}
