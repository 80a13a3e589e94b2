package io.lakeport.wire.tds.type;

import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** How a T-SQL type travels to one client: its description (TYPE_INFO), and the framing of each value. */
public final class WireType {
    private static final int MAX_VARIANT_BYTES = 8016;
    private static final int LONGEST_PLAIN_DECIMAL = 18;
    private static final int TEXT_POINTER_BYTES = 16;
    private static final int TEXT_TIMESTAMP_BYTES = 8;

    private enum Framing {
        /** One byte of length, always the same. */
        SCALAR,
        /** Two bytes of length. */
        BOUNDED,
        /** A {@code max} value: its length, then chunks (PLP). */
        CHUNKED,
        /** A {@code max} value for TDS 7.1, as {@code ntext} or {@code image}. */
        TEXT,
        /** Four bytes of length. */
        VARIANT
    }

    private final TsqlType type;
    private final WireCollation collation;
    private final ValueEncoder encoder;
    private final @Nullable WordEncoder words;
    private final Framing framing;
    private final int size;

    /** @param fitsInBytes whether no {@code varchar} value takes more bytes than its type has characters */
    public WireType(TsqlType original, boolean fitsInBytes, TdsDialect dialect) {
        type = understood(original, fitsInBytes, dialect);
        words = WordEncoder.of(type).orElse(null);
        collation = WireCollation.of(type, dialect);
        encoder = type.is(TypeKind.SQL_VARIANT) ? new VariantEncoder(dialect) : encoder(original, type);
        if (type.is(TypeKind.SQL_VARIANT)) {
            framing = Framing.VARIANT;
            size = MAX_VARIANT_BYTES;
        } else if (type.isMax()) {
            framing = dialect.since72() ? Framing.CHUNKED : Framing.TEXT;
            size = type.isUnicode() ? Integer.MAX_VALUE - 1 : Integer.MAX_VALUE;
        } else if (type.isString() || type.isBytes()) {
            framing = Framing.BOUNDED;
            size = lengthInBytes(type);
        } else {
            framing = Framing.SCALAR;
            size = Scalars.size(type);
        }
    }

    public static WireType of(Value value, TdsDialect dialect) {
        return new WireType(value.type(), value.fitsInBytes(), dialect);
    }

    /** The nearest type that the client can read without loss. */
    static TsqlType understood(TsqlType type, boolean fitsInBytes, TdsDialect dialect) {
        boolean newTemporal = type.isTemporal() && !type.is(TypeKind.DATETIME) && !type.is(TypeKind.SMALLDATETIME);
        if (newTemporal && !dialect.since73()) {
            return TsqlType.nvarchar(ValueEncoder.textLength(type));
        }
        if (type.is(TypeKind.XML)) {
            return dialect.since72() ? type : TsqlType.NVARCHAR_MAX;
        }
        TsqlType sent = type;
        if (type.isString() && !type.isUnicode()) {
            if (!fitsInBytes && !type.isMax()) {
                // Drivers take the length for bytes or UTF-16 units, and refuse or cut a longer value.
                sent = sent.withLength(type.length() * (dialect.utf8() ? 4 : 2));
                if (dialect.padsText()) {
                    sent = sent.withKind(TypeKind.VARCHAR);
                }
            }
            if (!dialect.utf8()) {
                sent = sent.withKind(sent.isFixedLength() ? TypeKind.NCHAR : TypeKind.NVARCHAR);
            }
        }
        if (sent.isMax() || sent.length() > sent.lengthLimit()) {
            TypeKind varying = sent.isUnicode() ? TypeKind.NVARCHAR : TypeKind.VARCHAR;
            return sent.withKind(sent.isBytes() ? TypeKind.VARBINARY : varying).withLength(TsqlType.MAX);
        }
        return sent;
    }

    static ValueEncoder encoder(TsqlType original, TsqlType sent) {
        return original.isTemporal() && sent.isString() ? ValueEncoder.asText(original) : ValueEncoder.of(sent);
    }

    /** The empty literal has length 0, which no column may have. */
    static int lengthInBytes(TsqlType type) {
        return Math.max(1, type.length()) * (type.isUnicode() ? 2 : 1);
    }

    static int code(TypeKind kind) {
        return switch (kind) {
            case BIT -> TypeCode.BIT_N;
            case NULL, TINYINT, SMALLINT, INT, BIGINT -> TypeCode.INT_N;
            case SMALLMONEY, MONEY -> TypeCode.MONEY_N;
            case REAL, FLOAT -> TypeCode.FLOAT_N;
            case DECIMAL -> TypeCode.DECIMAL;
            case DATE -> TypeCode.DATE;
            case TIME -> TypeCode.TIME;
            case SMALLDATETIME, DATETIME -> TypeCode.DATETIME_N;
            case DATETIME2 -> TypeCode.DATETIME2;
            case DATETIMEOFFSET -> TypeCode.DATETIMEOFFSET;
            case UNIQUEIDENTIFIER -> TypeCode.GUID;
            case BINARY -> TypeCode.BINARY;
            case VARBINARY -> TypeCode.VARBINARY;
            case CHAR -> TypeCode.CHAR;
            case VARCHAR -> TypeCode.VARCHAR;
            case NCHAR -> TypeCode.NCHAR;
            case NVARCHAR -> TypeCode.NVARCHAR;
            case XML -> TypeCode.XML;
            case SQL_VARIANT -> TypeCode.VARIANT;
        };
    }

    /**
     * Whether this is the form, with a length before each value, of a type that has another for columns without NULLs.
     * .NET tells the two apart by a column's nullable flag, whatever its type code says.
     */
    public boolean impliesNullable() {
        return switch (code(type.kind())) {
            case TypeCode.BIT_N, TypeCode.INT_N, TypeCode.FLOAT_N, TypeCode.MONEY_N, TypeCode.DATETIME_N -> true;
            default -> false;
        };
    }

    /** Whether a column of this type is described with the name of its table. */
    public boolean namesTable() {
        return framing == Framing.TEXT;
    }

    /** Whether each value is one {@link #words word}, or a decimal's sign and one word. */
    boolean isPlain() {
        return words != null || (type.is(TypeKind.DECIMAL) && type.precision() <= LONGEST_PLAIN_DECIMAL);
    }

    @Nullable
    WordEncoder words() {
        return words;
    }

    int size() {
        return size;
    }

    public void writeTypeInfo(ByteBuf out) {
        switch (framing) {
            case SCALAR -> writeScalarInfo(out.writeByte(code(type.kind())));
            case BOUNDED -> out.writeByte(code(type.kind())).writeShortLE(size);
            case CHUNKED -> {
                if (type.is(TypeKind.XML)) {
                    // It has no schema collection.
                    out.writeByte(TypeCode.XML).writeBoolean(false);
                } else {
                    out.writeByte(code(type.kind())).writeShortLE(TypeCode.NO_LENGTH);
                }
            }
            case TEXT ->
                out.writeByte(type.isBytes() ? TypeCode.IMAGE : TypeCode.NTEXT).writeIntLE(size);
            case VARIANT -> out.writeByte(TypeCode.VARIANT).writeIntLE(size);
        }
        if (type.isString()) {
            collation.writeTo(out);
        }
    }

    public void writeValue(ByteBuf out, ColumnVector column, int row) {
        if (column.isNull(row)) {
            writeNull(out);
            return;
        }
        int start = out.writerIndex();
        switch (framing) {
            case SCALAR -> encoder.write(out.writeByte(size), column, row);
            case BOUNDED -> out.setShortLE(start, writeCounted(out.writeShortLE(0), column, row));
            case VARIANT -> out.setIntLE(start, writeCounted(out.writeIntLE(0), column, row));
            case CHUNKED -> {
                int length = writeCounted(out.writeLongLE(0).writeIntLE(0), column, row);
                // An empty chunk ends the value, so an empty value has ended already.
                if (length > 0) {
                    out.setLongLE(start, length)
                            .setIntLE(start + Long.BYTES, length)
                            .writeIntLE(0);
                }
            }
            case TEXT -> {
                out.writeByte(TEXT_POINTER_BYTES).writeZero(TEXT_POINTER_BYTES + TEXT_TIMESTAMP_BYTES);
                int lengthAt = out.writerIndex();
                out.setIntLE(lengthAt, writeCounted(out.writeIntLE(0), column, row));
            }
        }
    }

    private int writeCounted(ByteBuf out, ColumnVector column, int row) {
        int start = out.writerIndex();
        encoder.write(out, column, row);
        int length = out.writerIndex() - start;
        if (length > size) {
            throw WireError.VALUE_TOO_LONG.with(type);
        }
        return length;
    }

    private void writeNull(ByteBuf out) {
        switch (framing) {
            case SCALAR, TEXT -> out.writeByte(0);
            case BOUNDED -> out.writeShortLE(TypeCode.NO_LENGTH);
            case CHUNKED -> out.writeLongLE(-1);
            case VARIANT -> out.writeIntLE(0);
        }
    }

    private void writeScalarInfo(ByteBuf out) {
        switch (type.kind()) {
            case DATE -> {}
            case TIME, DATETIME2, DATETIMEOFFSET -> out.writeByte(type.scale());
            case DECIMAL -> out.writeByte(size).writeByte(type.precision()).writeByte(type.scale());
            default -> out.writeByte(size);
        }
    }
}
