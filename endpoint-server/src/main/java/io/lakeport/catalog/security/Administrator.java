package io.lakeport.catalog.security;

import io.lakeport.catalog.state.AdministratorPasswords;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.config.Configuration;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up the login {@code sa} when a server starts. */
public record Administrator(StateStore store) {
    private static final Logger LOG = LoggerFactory.getLogger(Administrator.class);
    private static final int GENERATED_BYTES = 18;

    /**
     * A password that is given acts once: it is set, and enables the login. Left in the environment, it must not undo
     * what an administrator has done since. Without one, the first start makes one up.
     */
    public void setUp(@Nullable String given, Consumer<String> showGenerated) {
        State before = store.current();
        if (given == null && login(before).isEmpty()) {
            generate(showGenerated);
        } else if (given == null) {
            if (earlierValues(before).isEmpty()) {
                store.commit(draft -> remember(draft, List.of()));
            }
        } else if (earlierValues(before).orElse(List.of()).stream()
                .noneMatch(hash -> new PasswordHash(hash).matches(given))) {
            apply(given, before);
        }
    }

    private void generate(Consumer<String> show) {
        byte[] bytes = new byte[GENERATED_BYTES];
        new SecureRandom().nextBytes(bytes);
        String password = "Lp" + Base64.getUrlEncoder().encodeToString(bytes);
        String hash = PasswordHash.of(password).text();
        store.commit(draft -> {
            // Of replicas that start together, the first makes it.
            if (login(draft.state()).isEmpty()) {
                set(draft, hash);
                remember(draft, List.of());
            }
        });
        if (login(store.current()).orElseThrow().credential().equals(hash)) {
            show.accept(password);
        }
    }

    private void apply(String password, State before) {
        String hash = PasswordHash.of(password).text();
        // An older state does not tell whether the value is new.
        Optional<Principal> inherited =
                login(before).filter(unused -> earlierValues(before).isEmpty());
        if (inherited
                .filter(sa -> sa.disabled() || new PasswordHash(sa.credential()).matches(password))
                .isPresent()) {
            store.commit(draft -> remember(draft, List.of(hash)));
            return;
        }
        String what =
                Configuration.SA_PASSWORD_VARIABLE + " has a new value, which set the password of sa and enabled it";
        store.commit(
                draft -> {
                    set(draft, hash);
                    remember(draft, List.of(hash));
                },
                List.of(new AuditEvent(Instant.now(), AuditEvent.Action.CHANGE, "", "", "", "", what)));
        if (login(before).isPresent()) {
            LOG.warn(what);
        } else {
            LOG.info(what);
        }
    }

    private static void set(Draft draft, String hash) {
        Principal sa = login(draft.state())
                .orElse(Principal.of(Principals.SA, Principals.SERVER, "sa", Principal.Type.PASSWORD)
                        .inRole(Principals.SYSADMIN, true));
        draft.put(sa.identified(Principal.Type.PASSWORD, hash).enabled(true));
    }

    private static void remember(Draft draft, List<String> hashes) {
        draft.put(new AdministratorPasswords(
                Stream.concat(hashes.stream(), earlierValues(draft.state()).orElse(List.of()).stream())
                        .toList()));
    }

    private static Optional<List<String>> earlierValues(State state) {
        return state.get(AdministratorPasswords.class, AdministratorPasswords.KEY)
                .map(AdministratorPasswords::hashes);
    }

    private static Optional<Principal> login(State state) {
        return new Principals(state, Principals.SERVER).byId(Principals.SA);
    }
}
