package io.lakeport.catalog.checks;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.Check.Owner;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.LastSignIn;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.State;
import io.lakeport.tsql.error.server.CheckError;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Who stands behind a check. */
public final class Owners {
    private Owners() {}

    public static Owner of(Access access) {
        if (access.caller() instanceof Caller.External bearer) {
            return of(bearer);
        }
        return access.caller() instanceof Caller.User user
                ? new Owner(Owner.Kind.USER, access.loginName(), user.id(), "", List.of())
                : new Owner(Owner.Kind.LOGIN, access.loginName(), ((Caller.Login) access.caller()).id(), "", List.of());
    }

    static Owner of(Caller.External bearer) {
        List<String> groups = bearer.groups().stream().sorted().toList();
        return new Owner(Owner.Kind.TOKEN, bearer.name(), 0, bearer.subject(), groups);
    }

    /** As {@link #named} reads it; empty for one who has been dropped. */
    public static Optional<String> written(Check check, State state) {
        Owner owner = check.owner();
        Optional<String> name = switch (owner.kind()) {
            case LOGIN ->
                new Principals(state, Principals.SERVER).byId(owner.principal()).map(Principal::name);
            case USER ->
                new Principals(state, check.database()).byId(owner.principal()).map(Principal::name);
            case TOKEN -> Optional.of(owner.subject() + "::" + owner.name());
        };
        return name.map(known -> owner.kind() + "::" + known);
    }

    /** A token's bearer has no groups until they next sign in. */
    public static Owner named(String written, String database, Access caller) {
        String[] parts = written.split("::", 2);
        String kind = parts.length == 2 ? parts[0].toUpperCase(Locale.ROOT) : "";
        if (kind.equals("TOKEN") && parts[1].contains("::")) {
            String[] bearer = parts[1].split("::", 2);
            return new Owner(Owner.Kind.TOKEN, bearer[1], 0, bearer[0], List.of());
        }
        boolean isLogin = kind.equals("LOGIN");
        return Optional.of(new Principals(caller.state(), isLogin ? Principals.SERVER : database))
                .filter(all -> isLogin || kind.equals("USER"))
                .flatMap(all -> all.named(parts[1]))
                .filter(found -> !found.isRole())
                .map(found -> of(new Access(
                        caller.catalog(),
                        caller.state(),
                        isLogin ? new Caller.Login(found.id()) : new Caller.User(database, found.id()))))
                .orElseThrow(() -> CheckError.INVALID.with(
                        "@owner",
                        "it must be LOGIN::name or USER::name, of one that exists, which '" + written + "' is not"));
    }

    public static Access access(Check check, Catalog catalog, State state) {
        Owner owner = check.owner();
        Caller caller = switch (owner.kind()) {
            case LOGIN -> new Caller.Login(owner.principal());
            case USER -> new Caller.User(check.database(), owner.principal());
            case TOKEN ->
                new Caller.External(
                        owner.name(),
                        owner.subject(),
                        Set.copyOf(owner.groups()),
                        state.get(LastSignIn.class, owner.subject())
                                .map(LastSignIn::listsGroups)
                                .orElse(!owner.groups().isEmpty()));
        };
        return new Access(catalog, state, caller);
    }

    public static boolean owns(Access access, Check check) {
        Owner owner = check.owner();
        if (access.caller() instanceof Caller.External bearer) {
            return owner.kind() == Owner.Kind.TOKEN && owner.subject().equals(bearer.subject());
        }
        return access.caller()
                        .equals(access(check, access.catalog(), access.state()).caller())
                || (access.caller() instanceof Caller.Login login
                        && loginBehind(check, access.state()).equals(Optional.of(login.id())));
    }

    /** When the issuer last vouched for an owner who signs in with a token. */
    public static Optional<Instant> lastVouchedFor(Check check, State state) {
        long signedIn = state.get(LastSignIn.class, check.owner().subject())
                .map(LastSignIn::time)
                .orElse(0L);
        return Optional.of(Instant.ofEpochMilli(Math.max(signedIn, check.created())))
                .filter(unused -> check.owner().kind() == Owner.Kind.TOKEN);
    }

    /** What a sign-in changes of the checks that the bearer owns. Its time is noted at most once an hour. */
    public static List<Entity> changedBy(Caller.External bearer, State state, long now) {
        Owner present = of(bearer);
        List<Check> owned = state.all(Check.class).stream()
                .filter(check -> check.owner().kind() == present.kind()
                        && check.owner().subject().equals(present.subject()))
                .toList();
        List<Entity> changed = new ArrayList<>();
        owned.stream()
                .filter(check -> !check.owner().equals(present))
                .forEach(check -> changed.add(check.ownedBy(present)));
        if (!owned.isEmpty()
                && state.get(LastSignIn.class, bearer.subject())
                        .filter(last -> last.listsGroups() == bearer.listsGroups()
                                && now - last.time() < Duration.ofHours(1).toMillis())
                        .isEmpty()) {
            changed.add(new LastSignIn(bearer.subject(), now, bearer.listsGroups()));
        }
        return changed;
    }

    /** Whether the owner could sign in. A user that stands for a login could only as that login. */
    public static boolean isActive(Access owner, Check check) {
        return owner.isValid()
                && loginBehind(check, owner.state())
                        .map(login -> new Access(owner.catalog(), owner.state(), new Caller.Login(login)).isValid())
                        .orElse(true);
    }

    private static Optional<Integer> loginBehind(Check check, State state) {
        return new Principals(state, check.database())
                .byId(check.owner().principal())
                .map(Principal::login)
                .filter(login -> check.owner().kind() == Owner.Kind.USER && login != 0);
    }
}
