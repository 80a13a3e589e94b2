/**
 * From a plan to rows. {@link io.lakeport.execution.QueryPipeline} lists the passes, and DuckDB runs what is left. It may
 * use {@code bind} and what that uses.
 */
package io.lakeport.execution;
