package io.lakeport.tsql.convert;

import org.jspecify.annotations.Nullable;

/** What steers a conversion besides its types: the style of {@code CONVERT}, and the session's {@code DATEFORMAT}. */
public record ConversionOptions(@Nullable Integer style, DateOrder dateOrder) {
    public static final ConversionOptions DEFAULT = new ConversionOptions(null, DateOrder.MDY);

    public ConversionOptions withStyle(@Nullable Integer newStyle) {
        return new ConversionOptions(newStyle, dateOrder);
    }

    int styleOrZero() {
        return style == null ? 0 : style;
    }
}
