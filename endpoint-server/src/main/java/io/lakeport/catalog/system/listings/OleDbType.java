package io.lakeport.catalog.system.listings;

import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How OLE DB's schema rowsets describe a type. */
record OleDbType(TsqlType type) {
    private static final int WRITE = 0x4;
    private static final int FIXED_LENGTH = 0x10;
    private static final int NULLABLE = 0x60;
    private static final int LONG = 0x82;
    private static final int VARIABLE_SCALE = 0x40000000;

    /** The {@code DBTYPE}. */
    int code() {
        return switch (type.kind()) {
            case SMALLINT -> 2;
            case NULL, INT -> 3;
            case REAL -> 4;
            case FLOAT -> 5;
            case MONEY, SMALLMONEY -> 6;
            case BIT -> 11;
            case SQL_VARIANT -> 12;
            case TINYINT -> 17;
            case BIGINT -> 20;
            case UNIQUEIDENTIFIER -> 72;
            case BINARY, VARBINARY -> 128;
            case CHAR, VARCHAR -> 129;
            case NCHAR, NVARCHAR -> 130;
            case DECIMAL -> 131;
            case DATE -> 133;
            case SMALLDATETIME, DATETIME, DATETIME2 -> 135;
            case XML -> 141;
            case TIME -> 145;
            case DATETIMEOFFSET -> 146;
        };
    }

    /** The {@code DBCOLUMNFLAGS}. SQL Server sets {@code WRITE} whatever the caller may do. */
    int flags(boolean nullable) {
        int size = switch (type.kind()) {
            case VARCHAR, NVARCHAR, VARBINARY, XML, SQL_VARIANT -> type.isMax() ? LONG : 0;
            case TIME, DATETIME2, DATETIMEOFFSET -> FIXED_LENGTH | VARIABLE_SCALE;
            default -> FIXED_LENGTH;
        };
        return WRITE | size | (nullable ? NULLABLE : 0);
    }

    /** 0 for {@code max}. */
    @Nullable
    Integer characters() {
        return type.isString() || type.isBytes() ? Math.max(0, type.length()) : null;
    }

    @Nullable
    Integer octets() {
        return type.isString() || type.isBytes() ? Math.max(0, SystemTypes.bytes(type)) : null;
    }

    @Nullable
    Integer precision() {
        return type.isNumber() && !type.is(TypeKind.BIT) ? new OdbcType(type, false, true).precision() : null;
    }

    @Nullable
    Integer scale() {
        return type.is(TypeKind.DECIMAL) ? type.scale() : null;
    }

    @Nullable
    Integer fractionDigits() {
        return type.isTemporal() ? type.scale() : null;
    }

    @Nullable
    Object ofCollation(Function<CollationFacts, Object> fact) {
        return type.isString() ? fact.apply(new CollationFacts(type.collation())) : null;
    }
}
