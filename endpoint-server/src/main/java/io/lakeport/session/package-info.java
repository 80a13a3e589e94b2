/**
 * Batches, statements and procedures, and the state of a connection between them. It may use {@code execution} and what
 * that uses.
 */
package io.lakeport.session;
