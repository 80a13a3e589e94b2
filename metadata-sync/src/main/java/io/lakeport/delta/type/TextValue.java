package io.lakeport.delta.type;

import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Values as the log writes them (Delta protocol, Partition Value Serialization). */
public final class TextValue {
    private static final Pattern ESCAPED_BYTES = Pattern.compile("(?:\\\\u00\\p{XDigit}{2})++");

    private TextValue() {}

    /**
     * The value as a Boolean, Long, Double, BigDecimal, String, byte[], LocalDate or LocalDateTime in UTC.
     *
     * @throws IllegalArgumentException if the text is no value of the type
     */
    public static Object parse(String text, DeltaType type) {
        try {
            if (type instanceof Decimal decimal) {
                return decimal(text, decimal);
            }
            if (type instanceof Primitive primitive) {
                return primitive(text, primitive);
            }
        } catch (ArithmeticException | DateTimeException invalid) {
            throw new IllegalArgumentException(text, invalid);
        }
        throw new IllegalArgumentException(text);
    }

    private static Object primitive(String text, Primitive type) {
        return switch (type) {
            case BOOLEAN -> bool(text);
            case BYTE -> (long) Byte.parseByte(text);
            case SHORT -> (long) Short.parseShort(text);
            case INTEGER -> (long) Integer.parseInt(text);
            case LONG -> Long.parseLong(text);
            case FLOAT -> (double) Float.parseFloat(javaNumber(text));
            case DOUBLE -> Double.parseDouble(javaNumber(text));
            case DATE -> LocalDate.parse(text);
            case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(text).truncatedTo(ChronoUnit.MICROS);
            case STRING -> text;
            case BINARY -> bytes(text);
            case VARIANT, VOID -> throw new IllegalArgumentException(text);
        };
    }

    /** The protocol shows bytes as JSON escapes, and delta-rs writes the six characters of each escape. */
    private static byte[] bytes(String text) {
        return ESCAPED_BYTES.matcher(text).matches()
                ? HexFormat.of().withPrefix("\\u00").parseHex(text)
                : text.getBytes(StandardCharsets.UTF_8);
    }

    private static boolean bool(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(text);
        }
        return Boolean.parseBoolean(text);
    }

    private static BigDecimal decimal(String text, Decimal type) {
        BigDecimal value = new BigDecimal(text).stripTrailingZeros();
        if (value.signum() != 0
                && (value.scale() > type.scale()
                        || (long) value.precision() - value.scale() > type.precision() - type.scale())) {
            throw new IllegalArgumentException(text);
        }
        return value.setScale(type.scale());
    }

    private static String javaNumber(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            case "nan" -> "NaN";
            default -> text;
        };
    }

    private static LocalDateTime timestamp(String text) {
        if (text.indexOf(':') < 0) {
            // The column was widened from a date.
            return LocalDate.parse(text).atStartOfDay();
        }
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
        return parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? OffsetDateTime.from(parsed)
                        .withOffsetSameInstant(ZoneOffset.UTC)
                        .toLocalDateTime()
                : LocalDateTime.from(parsed);
    }
}
