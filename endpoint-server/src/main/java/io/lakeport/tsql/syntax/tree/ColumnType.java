package io.lakeport.tsql.syntax.tree;

import org.jspecify.annotations.Nullable;

/** An item of the list that {@code sp_declare_types} takes. It has no type if it says {@code DEFAULT}. */
public record ColumnType(String column, @Nullable TypeName type) implements Node {}
