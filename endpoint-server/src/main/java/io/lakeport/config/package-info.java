/**
 * The server's settings, as read from its file, flags and environment. It may use {@code tsql}.
 */
package io.lakeport.config;
