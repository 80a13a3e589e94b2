package io.lakeport.catalog.system.listings;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.varchar;
import static java.util.Map.entry;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.DataType;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of {@code sp_datatype_info}. */
public final class TypeListing {
    private static final int SQL_NUMERIC = 2;

    /** The {@code usertype} of the old {@code systypes}; later types have 0. */
    private static final Map<String, Integer> USER_TYPES = Map.ofEntries(
            entry("char", 1),
            entry("varchar", 2),
            entry("binary", 3),
            entry("varbinary", 4),
            entry("tinyint", 5),
            entry("smallint", 6),
            entry("int", 7),
            entry("float", 8),
            entry("numeric", 10),
            entry("money", 11),
            entry("datetime", 12),
            entry("bit", 16),
            entry("sysname", 18),
            entry("smallmoney", 21),
            entry("smalldatetime", 22),
            entry("real", 23),
            entry("decimal", 24));

    private record Row(DataType named, OdbcType odbc) {
        TsqlType type() {
            return named.widest();
        }

        int code() {
            return named.name().equals("numeric") ? SQL_NUMERIC : odbc.code();
        }

        boolean isQuoted() {
            return type().isString() || type().isTemporal() || type().family() == Family.GUID;
        }

        @Nullable
        String prefix() {
            if (isQuoted()) {
                return type().isUnicode() ? "N'" : "'";
            }
            return type().isBytes() ? "0x" : type().family() == Family.MONEY ? "$" : null;
        }

        @Nullable
        String sizes() {
            return switch (type().kind()) {
                case CHAR, NCHAR, BINARY -> "length";
                case VARCHAR, NVARCHAR, VARBINARY -> named.isAlias() ? null : "max length";
                case DECIMAL -> "precision,scale";
                case TIME, DATETIME2, DATETIMEOFFSET -> "scale";
                default -> null;
            };
        }

        @Nullable
        Integer leastScale() {
            return odbc.scale() != null && sizes() != null ? Integer.valueOf(0) : odbc.scale();
        }

        @Nullable
        Integer ofNumber(boolean fact) {
            return type().isNumber() ? Integer.valueOf(flag(fact)) : null;
        }
    }

    private TypeListing() {}

    public static CatalogView<?> types(CatalogRequest request) {
        String wanted = request.text("@data_type");
        boolean heedsCase = !request.catalog().database().collation().ignoresCase();
        List<Row> rows = DataType.ALL.stream()
                .map(type -> new Row(type, request.describe(type.widest())))
                .filter(row -> wanted.equals("0") || wanted.equals(String.valueOf(row.code())))
                // Drivers take the first type with a code as the one to use for it.
                .sorted(Comparator.comparingInt(Row::code)
                        .thenComparingInt(row -> -row.odbc().precision()))
                .toList();
        return CatalogView.result(rows)
                .nullableColumn("TYPE_NAME", SYSNAME, row -> row.named().name())
                .nullableColumn("DATA_TYPE", SMALLINT, Row::code)
                .nullableColumn("PRECISION", INT, row -> row.odbc().precision())
                .nullableColumn("LITERAL_PREFIX", varchar(32), Row::prefix)
                .nullableColumn("LITERAL_SUFFIX", varchar(32), row -> row.isQuoted() ? "'" : null)
                .nullableColumn("CREATE_PARAMS", varchar(32), Row::sizes)
                .nullableColumn("NULLABLE", SMALLINT, row -> flag(!row.named().isAlias()))
                .nullableColumn(
                        "CASE_SENSITIVE",
                        SMALLINT,
                        row -> flag(heedsCase && row.type().isString()))
                .column(
                        "SEARCHABLE",
                        SMALLINT,
                        row -> row.type().isString() || row.type().isTemporal() ? 3 : 2)
                .nullableColumn(
                        "UNSIGNED_ATTRIBUTE",
                        SMALLINT,
                        row -> row.ofNumber(row.type().is(TypeKind.TINYINT)))
                .column("MONEY", SMALLINT, row -> flag(row.type().family() == Family.MONEY))
                .nullableColumn("AUTO_INCREMENT", SMALLINT, row -> row.ofNumber(false))
                .nullableColumn("LOCAL_TYPE_NAME", SYSNAME, row -> row.named().name())
                .nullableColumn("MINIMUM_SCALE", SMALLINT, Row::leastScale)
                .nullableColumn("MAXIMUM_SCALE", SMALLINT, row -> row.odbc().scale())
                .column(
                        "SQL_DATA_TYPE",
                        SMALLINT,
                        row -> row.type().isTemporal() ? row.odbc().generalCode() : row.code())
                .nullableColumn("SQL_DATETIME_SUB", SMALLINT, row -> row.odbc().dateSubcode())
                .nullableColumn("NUM_PREC_RADIX", INT, row -> row.odbc().radix())
                .nullColumn("INTERVAL_PRECISION", SMALLINT)
                .nullableColumn(
                        "USERTYPE",
                        SMALLINT,
                        row -> USER_TYPES.getOrDefault(row.named().name(), 0));
    }

    private static int flag(boolean fact) {
        return fact ? 1 : 0;
    }
}
