package io.lakeport.tsql.convert;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.Objects;
import java.util.UUID;

/** Converts values between types as SQL Server does. */
public final class Conversions {
    private Conversions() {}

    /**
     * Converts a value that is not null, held in the Java class of its type's family. As in {@code CAST}, a string that is
     * too long is cut without an error.
     */
    public static Object convert(Object value, TsqlType from, TsqlType to, ConversionOptions options) {
        if (from.is(TypeKind.SQL_VARIANT) && !to.is(TypeKind.SQL_VARIANT)) {
            Value held = (Value) value;
            return convert(Objects.requireNonNull(held.content()), held.type(), to, options);
        }
        ConversionRules.checkExplicit(from, to);
        if (to.is(TypeKind.XML)) {
            return XmlConversions.parse(value, options.styleOrZero());
        } else if (from.is(TypeKind.XML)) {
            return XmlConversions.convert((String) value, to, options);
        } else if (from.isBytes() && !to.isString() && !to.isBytes() && !to.is(TypeKind.SQL_VARIANT)) {
            return ByteDecoding.decode((byte[]) value, from, to);
        }
        return switch (to.family()) {
            case BIT, INTEGER, DECIMAL, MONEY, FLOAT ->
                from.isString()
                        ? NumberParsing.parse((String) value, from, to)
                        : NumberConversions.convert(value, from, to);
            case DATE, TIME, DATE_TIME, OFFSET_DATE_TIME -> temporal(value, from, to, options);
            case STRING, XML -> Strings.fit(text(value, from, to, options), to);
            case BYTES -> ByteEncoding.encode(value, from, to, options.styleOrZero());
            case GUID -> from.isString() ? Guids.parse((String) value) : value;
            case VARIANT -> from.is(TypeKind.SQL_VARIANT) ? value : new Value(from, value);
        };
    }

    private static Object temporal(Object value, TsqlType from, TsqlType to, ConversionOptions options) {
        if (from.isString()) {
            return DateParsing.parse((String) value, from, to, options).toValue(from, to);
        }
        if (!from.isTemporal()) {
            return Moment.ofDayCount(NumberConversions.exact(value, from, to), to)
                    .toValue(from, to);
        }
        Moment moment = Moment.of(value, from);
        boolean inUtc = options.styleOrZero() == 1 && !to.is(TypeKind.DATETIMEOFFSET);
        return (inUtc ? moment.inUtc() : moment).toValue(from, to);
    }

    private static String text(Object value, TsqlType from, TsqlType to, ConversionOptions options) {
        return switch (from.family()) {
            case STRING, XML -> (String) value;
            case BIT, INTEGER, DECIMAL, MONEY, FLOAT -> NumberFormatting.format(value, from, to, options.styleOrZero());
            case DATE, TIME, DATE_TIME, OFFSET_DATE_TIME ->
                DateFormatting.format(Moment.of(value, from), from, to, options);
            case BYTES -> ByteDecoding.text((byte[]) value, from, to, options.styleOrZero());
            case GUID -> Guids.format((UUID) value, to);
            case VARIANT -> throw new IllegalArgumentException("A sql_variant cannot hold another");
        };
    }
}
