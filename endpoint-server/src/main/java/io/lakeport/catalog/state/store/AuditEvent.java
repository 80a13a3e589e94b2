package io.lakeport.catalog.state.store;

import java.time.Instant;

/**
 * One entry of the audit log. It never holds a statement's text, and so no password.
 *
 * @param actingAs whom {@code EXECUTE AS} stood in for, or empty
 */
public record AuditEvent(
        Instant time, Action action, String login, String actingAs, String address, String database, String detail) {
    public enum Action {
        LOGIN,
        LOGIN_FAILED,
        READ,
        /** Follows the {@code READ} of a table whose earlier versions, changes or log are read. */
        READ_HISTORY,
        REFUSED,
        CHANGE,
        KILL
    }
}
