package io.lakeport.security;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.Database;
import io.lakeport.error.AccessError;
import io.lakeport.error.BatchError;
import io.lakeport.error.SignInError;
import io.lakeport.state.Principal;
import io.lakeport.state.State;
import io.lakeport.state.store.StateStore;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds out who a client is, over whichever protocol it came. */
public record Authenticator(Catalog catalog, StateStore store, Passwords passwords) {
    private static final int GENERATED_BYTES = 18;

    /** Sets the password of {@code sa} and enables it, if one is given; otherwise makes one at the first start. */
    public void setUpAdministrator(@Nullable String password, Consumer<String> showGenerated) {
        if (password == null && administrator(store.current()).isPresent()) {
            return;
        }
        String chosen = password == null ? generate() : password;
        String hash = PasswordHash.of(chosen).text();
        store.commit(draft -> {
            Optional<Principal> known = administrator(draft.state());
            // Of replicas that start together, the first makes it.
            if (password != null || known.isEmpty()) {
                Principal sa =
                        known.orElse(Principal.of(Principals.SA, Principals.SERVER, "sa", Principal.Type.PASSWORD)
                                .inRole(Principals.SYSADMIN, true));
                draft.put(sa.identified(Principal.Type.PASSWORD, hash).enabled(true));
            }
        });
        if (password == null
                && administrator(store.current()).orElseThrow().credential().equals(hash)) {
            showGenerated.accept(chosen);
        }
    }

    private static Optional<Principal> administrator(State state) {
        return new Principals(state, Principals.SERVER).byId(Principals.SA);
    }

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
    public Caller byToken(Caller.External person) {
        if (new ExternalPrincipals(store.current(), person).isNameTaken()) {
            throw SignInError.NAME_TAKEN.with();
        } else if (!new ExternalPrincipals(store.current(), person).newlyBound().isEmpty()) {
            store.commit(draft -> draft.putAll(new ExternalPrincipals(draft.state(), person).newlyBound()));
        }
        if (!new Access(catalog, store.current(), person).isValid()) {
            throw SignInError.NO_PRINCIPAL.with();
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

    private static String generate() {
        byte[] bytes = new byte[GENERATED_BYTES];
        new SecureRandom().nextBytes(bytes);
        return "Lp" + Base64.getUrlEncoder().encodeToString(bytes);
    }
}
