package io.lakeport.tsql.types;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A value with its type. {@link TypeKind.Family} names the content's Java class. */
public record Value(TsqlType type, @Nullable Object content) {
    public static Value ofInt(long number) {
        return new Value(TsqlType.INT, number);
    }

    public boolean isNull() {
        return content == null;
    }

    /** False for text that takes more UTF-8 bytes than its type has characters. */
    public boolean fitsInBytes() {
        return !(content instanceof String text)
                || (!type.isMax() && text.getBytes(StandardCharsets.UTF_8).length <= type.length());
    }
}
