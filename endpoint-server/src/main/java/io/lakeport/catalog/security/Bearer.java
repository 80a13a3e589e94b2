package io.lakeport.catalog.security;

import java.time.Instant;

/**
 * What a verified token says.
 *
 * @param hasTooManyGroups whether the issuer left the groups out for their number
 * @param validUntil its expiry, with the allowance for clocks
 */
public record Bearer(Caller.External caller, boolean hasTooManyGroups, Instant validUntil) {}
