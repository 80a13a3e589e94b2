package io.lakeport.plan.job;

import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What one source of a plan reads.
 *
 * @param detail a table's columns, or else all that there is to say
 * @param columns those of a table that are read
 */
public record Reading(String detail, QueryStats.@Nullable Scan scan, ImmutableBitSet columns) {}
