package io.lakeport.catalog.security;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.SignInError;
import java.util.Optional;

/** Finds out who a client is, over whichever protocol it came. */
public record Authenticator(Catalog catalog, StateStore store, Passwords passwords) {

    /** A login of that name; or else a user with a password of their own, in the database that the client names. */
    public Caller byPassword(String name, String password, String database, String address) {
        Optional<Principal> found = withPassword(name, database);
        // An unknown name takes as long as a wrong password.
        PasswordHash hash =
                found.map(principal -> new PasswordHash(principal.credential())).orElse(PasswordHash.OF_NOTHING);
        if (!passwords.check(found.map(Principal::name).orElse(name), address, hash, password) || found.isEmpty()) {
            throw BatchError.LOGIN_FAILED.with(name);
        }
        Principal principal = found.get();
        if (principal.disabled()) {
            throw AccessError.LOGIN_DISABLED.with(name);
        }
        return principal.database().equals(Principals.SERVER)
                ? new Caller.Login(principal.id())
                : new Caller.User(principal.database(), principal.id());
    }

    /** Signs in someone whose token has been verified. The first token with a principal's name binds it for good. */
    public Caller byToken(Bearer bearer) {
        Caller.External person = bearer.caller();
        if (bearer.hasTooManyGroups()
                && store.current().all(Principal.class).stream()
                        .anyMatch(known -> known.type() == Principal.Type.EXTERNAL_GROUP)) {
            throw SignInError.GROUPS_OVERFLOWED.with();
        } else if (new ExternalPrincipals(store.current(), person).isNameTaken()) {
            throw SignInError.NAME_TAKEN.with();
        } else if (!new ExternalPrincipals(store.current(), person).newlyBound().isEmpty()) {
            store.commit(draft -> draft.putAll(new ExternalPrincipals(draft.state(), person).newlyBound()));
        }
        Access access = new Access(catalog, store.current(), person);
        if (!access.isValid()) {
            throw (access.mayBeDisabled()
                            ? SignInError.PERHAPS_DISABLED
                            : bearer.hasTooManyGroups() ? SignInError.GROUPS_OVERFLOWED : SignInError.NO_PRINCIPAL)
                    .with();
        }
        return person;
    }

    /** The principal that a password for this name would be checked against. */
    public Optional<Principal> withPassword(String name, String database) {
        State state = store.current();
        return new Principals(state, Principals.SERVER)
                .named(name)
                .or(() -> catalog.database(database)
                        .map(Database::name)
                        .flatMap(inside -> new Principals(state, inside).named(name)))
                .filter(principal -> principal.type() == Principal.Type.PASSWORD);
    }
}
