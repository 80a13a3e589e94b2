package io.lakeport.catalog.system.listings;

import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import org.jspecify.annotations.Nullable;

/**
 * How the catalog procedures describe a type, in ODBC's codes.
 *
 * @param odbc3 whether the caller wants ODBC 3's codes for dates, and a float's precision in bits
 * @param knowsMax whether the caller knows {@code varchar(max)}, whose size is 0; the others are told of {@code text}
 */
record OdbcType(TsqlType type, boolean odbc3, boolean knowsMax) {
    String name() {
        if (isLegacyLong()) {
            return type.isBytes() ? "image" : type.isUnicode() ? "ntext" : "text";
        }
        return type.kind().sqlName();
    }

    int code() {
        return switch (type.kind()) {
            case DATETIMEOFFSET -> -155;
            case TIME -> -154;
            case XML -> knowsMax ? -152 : -10;
            case SQL_VARIANT -> -150;
            case UNIQUEIDENTIFIER -> -11;
            case NVARCHAR -> isLegacyLong() ? -10 : -9;
            case NCHAR -> -8;
            case BIT -> -7;
            case TINYINT -> -6;
            case BIGINT -> -5;
            case VARBINARY -> isLegacyLong() ? -4 : -3;
            case BINARY -> -2;
            case CHAR -> 1;
            case DECIMAL, MONEY, SMALLMONEY -> 3;
            case NULL, INT -> 4;
            case SMALLINT -> 5;
            case FLOAT -> 6;
            case REAL -> 7;
            case VARCHAR -> isLegacyLong() ? -1 : 12;
            case DATE -> odbc3 ? 91 : 9;
            case SMALLDATETIME, DATETIME, DATETIME2 -> odbc3 ? 93 : 11;
        };
    }

    /** {@code SQL_DATA_TYPE}, in which dates and timestamps share a code. */
    int generalCode() {
        return type.family() == Family.DATE || type.family() == Family.DATE_TIME ? 9 : code();
    }

    @Nullable
    Integer dateSubcode() {
        return switch (type.family()) {
            case DATE -> 1;
            case DATE_TIME -> 3;
            case TIME, OFFSET_DATE_TIME -> 0;
            default -> null;
        };
    }

    int precision() {
        if (type.isMax()) {
            return knowsMax ? 0 : type.isUnicode() ? Integer.MAX_VALUE / 2 : Integer.MAX_VALUE;
        }
        return switch (type.family()) {
            case STRING, BYTES -> type.length();
            case GUID -> 36;
            case VARIANT -> 8000;
            case FLOAT -> odbc3 ? type.precision() : type.is(TypeKind.REAL) ? 7 : 15;
            default -> SystemTypes.precision(type);
        };
    }

    /** The bytes of the C value that ODBC transfers. */
    int length() {
        return switch (type.family()) {
            case STRING, BYTES, XML -> type.isUnicode() ? 2 * precision() : precision();
            case DECIMAL, MONEY -> type.precision() + 2;
            case DATE -> 6;
            case TIME -> 12;
            case DATE_TIME -> 16;
            case OFFSET_DATE_TIME -> 20;
            case VARIANT -> 8000;
            default -> SystemTypes.bytes(type);
        };
    }

    @Nullable
    Integer octets() {
        return type.isString() || type.isBytes() ? length() : null;
    }

    @Nullable
    Integer scale() {
        return type.isExactNumber() || type.isTemporal() ? type.scale() : null;
    }

    @Nullable
    Integer radix() {
        if (!type.isNumber()) {
            return null;
        }
        return odbc3 && type.family() == Family.FLOAT ? 2 : 10;
    }

    /** {@code SS_DATA_TYPE}: the type's number in the oldest TDS, which has two for most. */
    int storageCode(boolean nullable) {
        if (isLegacyLong()) {
            return type.isBytes() ? 34 : 35;
        }
        return switch (type.kind()) {
            case DATE, TIME, DATETIME2, DATETIMEOFFSET, XML -> 0;
            case BIT -> 50;
            case NULL, TINYINT, SMALLINT, INT -> nullable ? 38 : SystemTypes.id(type);
            case BIGINT -> nullable ? 108 : 63;
            case DECIMAL -> nullable ? 106 : 55;
            case REAL, FLOAT -> nullable ? 109 : SystemTypes.id(type);
            case SMALLMONEY, MONEY -> nullable ? 110 : SystemTypes.id(type);
            case SMALLDATETIME, DATETIME -> nullable ? 111 : SystemTypes.id(type);
            case BINARY -> nullable ? 37 : 45;
            case VARBINARY, UNIQUEIDENTIFIER -> 37;
            case CHAR, NCHAR -> nullable ? 39 : 47;
            case VARCHAR, NVARCHAR, SQL_VARIANT -> 39;
        };
    }

    private boolean isLegacyLong() {
        return type.isMax() && !knowsMax;
    }
}
