package io.lakeport.plan.operators;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;

/** Text that orders {@code sql_variant} values: by the family of their base type, then by value. */
final class VariantKey {
    private static final int DIGITS = 38;
    private static final BigDecimal MAKES_POSITIVE = BigDecimal.valueOf(2).scaleByPowerOfTen(DIGITS);
    private static final LocalDate DAY_OF_A_TIME = LocalDate.of(1900, 1, 1);

    private VariantKey() {}

    static String of(Value value) {
        Object content = requireNonNull(value.content());
        return switch (value.type().family()) {
            case GUID, XML -> "0" + content;
            case BYTES -> "1" + HexFormat.of().formatHex((byte[]) content);
            case STRING -> "2" + Keys.trim((String) content);
            case BIT -> exact((Boolean) content ? BigDecimal.ONE : BigDecimal.ZERO);
            case INTEGER -> exact(BigDecimal.valueOf((Long) content));
            case DECIMAL, MONEY -> exact((BigDecimal) content);
            case FLOAT -> approximate((Double) content);
            case DATE -> moment(((LocalDate) content).atStartOfDay());
            case TIME -> moment(DAY_OF_A_TIME.atTime((LocalTime) content));
            case DATE_TIME -> moment((LocalDateTime) content);
            case OFFSET_DATE_TIME ->
                moment(((OffsetDateTime) content)
                        .withOffsetSameInstant(ZoneOffset.UTC)
                        .toLocalDateTime());
            case VARIANT -> of((Value) content);
        };
    }

    private static String exact(BigDecimal number) {
        return "3" + number.add(MAKES_POSITIVE).setScale(DIGITS).toPlainString();
    }

    private static String approximate(double number) {
        long bits = Double.doubleToLongBits(number + 0.0);
        return "4" + HexFormat.of().toHexDigits(bits < 0 ? ~bits : bits | Long.MIN_VALUE);
    }

    private static String moment(LocalDateTime moment) {
        return String.format(Locale.ROOT, "5%019d", Ticks.of(moment));
    }
}
