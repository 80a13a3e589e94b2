package io.lakeport.catalog.state;

import java.util.HashSet;
import java.util.Set;

/**
 * A login, a user or a role.
 *
 * @param database empty for the server's own principals
 * @param login the login that a user stands for, or 0
 * @param credential a password's hash; or an external principal's stable id, which is empty until it first signs in
 * @param home a login's default database or a user's default schema; may be empty
 * @param roles the roles that it is a direct member of
 */
public record Principal(
        int id,
        String database,
        String name,
        Type type,
        int login,
        String credential,
        String home,
        boolean disabled,
        Set<Integer> roles,
        long created)
        implements Entity {

    public enum Type {
        /** Signs in with a password of its own. */
        PASSWORD,
        /** A user who stands for a login, or for none. */
        MAPPED,
        /** A person or an application of the token issuer; or a group, until a token shows which. */
        EXTERNAL,
        EXTERNAL_GROUP,
        ROLE
    }

    public Principal {
        roles = Set.copyOf(roles);
    }

    public static Principal of(int id, String database, String name, Type type) {
        return new Principal(id, database, name, type, 0, "", "", false, Set.of(), System.currentTimeMillis());
    }

    @Override
    public String key() {
        return String.valueOf(id);
    }

    /** As SQL compares names: letter case and trailing spaces do not count. */
    public boolean isNamed(String other) {
        return name.stripTrailing().equalsIgnoreCase(other.stripTrailing());
    }

    public boolean isRole() {
        return type == Type.ROLE;
    }

    public Principal named(String other) {
        return new Principal(id, database, other, type, login, credential, home, disabled, roles, created);
    }

    public Principal mappedTo(int other) {
        return new Principal(id, database, name, type, other, credential, home, disabled, roles, created);
    }

    public Principal identified(Type as, String by) {
        return new Principal(id, database, name, as, login, by, home, disabled, roles, created);
    }

    public Principal atHome(String other) {
        return new Principal(id, database, name, type, login, credential, other, disabled, roles, created);
    }

    public Principal enabled(boolean enabled) {
        return new Principal(id, database, name, type, login, credential, home, !enabled, roles, created);
    }

    public Principal inRole(int role, boolean member) {
        Set<Integer> changed = new HashSet<>(roles);
        if (member) {
            changed.add(role);
        } else {
            changed.remove(role);
        }
        return new Principal(id, database, name, type, login, credential, home, disabled, changed, created);
    }

    @Override
    public String toString() {
        return name;
    }
}
