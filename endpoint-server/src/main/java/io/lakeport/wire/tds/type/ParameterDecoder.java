package io.lakeport.wire.tds.type;

import static io.lakeport.wire.tds.packet.MessageReader.malformed;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a parameter's type and value. {@code text}, {@code ntext}, {@code image} and {@code xml} become {@code max}. */
public record ParameterDecoder(MessageReader in, TdsDialect dialect) {
    private static final long NULL_TEXT = 0xFFFFFFFFL;
    private static final int MAX_TIME_SCALE = 7;
    private static final int TEXT_TIMESTAMP_BYTES = 8;
    private static final int MAX_SHORT_BYTES = 255;

    /** A type that has been read, and the way to read each value of it. Each value fits {@code type}. */
    public record Field(TsqlType type, Supplier<Value> values) {}

    public Value read() {
        return field(in.uint8()).values().get();
    }

    /** The type of a bulk load's column. Only the old text types have another form there than in a call. */
    public Field column() {
        int code = in.uint8();
        if (code != TypeCode.IMAGE && code != TypeCode.TEXT && code != TypeCode.NTEXT) {
            return field(code);
        }
        TypeKind kind = sizedKind(code);
        in.skip(4);
        WireCollation collation = collation(kind);
        // The table's name.
        in.text(in.uint16());
        return new Field(TsqlType.sized(kind, TsqlType.MAX), () -> {
            int pointerBytes = in.uint8();
            in.skip(pointerBytes == 0 ? 0 : pointerBytes + TEXT_TIMESTAMP_BYTES);
            return sizedValue(kind, TsqlType.MAX, collation, pointerBytes == 0 ? null : in.bytes(in.uint32()));
        });
    }

    /** The type of a table-valued parameter's column. Drivers take a decimal's precision from its values, and send 0 for none. */
    Field tableColumn() {
        int code = in.uint8();
        if (code != TypeCode.DECIMAL && code != TypeCode.NUMERIC) {
            return field(code);
        }
        in.skip(2);
        return counted(TsqlType.decimal(TsqlType.MAX_PRECISION, byteBetween(0, TsqlType.MAX_PRECISION)));
    }

    private Field field(int code) {
        return switch (code) {
            case TypeCode.NULL -> new Field(TsqlType.NULL, () -> new Value(TsqlType.NULL, null));
            case TypeCode.INT_N,
                    TypeCode.BIT_N,
                    TypeCode.FLOAT_N,
                    TypeCode.MONEY_N,
                    TypeCode.DATETIME_N,
                    TypeCode.GUID -> counted(typeOfSize(code, in.uint8()));
            case TypeCode.DECIMAL, TypeCode.NUMERIC -> {
                in.skip(1);
                yield counted(scalarType(code));
            }
            case TypeCode.DATE, TypeCode.TIME, TypeCode.DATETIME2, TypeCode.DATETIMEOFFSET -> counted(scalarType(code));
            case TypeCode.BINARY,
                    TypeCode.VARBINARY,
                    TypeCode.CHAR,
                    TypeCode.VARCHAR,
                    TypeCode.NCHAR,
                    TypeCode.NVARCHAR -> sized(sizedKind(code));
            case TypeCode.IMAGE, TypeCode.TEXT, TypeCode.NTEXT -> legacyText(sizedKind(code));
            case TypeCode.SHORT_VARBINARY, TypeCode.SHORT_VARCHAR -> legacyShort(code == TypeCode.SHORT_VARCHAR);
            case TypeCode.XML -> {
                if (in.uint8() != 0) {
                    throw ServerError.UNSUPPORTED.with("An xml parameter with a schema collection");
                }
                yield new Field(TsqlType.NVARCHAR_MAX, this::xml);
            }
            case TypeCode.VARIANT -> {
                in.skip(4);
                yield new Field(TsqlType.SQL_VARIANT, this::variant);
            }
            case TypeCode.TABLE -> throw malformed("a table stands where a single value must");
            case TypeCode.CLR_TYPE -> throw ServerError.UNSUPPORTED.with("A parameter of a CLR type");
            default -> {
                TsqlType type = scalarType(code);
                yield new Field(type, () -> scalar(type, Scalars.size(type)));
            }
        };
    }

    /** A scalar whose values begin with their length. */
    private Field counted(TsqlType type) {
        return new Field(type, () -> scalar(type, in.uint8()));
    }

    private Value scalar(TsqlType type, int length) {
        return new Value(
                type, length == 0 ? null : new ScalarDecoder(type, new MessageReader(in.bytes(length))).decode());
    }

    /** Reads the precision and scale too, for the types that have them. */
    private TsqlType scalarType(int code) {
        return switch (code) {
            case TypeCode.BIT -> TsqlType.BIT;
            case TypeCode.TINYINT -> TsqlType.TINYINT;
            case TypeCode.SMALLINT -> TsqlType.SMALLINT;
            case TypeCode.INT -> TsqlType.INT;
            case TypeCode.BIGINT -> TsqlType.BIGINT;
            case TypeCode.REAL -> TsqlType.REAL;
            case TypeCode.FLOAT -> TsqlType.FLOAT;
            case TypeCode.SMALLMONEY -> TsqlType.SMALLMONEY;
            case TypeCode.MONEY -> TsqlType.MONEY;
            case TypeCode.SMALLDATETIME -> TsqlType.SMALLDATETIME;
            case TypeCode.DATETIME -> TsqlType.DATETIME;
            case TypeCode.GUID -> TsqlType.UNIQUEIDENTIFIER;
            case TypeCode.DATE -> TsqlType.DATE;
            case TypeCode.TIME -> TsqlType.time(byteBetween(0, MAX_TIME_SCALE));
            case TypeCode.DATETIME2 -> TsqlType.datetime2(byteBetween(0, MAX_TIME_SCALE));
            case TypeCode.DATETIMEOFFSET -> TsqlType.datetimeoffset(byteBetween(0, MAX_TIME_SCALE));
            case TypeCode.DECIMAL, TypeCode.NUMERIC -> {
                int precision = byteBetween(1, TsqlType.MAX_PRECISION);
                yield TsqlType.decimal(precision, byteBetween(0, precision));
            }
            default -> throw malformed("data type 0x" + Integer.toHexString(code) + " is unknown");
        };
    }

    private int byteBetween(int least, int most) {
        int value = in.uint8();
        if (value < least || value > most) {
            throw malformed("a parameter has an invalid precision or scale");
        }
        return value;
    }

    private static TsqlType typeOfSize(int code, int size) {
        return switch (code) {
            case TypeCode.BIT_N -> TsqlType.BIT;
            case TypeCode.GUID -> TsqlType.UNIQUEIDENTIFIER;
            case TypeCode.FLOAT_N -> size == 4 ? TsqlType.REAL : TsqlType.FLOAT;
            case TypeCode.MONEY_N -> size == 4 ? TsqlType.SMALLMONEY : TsqlType.MONEY;
            case TypeCode.DATETIME_N -> size == 4 ? TsqlType.SMALLDATETIME : TsqlType.DATETIME;
            default ->
                switch (size) {
                    case 1 -> TsqlType.TINYINT;
                    case 2 -> TsqlType.SMALLINT;
                    case 4 -> TsqlType.INT;
                    default -> TsqlType.BIGINT;
                };
        };
    }

    private static TypeKind sizedKind(int code) {
        return switch (code) {
            case TypeCode.BINARY -> TypeKind.BINARY;
            case TypeCode.VARBINARY, TypeCode.IMAGE -> TypeKind.VARBINARY;
            case TypeCode.CHAR -> TypeKind.CHAR;
            case TypeCode.VARCHAR, TypeCode.TEXT -> TypeKind.VARCHAR;
            case TypeCode.NCHAR -> TypeKind.NCHAR;
            default -> TypeKind.NVARCHAR;
        };
    }

    private Field sized(TypeKind kind) {
        int declaredBytes = in.uint16();
        WireCollation collation = collation(kind);
        TsqlType widest = sizedValue(kind, TsqlType.MAX, collation, null).type();
        return new Field(widest, () -> {
            if (declaredBytes == TypeCode.NO_LENGTH) {
                return sizedValue(kind, TsqlType.MAX, collation, chunks());
            }
            int length = in.uint16();
            return sizedValue(kind, declaredBytes, collation, length == TypeCode.NO_LENGTH ? null : in.bytes(length));
        });
    }

    /** The forms of up to 255 bytes, from before TDS 7. jTDS still sends a NULL without a type as one. */
    private Field legacyShort(boolean isText) {
        in.skip(1);
        TsqlType type = isText ? TsqlType.varchar(2 * MAX_SHORT_BYTES) : TsqlType.varbinary(MAX_SHORT_BYTES);
        return new Field(type, () -> {
            byte[] bytes = in.bytes(in.uint8());
            Object content = isText ? new String(bytes, StandardCharsets.ISO_8859_1) : bytes;
            return new Value(type, bytes.length == 0 ? null : content);
        });
    }

    private Field legacyText(TypeKind kind) {
        in.skip(4);
        WireCollation collation = collation(kind);
        return new Field(TsqlType.sized(kind, TsqlType.MAX), () -> {
            long length = in.uint32();
            return sizedValue(kind, TsqlType.MAX, collation, length == NULL_TEXT ? null : in.bytes(length));
        });
    }

    private Value xml() {
        byte[] bytes = chunks();
        if (bytes == null) {
            return new Value(TsqlType.NVARCHAR_MAX, null);
        }
        boolean utf16 = bytes.length >= 2 && (bytes[1] == 0 || bytes[0] == (byte) 0xFF);
        String text = utf16 ? MessageReader.utf16(bytes) : new String(bytes, StandardCharsets.UTF_8);
        return new Value(TsqlType.NVARCHAR_MAX, text.startsWith("\uFEFF") ? text.substring(1) : text);
    }

    private Value variant() {
        byte[] bytes = in.bytes(in.uint32());
        return new Value(
                TsqlType.SQL_VARIANT,
                bytes.length == 0 ? null : new ParameterDecoder(new MessageReader(bytes), dialect).variantContent());
    }

    private Value variantContent() {
        int code = in.uint8();
        in.skip(1);
        return switch (code) {
            case TypeCode.BINARY,
                    TypeCode.VARBINARY,
                    TypeCode.CHAR,
                    TypeCode.VARCHAR,
                    TypeCode.NCHAR,
                    TypeCode.NVARCHAR -> {
                WireCollation collation = collation(sizedKind(code));
                yield sizedValue(sizedKind(code), in.uint16(), collation, in.rest());
            }
            default -> {
                TsqlType type = scalarType(code);
                if (in.remaining() == 0) {
                    throw WireError.INVALID_PARAMETER.with(TsqlType.SQL_VARIANT);
                }
                yield scalar(type, in.remaining());
            }
        };
    }

    private @Nullable WireCollation collation(TypeKind kind) {
        return kind.family() == TypeKind.Family.STRING ? WireCollation.read(in, dialect) : null;
    }

    private byte @Nullable [] chunks() {
        if (in.unsigned(8) == -1) {
            return null;
        }
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (long length = in.uint32(); length > 0; length = in.uint32()) {
            joined.writeBytes(in.bytes(length));
        }
        return joined.toByteArray();
    }

    /** The type grows to hold a value that is longer than its client declared. */
    private static Value sizedValue(
            TypeKind kind, int declaredBytes, @Nullable WireCollation collation, byte @Nullable [] bytes) {
        TsqlType type = TsqlType.sized(kind, TsqlType.MAX);
        Object content = bytes;
        int neededBytes = bytes == null ? 0 : bytes.length;
        if (bytes != null && type.isUnicode()) {
            content = MessageReader.utf16(bytes);
        } else if (bytes != null && collation != null) {
            content = collation.decode(bytes);
        }
        int length = Math.max(1, Math.max(declaredBytes, neededBytes) / (type.isUnicode() ? 2 : 1));
        if (declaredBytes != TsqlType.MAX && length <= type.lengthLimit()) {
            return new Value(type.withLength(length), content);
        }
        TsqlType text = type.isUnicode() ? TsqlType.NVARCHAR_MAX : TsqlType.VARCHAR_MAX;
        return new Value(type.isBytes() ? TsqlType.VARBINARY_MAX : text, content);
    }
}
