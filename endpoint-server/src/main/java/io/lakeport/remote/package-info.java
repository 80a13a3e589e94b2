/**
 * What other systems compute: linked databases and Spark, each with a dialect that says what it computes exactly. It may
 * use {@code plan} and what that uses.
 */
package io.lakeport.remote;
