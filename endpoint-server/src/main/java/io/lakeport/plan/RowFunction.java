package io.lakeport.plan;

import org.jspecify.annotations.Nullable;

/** Computes one value in Java, for what DuckDB cannot compute exactly. Many threads call it at once. */
@FunctionalInterface
public interface RowFunction {
    /** The result, in the class and at the scale of its type. It may throw a {@code SqlException}. */
    @Nullable
    Object apply(Arguments arguments);
}
