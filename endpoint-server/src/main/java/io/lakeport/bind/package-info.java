/**
 * From a syntax tree to a plan. Names are resolved and permissions are checked here, and nothing is run. It may use
 * {@code catalog} and what that uses.
 */
package io.lakeport.bind;
