package io.lakeport.catalog.system;

import io.lakeport.tsql.types.TsqlType;

/** How SQL Server's catalog describes a type. */
public final class SystemTypes {
    private SystemTypes() {}

    /** {@code system_type_id}. */
    public static int id(TsqlType type) {
        return switch (type.kind()) {
            case UNIQUEIDENTIFIER -> 36;
            case DATE -> 40;
            case TIME -> 41;
            case DATETIME2 -> 42;
            case DATETIMEOFFSET -> 43;
            case TINYINT -> 48;
            case SMALLINT -> 52;
            case NULL, INT -> 56;
            case SMALLDATETIME -> 58;
            case REAL -> 59;
            case MONEY -> 60;
            case DATETIME -> 61;
            case FLOAT -> 62;
            case SQL_VARIANT -> 98;
            case BIT -> 104;
            case DECIMAL -> 106;
            case SMALLMONEY -> 122;
            case BIGINT -> 127;
            case VARBINARY -> 165;
            case VARCHAR -> 167;
            case BINARY -> 173;
            case CHAR -> 175;
            case NVARCHAR -> 231;
            case NCHAR -> 239;
            case XML -> 241;
        };
    }

    /** {@code max_length}: the bytes that a value takes, or -1. */
    public static int bytes(TsqlType type) {
        int timeBytes = type.scale() <= 2 ? 3 : type.scale() <= 4 ? 4 : 5;
        return switch (type.kind()) {
            case BIT, TINYINT -> 1;
            case SMALLINT -> 2;
            case DATE -> 3;
            case NULL, INT, REAL, SMALLMONEY, SMALLDATETIME -> 4;
            case BIGINT, FLOAT, MONEY, DATETIME -> 8;
            case UNIQUEIDENTIFIER -> 16;
            case DECIMAL -> type.precision() <= 9 ? 5 : type.precision() <= 19 ? 9 : type.precision() <= 28 ? 13 : 17;
            case TIME -> timeBytes;
            case DATETIME2 -> timeBytes + 3;
            case DATETIMEOFFSET -> timeBytes + 5;
            case SQL_VARIANT -> 8016;
            case XML -> TsqlType.MAX;
            case CHAR, VARCHAR, BINARY, VARBINARY -> type.length();
            case NCHAR, NVARCHAR -> type.isMax() ? TsqlType.MAX : 2 * type.length();
        };
    }

    /** {@code precision}, which for a date or time is the length of its text. */
    public static int precision(TsqlType type) {
        int fraction = type.scale() == 0 ? 0 : type.scale() + 1;
        return switch (type.kind()) {
            case DATE -> 10;
            case SMALLDATETIME -> 16;
            case TIME -> 8 + fraction;
            case DATETIME, DATETIME2 -> 19 + fraction;
            case DATETIMEOFFSET -> 26 + fraction;
            default -> type.precision();
        };
    }
}
