package io.lakeport.wire.tds.type;

import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.netty.buffer.ByteBuf;
import java.util.Optional;

/** Gives the bytes of a value of at most eight, as a little-endian number. */
@FunctionalInterface
interface WordEncoder {
    long word(ColumnVector column, int row);

    static Optional<WordEncoder> of(TsqlType type) {
        int scale = type.scale();
        return Optional.ofNullable(
                switch (type.kind()) {
                    case BIT, TINYINT, SMALLINT, NULL, INT, SMALLMONEY, BIGINT, DATE -> ColumnVector::longAt;
                    case MONEY -> (column, row) -> Long.rotateLeft(column.longAt(row), Integer.SIZE);
                    case REAL -> (column, row) -> Float.floatToRawIntBits((float) column.doubleAt(row));
                    case FLOAT -> (column, row) -> Double.doubleToRawLongBits(column.doubleAt(row));
                    case TIME -> (column, row) -> column.longAt(row) / Scalars.ticksPerUnit(scale);
                    case DATETIME2 -> (column, row) -> dateAndTime(column.longAt(row), scale);
                    case DATETIME -> (column, row) -> datetime(column.longAt(row));
                    case SMALLDATETIME -> (column, row) -> smallDatetime(column.longAt(row));
                    case DECIMAL,
                            DATETIMEOFFSET,
                            UNIQUEIDENTIFIER,
                            BINARY,
                            VARBINARY,
                            CHAR,
                            VARCHAR,
                            NCHAR,
                            NVARCHAR,
                            XML,
                            SQL_VARIANT -> null;
                });
    }

    static long dateAndTime(long ticks, int scale) {
        return (ticks % Ticks.PER_DAY / Scalars.ticksPerUnit(scale))
                | ((ticks / Ticks.PER_DAY) << (Byte.SIZE * Scalars.timeBytes(scale)));
    }

    /** Writes the word's lowest bytes. */
    static void write(ByteBuf out, long word, int bytes) {
        out.writeLongLE(word).writerIndex(out.writerIndex() - Long.BYTES + bytes);
    }

    private static long datetime(long ticks) {
        long steps = (ticks % Ticks.PER_DAY * 300 + Ticks.PER_SECOND / 2) / Ticks.PER_SECOND;
        long days = ticks / Ticks.PER_DAY - Scalars.DAY_OF_1900 + steps / Scalars.DATETIME_STEPS_PER_DAY;
        return (days & 0xFFFF_FFFFL) | ((steps % Scalars.DATETIME_STEPS_PER_DAY) << Integer.SIZE);
    }

    private static long smallDatetime(long ticks) {
        return (ticks / Ticks.PER_DAY - Scalars.DAY_OF_1900)
                | ((ticks % Ticks.PER_DAY / Ticks.PER_MINUTE) << Short.SIZE);
    }
}
