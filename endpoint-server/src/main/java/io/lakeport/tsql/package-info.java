/**
 * The language: its text, types, values, conversions and errors, and the accounting of the heap that they take. It uses
 * no other package of the server.
 */
package io.lakeport.tsql;
