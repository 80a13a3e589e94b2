package io.lakeport.tsql.types;

import org.jspecify.annotations.Nullable;

/** A value with its type. {@link TypeKind.Family} names the content's Java class. */
public record Value(TsqlType type, @Nullable Object content) {
    public static Value ofInt(long number) {
        return new Value(TsqlType.INT, number);
    }

    public boolean isNull() {
        return content == null;
    }
}
