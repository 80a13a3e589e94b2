package io.lakeport.wire.tds.type;

/** The type numbers of MS-TDS 2.2.5.4. Those that end in N are followed by a length and can be null. */
final class TypeCode {
    static final int NULL = 0x1F;
    static final int IMAGE = 0x22;
    static final int TEXT = 0x23;
    static final int GUID = 0x24;
    static final int SHORT_VARBINARY = 0x25;
    static final int INT_N = 0x26;
    static final int SHORT_VARCHAR = 0x27;
    static final int DATE = 0x28;
    static final int TIME = 0x29;
    static final int DATETIME2 = 0x2A;
    static final int DATETIMEOFFSET = 0x2B;
    static final int TINYINT = 0x30;
    static final int BIT = 0x32;
    static final int SMALLINT = 0x34;
    static final int INT = 0x38;
    static final int SMALLDATETIME = 0x3A;
    static final int REAL = 0x3B;
    static final int MONEY = 0x3C;
    static final int DATETIME = 0x3D;
    static final int FLOAT = 0x3E;
    static final int VARIANT = 0x62;
    static final int NTEXT = 0x63;
    static final int BIT_N = 0x68;
    static final int DECIMAL = 0x6A;
    static final int NUMERIC = 0x6C;
    static final int FLOAT_N = 0x6D;
    static final int MONEY_N = 0x6E;
    static final int DATETIME_N = 0x6F;
    static final int SMALLMONEY = 0x7A;
    static final int BIGINT = 0x7F;
    static final int VARBINARY = 0xA5;
    static final int VARCHAR = 0xA7;
    static final int BINARY = 0xAD;
    static final int CHAR = 0xAF;
    static final int NVARCHAR = 0xE7;
    static final int NCHAR = 0xEF;
    static final int CLR_TYPE = 0xF0;
    static final int XML = 0xF1;
    static final int TABLE = 0xF3;

    /** In place of a two-byte length: {@code max} in a type, and NULL in a value. */
    static final int NO_LENGTH = 0xFFFF;

    private TypeCode() {}
}
