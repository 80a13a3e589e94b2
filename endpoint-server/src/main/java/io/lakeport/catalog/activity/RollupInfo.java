package io.lakeport.catalog.activity;

/**
 * A rollup, as {@code sys.rollups} shows it.
 *
 * @param table the three-part name of its fact table
 */
public record RollupInfo(String table, String keys, String measures, long rows, long bytes, long uses) {}
