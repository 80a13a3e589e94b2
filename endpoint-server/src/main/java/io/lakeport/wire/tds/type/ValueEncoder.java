package io.lakeport.wire.tds.type;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.wire.tds.packet.Utf16;
import io.netty.buffer.ByteBuf;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.UUID;

/** Writes the bytes of a value that is not null, without its length. One is chosen for each column of a result. */
@FunctionalInterface
interface ValueEncoder {
    void write(ByteBuf out, ColumnVector column, int row);

    static ValueEncoder of(TsqlType type) {
        return switch (type.kind()) {
            case BIT,
                    TINYINT,
                    SMALLINT,
                    NULL,
                    INT,
                    SMALLMONEY,
                    BIGINT,
                    MONEY,
                    REAL,
                    FLOAT,
                    DATE,
                    TIME,
                    DATETIME2,
                    DATETIME,
                    SMALLDATETIME -> {
                WordEncoder words = WordEncoder.of(type).orElseThrow();
                yield (out, column, row) -> WordEncoder.write(out, words.word(column, row), Scalars.size(type));
            }
            case DECIMAL -> decimal(type);
            case DATETIMEOFFSET ->
                (out, column, row) -> writeWithOffset(out, (OffsetDateTime) valueAt(column, row), type.scale());
            case UNIQUEIDENTIFIER -> (out, column, row) -> writeGuid(out, (UUID) valueAt(column, row));
            case BINARY, VARBINARY, CHAR, VARCHAR -> (out, column, row) -> out.writeBytes(column.bytesAt(row));
            case NCHAR, NVARCHAR, XML -> (out, column, row) -> Utf16.write(out, (String) valueAt(column, row));
            case SQL_VARIANT -> throw new IllegalArgumentException("A variant's bytes depend on the client");
        };
    }

    /** A date or time as the text that SQL Server sends to clients from before these types. */
    static ValueEncoder asText(TsqlType type) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(textPattern(type), Locale.ROOT);
        return (out, column, row) -> Utf16.write(out, format.format((TemporalAccessor) valueAt(column, row)));
    }

    static int textLength(TsqlType type) {
        return textPattern(type).replace("xxx", "+00:00").length();
    }

    private static String textPattern(TsqlType type) {
        String time = "HH:mm:ss" + (type.scale() == 0 ? "" : "." + "S".repeat(type.scale()));
        return switch (type.kind()) {
            case DATE -> "uuuu-MM-dd";
            case TIME -> time;
            case DATETIMEOFFSET -> "uuuu-MM-dd " + time + " xxx";
            default -> "uuuu-MM-dd " + time;
        };
    }

    private static Object valueAt(ColumnVector column, int row) {
        return requireNonNull(column.valueAt(row));
    }

    private static ValueEncoder decimal(TsqlType type) {
        int bytes = Scalars.size(type) - 1;
        return (out, column, row) -> {
            BigInteger unscaled =
                    ((BigDecimal) valueAt(column, row)).setScale(type.scale()).unscaledValue();
            byte[] bigEndian = unscaled.abs().toByteArray();
            out.writeBoolean(unscaled.signum() >= 0);
            for (int i = 1; i <= bytes; i++) {
                out.writeByte(i <= bigEndian.length ? bigEndian[bigEndian.length - i] : 0);
            }
        };
    }

    /** The date and time travel in UTC. */
    private static void writeWithOffset(ByteBuf out, OffsetDateTime moment, int scale) {
        int minutes = moment.getOffset().getTotalSeconds() / 60;
        long utc = Ticks.of(moment.toLocalDateTime()) - minutes * Ticks.PER_MINUTE;
        WordEncoder.write(out, WordEncoder.dateAndTime(utc, scale), Scalars.timeBytes(scale) + Scalars.DATE_BYTES);
        out.writeShortLE(minutes);
    }

    private static void writeGuid(ByteBuf out, UUID guid) {
        out.writeLongLE(Scalars.swapGuidGroups(guid.getMostSignificantBits()));
        out.writeLong(guid.getLeastSignificantBits());
    }
}
