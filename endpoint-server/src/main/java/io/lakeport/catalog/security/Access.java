package io.lakeport.catalog.security;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one caller may do, by one state. Each statement makes its own, so a change of rights holds for the next. */
public final class Access {
    private static final String GROUP_ADVICE =
            "Have the issuer add the groups claim to its tokens, and create each group WITH OBJECT_ID = 'its id', TYPE = X.";

    private final Catalog catalog;
    private final State state;
    private final Caller caller;
    private final List<Principal> logins;
    private final List<Principal> presumedLogins;
    private final Rights server;
    private final Map<String, Rights> byDatabase = new ConcurrentHashMap<>();

    public Access(Catalog catalog, State state, Caller caller) {
        this.catalog = catalog;
        this.state = state;
        this.caller = caller;
        Principals principals = new Principals(state, Principals.SERVER);
        logins = caller instanceof Caller.Login login
                ? principals.byId(login.id()).stream().toList()
                : external(principals);
        presumedLogins = presumedExternal(principals);
        server = new Rights(principals, logins, presumedLogins);
    }

    public Catalog catalog() {
        return catalog;
    }

    public State state() {
        return state;
    }

    public Caller caller() {
        return caller;
    }

    public Rights onServer() {
        return server;
    }

    public boolean isSysadmin() {
        return server.isMemberOf(Principals.SYSADMIN);
    }

    /** Whether the caller may still be connected: nothing that they signed in as has been dropped or disabled. */
    public boolean isValid() {
        if (caller instanceof Caller.User user) {
            return new Principals(state, user.database()).byId(user.id()).isPresent();
        } else if (logins.stream().anyMatch(Principal::disabled) || mayBeDisabled()) {
            return false;
        }
        return !logins.isEmpty()
                || (caller instanceof Caller.External external
                        && state.all(Principal.class).stream().anyMatch(principal -> standsFor(principal, external)));
    }

    boolean mayBeDisabled() {
        return presumedLogins.stream().anyMatch(Principal::disabled);
    }

    /** A refusal, with what to configure if it may be due to a group that the caller's token does not rule out. */
    public SqlException explained(SqlException error) {
        String groups =
                (Stream.of(AccessError.values()).noneMatch(error::is) && !error.is(BatchError.CANNOT_OPEN_DATABASE))
                                || error.getMessage().contains(GROUP_ADVICE)
                        ? ""
                        : byDatabase.values().stream()
                                .flatMap(rights -> rights.presumedDenied().stream())
                                .map(Principal::name)
                                .distinct()
                                .sorted()
                                .collect(Collectors.joining(", "));
        return groups.isEmpty()
                ? error
                : error.withText(error.getMessage() + " A DENY to " + groups
                        + " binds everyone whose token does not show that they are outside it. " + GROUP_ADVICE);
    }

    /** The login, or the name under which someone without one is known. */
    public String loginName() {
        if (caller instanceof Caller.External external) {
            // The name that they were first known by: the one in the token can change, and pass to someone else.
            return state.all(Principal.class).stream()
                    .filter(principal -> principal.type() == Principal.Type.EXTERNAL && standsFor(principal, external))
                    .min(Comparator.comparingInt(Principal::id))
                    .filter(principal -> principal.database().isEmpty())
                    .map(Principal::name)
                    .orElse(external.name());
        } else if (caller instanceof Caller.User user) {
            Optional<Principal> principal = new Principals(state, user.database()).byId(user.id());
            int login = user.id() == Principals.DBO
                    ? ownerOf(user.database())
                    : principal.map(Principal::login).orElse(0);
            return new Principals(state, Principals.SERVER)
                    .byId(login)
                    .or(() -> principal)
                    .map(Principal::name)
                    .orElse("");
        }
        return server.principal().map(Principal::name).orElse("");
    }

    /** The rights in a database, which are none unless the caller may enter it. */
    public Rights in(String database) {
        return byDatabase.computeIfAbsent(database, name -> {
            Principals principals = new Principals(state, name);
            List<Principal> presumed = new ArrayList<>(presumedExternal(principals));
            presumedLogins.forEach(login -> presumed.addAll(principals.ofLogin(login.id())));
            return new Rights(principals, users(principals), presumed);
        });
    }

    public boolean mayEnter(Database database) {
        Rights rights = in(database.name());
        return database.equals(Database.MASTER)
                || (rights.principal().isPresent()
                        && rights.has(Permission.CONNECT, Securable.database(database.name())));
    }

    public Rights enter(Database database) {
        if (!mayEnter(database)) {
            throw AccessError.NO_ACCESS_TO_DATABASE.with(loginName(), database.name());
        }
        return in(database.name());
    }

    /** The rights in a database of whoever is behind the caller, even if {@code EXECUTE AS} keeps them out of it. */
    Rights behindIn(String database) {
        if (caller instanceof Caller.User user && !user.database().equals(database)) {
            int login = new Principals(state, user.database())
                    .byId(user.id())
                    .map(Principal::login)
                    .orElse(0);
            Principals principals = new Principals(state, database);
            return new Rights(principals, login == 0 ? List.of() : principals.ofLogin(login));
        }
        return in(database);
    }

    /** The login that owns a database. */
    public int ownerOf(String database) {
        return state.get(Ownership.class, Securable.database(database).key())
                .map(Ownership::owner)
                .orElse(Principals.SA);
    }

    /** The caller's own user comes first, then those of their groups. */
    private List<Principal> users(Principals principals) {
        String database = principals.database();
        List<Principal> users = new ArrayList<>();
        if (caller instanceof Caller.User user) {
            principals
                    .byId(user.id())
                    .filter(found -> user.database().equals(database))
                    .ifPresent(users::add);
        } else if (isSysadmin() || server.isMemberOf(ownerOf(database))) {
            principals.byId(Principals.DBO).ifPresent(users::add);
        } else {
            logins.forEach(login -> users.addAll(principals.ofLogin(login.id())));
            users.addAll(external(principals));
            users.sort(Comparator.comparing(this::isGroup));
        }
        if (users.isEmpty() && database.equals(Database.MASTER.name())) {
            principals.byId(Principals.GUEST).ifPresent(users::add);
        }
        return users;
    }

    /** Whether a user of the caller's stands for a group that they are in, rather than for them. */
    public boolean isGroup(Principal user) {
        return user.type() == Principal.Type.EXTERNAL_GROUP
                || logins.stream()
                        .anyMatch(login -> login.id() == user.login() && login.type() == Principal.Type.EXTERNAL_GROUP);
    }

    private List<Principal> external(Principals principals) {
        if (!(caller instanceof Caller.External external)) {
            return List.of();
        }
        return principals.all().stream()
                .filter(principal -> standsFor(principal, external))
                .sorted(Comparator.comparing(Principal::type))
                .toList();
    }

    private List<Principal> presumedExternal(Principals principals) {
        return caller instanceof Caller.External external
                ? principals.all().stream()
                        .filter(new ExternalPrincipals(state, external)::mayInclude)
                        .toList()
                : List.of();
    }

    private boolean standsFor(Principal principal, Caller.External external) {
        return new ExternalPrincipals(state, external).includes(principal);
    }
}
