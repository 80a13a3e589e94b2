package io.lakeport.session.api;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.Iterator;
import java.util.List;

/** The rows of a bulk load, which are decoded as they are taken. Each value fits its column's type. */
public record BulkRows(List<TsqlType> types, Iterator<List<Value>> rows) {}
