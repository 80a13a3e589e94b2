package io.lakeport.tsql.convert;

import static java.util.Map.entry;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds the type that a name and its sizes stand for. */
public final class TypeNames {
    /** The length of a bare {@code varchar} in {@code CAST} and {@code CONVERT}. */
    public static final int CAST_LENGTH = 30;

    /** The length of a bare {@code varchar} in a declaration. */
    public static final int DECLARED_LENGTH = 1;

    private static final Map<String, TsqlType> WITHOUT_SIZE = Map.ofEntries(
            entry("bit", TsqlType.BIT),
            entry("tinyint", TsqlType.TINYINT),
            entry("smallint", TsqlType.SMALLINT),
            entry("int", TsqlType.INT),
            entry("integer", TsqlType.INT),
            entry("bigint", TsqlType.BIGINT),
            entry("smallmoney", TsqlType.SMALLMONEY),
            entry("money", TsqlType.MONEY),
            entry("real", TsqlType.REAL),
            entry("date", TsqlType.DATE),
            entry("smalldatetime", TsqlType.SMALLDATETIME),
            entry("datetime", TsqlType.DATETIME),
            entry("uniqueidentifier", TsqlType.UNIQUEIDENTIFIER),
            entry("sql_variant", TsqlType.SQL_VARIANT),
            entry("xml", TsqlType.XML),
            entry("sysname", TsqlType.SYSNAME),
            entry("text", TsqlType.VARCHAR_MAX),
            entry("ntext", TsqlType.NVARCHAR_MAX),
            entry("image", TsqlType.VARBINARY_MAX));
    private static final Set<String> UNSUPPORTED =
            Set.of("json", "vector", "geography", "geometry", "hierarchyid", "timestamp", "rowversion", "cursor");

    private TypeNames() {}

    /**
     * Resolves a type.
     *
     * @param arguments the sizes in parentheses, with {@link TsqlType#MAX} for {@code max}
     * @param defaultLength {@link #CAST_LENGTH} or {@link #DECLARED_LENGTH}, which also have different error numbers
     */
    public static TsqlType resolve(String name, List<Integer> arguments, int defaultLength) {
        String key = name.toLowerCase(Locale.ROOT);
        Sizes sizes = new Sizes(key, arguments, defaultLength);
        TsqlType plain = WITHOUT_SIZE.get(key);
        if (plain != null) {
            sizes.allow(0, false);
            return plain;
        }
        if (UNSUPPORTED.contains(key)) {
            throw ServerError.UNSUPPORTED.with("The data type " + key);
        }
        return switch (key) {
            case "char", "character" -> sizes.sized(TypeKind.CHAR);
            case "varchar" -> sizes.sized(TypeKind.VARCHAR);
            case "nchar" -> sizes.sized(TypeKind.NCHAR);
            case "nvarchar" -> sizes.sized(TypeKind.NVARCHAR);
            case "binary" -> sizes.sized(TypeKind.BINARY);
            case "varbinary" -> sizes.sized(TypeKind.VARBINARY);
            case "decimal", "dec", "numeric" -> sizes.decimal();
            case "float" -> sizes.precision(1, 53, 53) <= 24 ? TsqlType.REAL : TsqlType.FLOAT;
            case "time" -> TsqlType.time(sizes.secondScale());
            case "datetime2" -> TsqlType.datetime2(sizes.secondScale());
            case "datetimeoffset" -> TsqlType.datetimeoffset(sizes.secondScale());
            default -> throw (sizes.inCast() ? DataError.UNKNOWN_CAST_TYPE : DataError.UNKNOWN_TYPE).with(name);
        };
    }

    private record Sizes(String type, List<Integer> arguments, int defaultLength) {
        boolean inCast() {
            return defaultLength == CAST_LENGTH;
        }

        void allow(int count, boolean max) {
            if (arguments.size() > count || (!max && arguments.contains(TsqlType.MAX))) {
                throw (inCast() ? DataError.INVALID_CAST_ATTRIBUTES : DataError.WIDTH_NOT_ALLOWED).with(type);
            }
        }

        TsqlType sized(TypeKind kind) {
            TsqlType sized = TsqlType.sized(kind, arguments.isEmpty() ? defaultLength : arguments.get(0));
            allow(1, !sized.isFixedLength());
            if (sized.length() == 0) {
                throw DataError.INVALID_LENGTH.with(0);
            }
            if (sized.length() > sized.lengthLimit()) {
                DataError error = inCast() || sized.length() > 8000
                        ? DataError.SIZE_TOO_LARGE
                        : DataError.SIZE_TOO_LARGE_FOR_TYPE;
                throw error.with(sized.length(), type, sized.lengthLimit());
            }
            return sized;
        }

        TsqlType decimal() {
            int precision = precision(2, 18, TsqlType.MAX_PRECISION);
            int scale = arguments.size() == 2 ? arguments.get(1) : 0;
            if (scale > precision) {
                throw DataError.SCALE_ABOVE_PRECISION.with();
            }
            return TsqlType.decimal(precision, scale);
        }

        int precision(int count, int usual, int limit) {
            allow(count, false);
            int precision = arguments.isEmpty() ? usual : arguments.get(0);
            if (precision == 0) {
                throw DataError.INVALID_LENGTH.with(0);
            }
            if (precision > limit) {
                throw inCast()
                        ? DataError.SIZE_TOO_LARGE_FOR_TYPE.with(precision, type, limit)
                        : DataError.PRECISION_TOO_LARGE.with(precision, limit);
            }
            return precision;
        }

        int secondScale() {
            allow(1, false);
            int scale = arguments.isEmpty() ? 7 : arguments.get(0);
            if (scale > 7) {
                throw DataError.INVALID_SCALE.with(scale);
            }
            return scale;
        }
    }
}
