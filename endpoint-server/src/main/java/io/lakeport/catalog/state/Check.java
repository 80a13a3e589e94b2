package io.lakeport.catalog.state;

import java.util.List;

/**
 * A stored query that passes when it returns no rows.
 *
 * @param id random, so that the runs of one state are never taken for those of a check imported from another
 * @param timeout in seconds
 * @param destinations the names of those that its messages go to
 * @param changed when it last got another query or schedule, or was resumed; at first, 0
 */
public record Check(
        String id,
        String database,
        String name,
        String query,
        String schedule,
        String timeZone,
        int timeout,
        Owner owner,
        long created,
        List<String> destinations,
        boolean enabled,
        long changed)
        implements Entity {
    /**
     * Whom it runs as.
     *
     * @param principal the id of a login or user
     * @param subject the issuer's id for a token's bearer
     * @param groups those of that bearer's latest token, sorted
     */
    public record Owner(Kind kind, String name, int principal, String subject, List<String> groups) {
        public enum Kind {
            LOGIN,
            USER,
            TOKEN
        }
    }

    @Override
    public String key() {
        return id;
    }

    public Check ownedBy(Owner other) {
        return new Check(
                id, database, name, query, schedule, timeZone, timeout, other, created, destinations, enabled, changed);
    }

    @Override
    public String toString() {
        return database + "." + name;
    }
}
