package io.lakeport.tsql.result;

import io.lakeport.tsql.types.TsqlType;

/** A column of a result or a table. An expression without an alias has the empty name. */
public record Column(String name, TsqlType type, boolean nullable) {}
