package io.lakeport.wire.tds.type;

import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.wire.tds.packet.MessageReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;

/** Turns the bytes of a number, date, time or GUID into its value, and refuses those outside the type's range. */
record ScalarDecoder(TsqlType type, MessageReader in) {
    private static final long FIRST_DATETIME_DAY = Ticks.days(LocalDate.of(1753, 1, 1));
    private static final int MAX_OFFSET_MINUTES = 14 * 60;

    Object decode() {
        // Clients send a decimal in as few bytes as its value needs.
        check(
                type.is(TypeKind.DECIMAL)
                        ? in.remaining() <= Scalars.MAX_DECIMAL_BYTES
                        : in.remaining() == Scalars.size(type));
        return switch (type.kind()) {
            case BIT -> in.uint8() != 0;
            case TINYINT, BIGINT -> in.unsigned(in.remaining());
            case SMALLINT -> Long.valueOf((short) in.uint16());
            case INT -> Long.valueOf(in.int32());
            case REAL -> Double.valueOf(Float.intBitsToFloat(in.int32()));
            case FLOAT -> Double.longBitsToDouble(in.unsigned(8));
            case SMALLMONEY -> BigDecimal.valueOf(in.int32(), 4);
            case MONEY -> BigDecimal.valueOf(Long.rotateLeft(in.unsigned(8), 32), 4);
            case DECIMAL -> decimal();
            case DATE -> Ticks.toDate(day());
            case TIME -> Ticks.toTime(timeOfDay());
            case DATETIME2 -> Ticks.toDateTime(timeOfDay() + day() * Ticks.PER_DAY);
            case DATETIMEOFFSET -> withOffset();
            case DATETIME -> datetime();
            case SMALLDATETIME -> smallDatetime();
            case UNIQUEIDENTIFIER ->
                new UUID(Scalars.unswapGuidGroups(in.unsigned(8)), Long.reverseBytes(in.unsigned(8)));
            default -> throw new IllegalArgumentException(type + " is no scalar");
        };
    }

    private BigDecimal decimal() {
        int sign = in.uint8() == 0 ? -1 : 1;
        byte[] bigEndian = new byte[in.remaining()];
        for (int i = bigEndian.length - 1; i >= 0; i--) {
            bigEndian[i] = (byte) in.uint8();
        }
        BigDecimal value = new BigDecimal(new BigInteger(sign, bigEndian), type.scale());
        check(value.precision() <= type.precision());
        return value;
    }

    private long day() {
        long day = in.unsigned(Scalars.DATE_BYTES);
        check(day <= Ticks.LAST_DAY);
        return day;
    }

    private long timeOfDay() {
        long ticks = in.unsigned(Scalars.timeBytes(type.scale())) * Scalars.ticksPerUnit(type.scale());
        check(ticks < Ticks.PER_DAY);
        return ticks;
    }

    private OffsetDateTime withOffset() {
        long utc = timeOfDay() + day() * Ticks.PER_DAY;
        int minutes = (short) in.uint16();
        long local = utc + minutes * Ticks.PER_MINUTE;
        check(Math.abs(minutes) <= MAX_OFFSET_MINUTES && local >= 0 && local <= Ticks.LAST);
        return Ticks.toDateTime(local).atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
    }

    private LocalDateTime datetime() {
        long day = in.int32() + Scalars.DAY_OF_1900;
        long steps = in.uint32();
        check(day >= FIRST_DATETIME_DAY && day <= Ticks.LAST_DAY && steps < Scalars.DATETIME_STEPS_PER_DAY);
        long microseconds = (steps * 10_000 + 1) / 3;
        return Ticks.toDateTime(day * Ticks.PER_DAY + microseconds * Ticks.PER_MICROSECOND);
    }

    private LocalDateTime smallDatetime() {
        long day = in.uint16() + Scalars.DAY_OF_1900;
        long ticks = in.uint16() * Ticks.PER_MINUTE;
        check(ticks < Ticks.PER_DAY);
        return Ticks.toDateTime(day * Ticks.PER_DAY + ticks);
    }

    private void check(boolean valid) {
        if (!valid) {
            throw WireError.INVALID_PARAMETER.with(type);
        }
    }
}
