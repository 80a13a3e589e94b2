/**
 * What a query means: expressions, relational nodes, operators, built-in functions, and the rewrites that need no engine.
 * It may use {@code tsql} and {@code config}.
 */
package io.lakeport.plan;
