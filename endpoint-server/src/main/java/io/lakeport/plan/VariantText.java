package io.lakeport.plan;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.UUID;

/** A {@code sql_variant} as text: its base type, then its value. The state keeps extended properties in this form. */
public final class VariantText {
    private static final int FIELDS = 5;

    private VariantText() {}

    public static String encode(Value value) {
        TsqlType type = value.type();
        Object content = requireNonNull(value.content());
        String text = content instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : content.toString();
        return type.kind() + "|" + type.length() + "|" + type.precision() + "|" + type.scale() + "|" + text;
    }

    public static Value decode(String encoded) {
        String[] fields = encoded.split("\\|", FIELDS);
        TsqlType type = new TsqlType(
                TypeKind.valueOf(fields[0]),
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                Integer.parseInt(fields[3]),
                Collation.BINARY,
                Strength.DEFAULT);
        return new Value(type, parse(type, fields[4]));
    }

    /** Reads what {@code toString} wrote of a value's content, or bytes in hexadecimal. */
    public static Object parse(TsqlType type, String text) {
        return switch (type.family()) {
            case BIT -> Boolean.valueOf(text);
            case INTEGER -> Long.valueOf(text);
            case DECIMAL, MONEY -> new BigDecimal(text);
            case FLOAT -> Double.valueOf(text);
            case STRING, XML -> text;
            case BYTES -> HexFormat.of().parseHex(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case DATE_TIME -> LocalDateTime.parse(text);
            case OFFSET_DATE_TIME -> OffsetDateTime.parse(text);
            case GUID -> UUID.fromString(text);
            case VARIANT -> throw new IllegalArgumentException("a variant cannot hold a variant");
        };
    }
}
