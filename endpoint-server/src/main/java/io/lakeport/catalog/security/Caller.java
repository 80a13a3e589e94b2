package io.lakeport.catalog.security;

import java.util.Set;

/** Who a statement runs as. It names principals only by what cannot be made again. */
public sealed interface Caller {
    /** Whether a module's {@code WITH EXECUTE AS} chose the user, and not the client. */
    default boolean isForModule() {
        return false;
    }

    record Login(int id) implements Caller {}

    /**
     * One user of one database, and nothing outside it: a user with a password of their own, or {@code EXECUTE AS
     * USER}.
     */
    record User(String database, int id, boolean isForModule) implements Caller {
        public User(String database, int id) {
            this(database, id, false);
        }
    }

    /**
     * Someone whom the token issuer vouches for.
     *
     * @param name one that the issuer vouches for, which may be the subject
     * @param subject the issuer's id for them, which a change of name leaves alone
     * @param listsGroups whether their token named all their groups, even if those are none
     */
    record External(String name, String subject, Set<String> groups, boolean listsGroups) implements Caller {}
}
