package io.lakeport.tsql.syntax.tree;

import org.jspecify.annotations.Nullable;

/** A parameter of a routine or of {@code sp_executesql}; the name includes its {@code @}. */
public record Parameter(
        String name, TypeName type, @Nullable Expression defaultValue, boolean output) implements Node {}
