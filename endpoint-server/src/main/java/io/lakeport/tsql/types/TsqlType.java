package io.lakeport.tsql.types;

import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TypeKind.Family;

/**
 * A T-SQL data type with its size.
 *
 * @param length for strings and bytes: characters for {@code char} and {@code varchar}, UTF-16 units for the {@code n}
 *     kinds, bytes for the binary ones, or {@link #MAX}
 * @param precision decimal digits, for exact numbers; mantissa bits, for {@code float} and {@code real}
 * @param scale digits after the point, or of a second
 * @param collation matters for strings alone
 */
public record TsqlType(TypeKind kind, int length, int precision, int scale, Collation collation, Strength strength) {
    public static final int MAX = -1;
    public static final int MAX_PRECISION = 38;

    public static final TsqlType NULL = number(TypeKind.NULL, 10, 0);
    public static final TsqlType BIT = number(TypeKind.BIT, 1, 0);
    public static final TsqlType TINYINT = number(TypeKind.TINYINT, 3, 0);
    public static final TsqlType SMALLINT = number(TypeKind.SMALLINT, 5, 0);
    public static final TsqlType INT = number(TypeKind.INT, 10, 0);
    public static final TsqlType BIGINT = number(TypeKind.BIGINT, 19, 0);
    public static final TsqlType SMALLMONEY = number(TypeKind.SMALLMONEY, 10, 4);
    public static final TsqlType MONEY = number(TypeKind.MONEY, 19, 4);
    public static final TsqlType REAL = number(TypeKind.REAL, 24, 0);
    public static final TsqlType FLOAT = number(TypeKind.FLOAT, 53, 0);
    public static final TsqlType DATE = number(TypeKind.DATE, 0, 0);
    public static final TsqlType SMALLDATETIME = number(TypeKind.SMALLDATETIME, 0, 0);
    public static final TsqlType DATETIME = number(TypeKind.DATETIME, 0, 3);
    public static final TsqlType UNIQUEIDENTIFIER = number(TypeKind.UNIQUEIDENTIFIER, 0, 0);
    public static final TsqlType SQL_VARIANT = number(TypeKind.SQL_VARIANT, 0, 0);
    public static final TsqlType VARCHAR_MAX = varchar(MAX);
    public static final TsqlType NVARCHAR_MAX = nvarchar(MAX);
    public static final TsqlType VARBINARY_MAX = varbinary(MAX);
    public static final TsqlType SYSNAME = nvarchar(128);
    public static final TsqlType XML = sized(TypeKind.XML, MAX);

    /** What {@code nodes()} gives: a reference to a node, which only the XML methods of the same statement can follow. */
    public static final TsqlType XML_NODE = sized(TypeKind.XML, 0);

    public static final TsqlType DELTA_TIMESTAMP = datetime2(6);

    public static TsqlType decimal(int precision, int scale) {
        return number(TypeKind.DECIMAL, precision, scale);
    }

    public static TsqlType time(int scale) {
        return number(TypeKind.TIME, 0, scale);
    }

    public static TsqlType datetime2(int scale) {
        return number(TypeKind.DATETIME2, 0, scale);
    }

    public static TsqlType datetimeoffset(int scale) {
        return number(TypeKind.DATETIMEOFFSET, 0, scale);
    }

    public static TsqlType varchar(int length) {
        return sized(TypeKind.VARCHAR, length);
    }

    public static TsqlType nvarchar(int length) {
        return sized(TypeKind.NVARCHAR, length);
    }

    public static TsqlType varbinary(int length) {
        return sized(TypeKind.VARBINARY, length);
    }

    /** A string or binary type. */
    public static TsqlType sized(TypeKind kind, int length) {
        return new TsqlType(kind, length, 0, 0, Collation.BINARY, Strength.DEFAULT);
    }

    private static TsqlType number(TypeKind kind, int precision, int scale) {
        return new TsqlType(kind, 0, precision, scale, Collation.BINARY, Strength.DEFAULT);
    }

    public TsqlType withLength(int newLength) {
        return new TsqlType(kind, newLength, precision, scale, collation, strength);
    }

    public TsqlType withKind(TypeKind newKind) {
        return new TsqlType(newKind, length, precision, scale, collation, strength);
    }

    /** This type under a collation; types other than strings stay as they are. */
    public TsqlType collated(Collation newCollation, Strength newStrength) {
        return isString() ? new TsqlType(kind, length, precision, scale, newCollation, newStrength) : this;
    }

    public TsqlType collatedLike(TsqlType other) {
        return other.isString() ? collated(other.collation, other.strength) : this;
    }

    public Family family() {
        return kind.family();
    }

    public boolean is(TypeKind other) {
        return kind == other;
    }

    public boolean isMax() {
        return length == MAX;
    }

    public boolean isString() {
        return family() == Family.STRING;
    }

    public boolean isUnicode() {
        return kind == TypeKind.NCHAR || kind == TypeKind.NVARCHAR;
    }

    /** Whether this is {@code char} or {@code varchar} under a collation whose name starts with {@code SQL_}. */
    public boolean hasSqlSortOrder() {
        return collation.sortId() != 0 && !isUnicode();
    }

    public boolean isBytes() {
        return family() == Family.BYTES;
    }

    /** Whether shorter values are padded to the length. */
    public boolean isFixedLength() {
        return kind == TypeKind.CHAR || kind == TypeKind.NCHAR || kind == TypeKind.BINARY;
    }

    public boolean isInteger() {
        return family() == Family.INTEGER;
    }

    public boolean isExactNumber() {
        return isInteger() || family() == Family.DECIMAL || family() == Family.MONEY;
    }

    /** Every number but {@code bit}. */
    public boolean isNumber() {
        return isExactNumber() || family() == Family.FLOAT;
    }

    public boolean isTemporal() {
        return switch (family()) {
            case DATE, TIME, DATE_TIME, OFFSET_DATE_TIME -> true;
            default -> false;
        };
    }

    /** The longest length short of {@code max}. */
    public int lengthLimit() {
        return isUnicode() ? 4000 : 8000;
    }

    /** The type as T-SQL writes it, such as {@code decimal(12,2)}. */
    @Override
    public String toString() {
        if (isString() || isBytes()) {
            return kind.sqlName() + "(" + (isMax() ? "max" : String.valueOf(length)) + ")";
        }
        return switch (kind) {
            case DECIMAL -> "decimal(" + precision + "," + scale + ")";
            case TIME, DATETIME2, DATETIMEOFFSET -> kind.sqlName() + "(" + scale + ")";
            default -> kind.sqlName();
        };
    }
}
