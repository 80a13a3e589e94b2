/**
 * Bytes to and from clients: TDS, HTTP, TLS, the console, and the formats of results. It reaches SQL through
 * {@code session.api}, and may use every package but {@code app}.
 */
package io.lakeport.wire;
