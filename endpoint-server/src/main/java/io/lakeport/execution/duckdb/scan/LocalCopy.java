package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.type.Field;
import java.nio.file.Path;
import java.util.List;

/** A Parquet file of Lakeport's own, with the live rows of some data files: these columns, in their carrying types. */
public record LocalCopy(Path path, List<Field> columns) {}
