package io.lakeport.wire.output;

import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One value of a result, as text. */
public record Cell(Kind kind, String text) {
    static final Cell NULL = new Cell(Kind.NULL, "NULL");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final ConversionOptions CANONICAL = ConversionOptions.DEFAULT.withStyle(121);

    public enum Kind {
        NULL,
        BIT,
        NUMBER,
        TEXT
    }

    /** As {@link RowReader} would read the value through the driver. */
    public static Cell of(TsqlType type, @Nullable Object content) {
        if (content instanceof Value variant) {
            return of(variant.type(), variant.content());
        } else if (content instanceof Double number && type.is(TypeKind.REAL)) {
            return ofPlain(number.floatValue());
        } else if (content != null && (type.isTemporal() || type.is(TypeKind.UNIQUEIDENTIFIER))) {
            return ofPlain(Conversions.convert(content, type, TsqlType.VARCHAR_MAX, CANONICAL));
        }
        return ofPlain(content);
    }

    /** For a value whose Java class tells all about it. */
    static Cell ofPlain(@Nullable Object value) {
        if (value == null) {
            return NULL;
        } else if (value instanceof Boolean bit) {
            return new Cell(Kind.BIT, bit ? "1" : "0");
        } else if (value instanceof BigDecimal decimal) {
            return new Cell(Kind.NUMBER, decimal.toPlainString());
        } else if (value instanceof Number number) {
            return new Cell(Double.isFinite(number.doubleValue()) ? Kind.NUMBER : Kind.TEXT, number.toString());
        }
        return new Cell(Kind.TEXT, value instanceof byte[] bytes ? "0x" + HEX.formatHex(bytes) : value.toString());
    }
}
