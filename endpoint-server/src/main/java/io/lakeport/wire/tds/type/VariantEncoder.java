package io.lakeport.wire.tds.type;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;
import java.util.List;

/** Writes a {@code sql_variant}: its base type, that type's properties, then the value (MS-TDS 2.2.5.5.4). */
record VariantEncoder(TdsDialect dialect) implements ValueEncoder {
    private static final int MAX_VALUE_BYTES = 8000;

    @Override
    public void write(ByteBuf out, ColumnVector column, int row) {
        Value value = (Value) requireNonNull(column.valueAt(row));
        TsqlType type = WireType.understood(value.type(), value.fitsInBytes(), dialect);
        out.writeByte(baseCode(type.kind()));
        int bytes = MAX_VALUE_BYTES;
        if (type.isString() || type.isBytes()) {
            out.writeByte(type.isString() ? WireCollation.BYTES + 2 : 2);
            if (type.isString()) {
                WireCollation.of(type, dialect).writeTo(out);
            }
            bytes = type.isMax() ? MAX_VALUE_BYTES : WireType.lengthInBytes(type);
            out.writeShortLE(bytes);
        } else {
            switch (type.kind()) {
                case DECIMAL -> out.writeByte(2).writeByte(type.precision()).writeByte(type.scale());
                case TIME, DATETIME2, DATETIMEOFFSET -> out.writeByte(1).writeByte(type.scale());
                default -> out.writeByte(0);
            }
        }
        int start = out.writerIndex();
        WireType.encoder(value.type(), type).write(out, new BoxedVector(List.of(requireNonNull(value.content()))), 0);
        if (type.is(TypeKind.DECIMAL)) {
            // .NET's driver reads all 17 bytes here, whatever the length says.
            out.writeZero(Scalars.MAX_DECIMAL_BYTES - Scalars.size(type));
        }
        if (out.writerIndex() - start > bytes) {
            throw WireError.VALUE_TOO_LONG.with(TsqlType.SQL_VARIANT);
        }
    }

    private static int baseCode(TypeKind kind) {
        return switch (kind) {
            case BIT -> TypeCode.BIT;
            case TINYINT -> TypeCode.TINYINT;
            case SMALLINT -> TypeCode.SMALLINT;
            case NULL, INT -> TypeCode.INT;
            case BIGINT -> TypeCode.BIGINT;
            case SMALLMONEY -> TypeCode.SMALLMONEY;
            case MONEY -> TypeCode.MONEY;
            case REAL -> TypeCode.REAL;
            case FLOAT -> TypeCode.FLOAT;
            case SMALLDATETIME -> TypeCode.SMALLDATETIME;
            case DATETIME -> TypeCode.DATETIME;
            default -> WireType.code(kind);
        };
    }
}
