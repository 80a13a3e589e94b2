package io.lakeport.tsql.convert;

import org.jspecify.annotations.Nullable;

/** What steers a conversion besides its types: the style of {@code CONVERT}, and the session's date order and language. */
public record ConversionOptions(@Nullable Integer style, DateOrder dateOrder, Language language) {
    public static final ConversionOptions DEFAULT = new ConversionOptions(null, DateOrder.MDY, Language.ENGLISH);

    public ConversionOptions withStyle(@Nullable Integer newStyle) {
        return new ConversionOptions(newStyle, dateOrder, language);
    }

    int styleOrZero() {
        return style == null ? 0 : style;
    }
}
