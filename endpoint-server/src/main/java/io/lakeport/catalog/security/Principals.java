package io.lakeport.catalog.security;

import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.State.Index;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The principals of one database, or of the server: those that SQL Server fixes, with its ids, and the stored ones. */
public record Principals(State state, String database) {
    public static final String SERVER = "";

    public static final int SA = 1;
    public static final int SYSADMIN = 3;

    public static final int PUBLIC = 0;
    public static final int DBO = 1;
    public static final int GUEST = 2;
    public static final int DB_OWNER = 16384;
    public static final int DB_DDLADMIN = 16387;
    public static final int DB_DATAREADER = 16390;
    public static final int DB_DATAWRITER = 16391;
    public static final int DB_DENYDATAREADER = 16392;
    public static final int DB_DENYDATAWRITER = 16393;

    private static final int SERVER_PUBLIC = 2;
    private static final Index<String, Principal> BY_DATABASE = new Index<>(Principal.class, Principal::database);
    private static final Index<String, Principal> BY_LOGIN =
            new Index<>(Principal.class, user -> Entity.key(user.database(), user.login()));

    public static boolean isFixed(Principal principal) {
        return principal.id() <= DB_DENYDATAWRITER;
    }

    public List<Principal> all() {
        return Stream.concat(fixed(), state.find(BY_DATABASE, database).stream())
                .toList();
    }

    /** No two principals of a database differ only in letter case. In an older state, two can differ by trailing spaces. */
    public Optional<Principal> named(String name) {
        return all().stream()
                .filter(principal -> principal.isNamed(name))
                .min(Comparator.comparing(principal -> !principal.name().equalsIgnoreCase(name)));
    }

    public Optional<Principal> byId(int id) {
        return state.get(Principal.class, String.valueOf(id))
                .filter(principal -> principal.database().equals(database))
                .or(() -> fixed().filter(principal -> principal.id() == id).findFirst());
    }

    /** The users that stand for a login. */
    public List<Principal> ofLogin(int login) {
        return state.find(BY_LOGIN, Entity.key(database, login));
    }

    /** The ids of the principals, and of every role that they are in, directly or not. */
    public Set<Integer> withRoles(Collection<Principal> members) {
        Set<Integer> ids = new HashSet<>();
        for (Deque<Principal> open = new ArrayDeque<>(members); !open.isEmpty(); ) {
            Principal member = open.pop();
            if (ids.add(member.id())) {
                member.roles().forEach(role -> byId(role).ifPresent(open::add));
            }
        }
        ids.add(database.equals(SERVER) ? SERVER_PUBLIC : PUBLIC);
        return ids;
    }

    private Stream<Principal> fixed() {
        if (database.equals(SERVER)) {
            return Stream.of(
                    fixed(SERVER_PUBLIC, "public", Principal.Type.ROLE),
                    fixed(SYSADMIN, "sysadmin", Principal.Type.ROLE));
        }
        return Stream.of(
                fixed(PUBLIC, "public", Principal.Type.ROLE),
                fixed(DBO, "dbo", Principal.Type.MAPPED).inRole(DB_OWNER, true),
                fixed(GUEST, "guest", Principal.Type.MAPPED),
                fixed(3, "INFORMATION_SCHEMA", Principal.Type.MAPPED),
                fixed(4, "sys", Principal.Type.MAPPED),
                fixed(DB_OWNER, "db_owner", Principal.Type.ROLE),
                fixed(DB_DDLADMIN, "db_ddladmin", Principal.Type.ROLE),
                fixed(DB_DATAREADER, "db_datareader", Principal.Type.ROLE),
                fixed(DB_DATAWRITER, "db_datawriter", Principal.Type.ROLE),
                fixed(DB_DENYDATAREADER, "db_denydatareader", Principal.Type.ROLE),
                fixed(DB_DENYDATAWRITER, "db_denydatawriter", Principal.Type.ROLE));
    }

    private Principal fixed(int id, String name, Principal.Type type) {
        return new Principal(id, database, name, type, 0, "", "", false, Set.of(), 0);
    }
}
