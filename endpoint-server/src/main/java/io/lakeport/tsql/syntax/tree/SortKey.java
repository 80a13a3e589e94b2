package io.lakeport.tsql.syntax.tree;

public record SortKey(Expression expression, boolean descending) implements Node {}
