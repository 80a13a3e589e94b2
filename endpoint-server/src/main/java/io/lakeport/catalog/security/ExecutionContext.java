package io.lakeport.catalog.security;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Definition;
import java.util.List;
import java.util.Optional;

/**
 * The user that a module {@code WITH EXECUTE AS} runs as. Its author must be allowed to impersonate that user, when it is
 * defined and each time that it runs. So must the author of each module that it uses, who could otherwise borrow the user.
 */
public final class ExecutionContext {
    private ExecutionContext() {}

    /** Empty for a module that runs as its caller. */
    public static Optional<Principal> userOf(Access access, Module module) {
        Optional<Principal> user = declared(access, module);
        if (user.isPresent() && !authorMayBe(access, module, user.get())) {
            throw AccessError.CANNOT_BE_USER.with(user.get().name());
        }
        return user;
    }

    public static Caller callerFor(Principal user) {
        return new Caller.User(user.database(), user.id(), true);
    }

    /** The rights inside a module. */
    public static Access inside(Access outside, Module module) {
        return userOf(outside, module)
                .map(user -> new Access(outside.catalog(), outside.state(), callerFor(user)))
                .orElse(outside);
    }

    public static void checkDefiner(Access definer, Module module) {
        declared(definer, module)
                .filter(user -> !mayBe(definer.in(module.database()), user))
                .ifPresent(user -> {
                    throw AccessError.CANNOT_BE_USER.with(user.name());
                });
    }

    /** Call for each module that is used. */
    public static void checkUse(Access access, Module used) {
        if (access.caller() instanceof Caller.User caller && caller.isForModule()) {
            Principal user = access.in(caller.database()).principal().orElseThrow();
            if (!authorMayBe(access, used, user)) {
                throw AccessError.UNTRUSTED_MODULE.with(used, user.name());
            }
        }
    }

    /** Whether a principal is one user, as whom something can run. */
    public static boolean canBeImpersonated(Principal principal) {
        return !principal.isRole()
                && principal.type() != Principal.Type.EXTERNAL_GROUP
                && (!Principals.isFixed(principal) || principal.id() == Principals.DBO);
    }

    public static boolean mayBe(Rights rights, Principal other) {
        return rights.isMemberOf(other.id()) || rights.has(Permission.IMPERSONATE, Securable.of(other));
    }

    private static Optional<Principal> declared(Access access, Module module) {
        Definition.ExecuteAs as = Modules.options(module).executeAs();
        if (as == null) {
            return Optional.empty();
        }
        Rights rights = access.in(module.database());
        Optional<Principal> user = rights.principals()
                .byId(
                        as.owner()
                                ? rights.ownerOf(Securable.of(module))
                                : module.bindings().executeAs());
        return Optional.of(user.filter(ExecutionContext::canBeImpersonated)
                .orElseThrow(() -> AccessError.CANNOT_BE_USER.with(
                        user.map(Principal::name).orElse(""))));
    }

    private static boolean authorMayBe(Access access, Module module, Principal user) {
        Principals users = new Principals(access.state(), module.database());
        return module.author() == Principals.DBO
                || (module.database().equals(user.database())
                        && users.byId(module.author())
                                .filter(author -> mayBe(new Rights(users, List.of(author)), user))
                                .isPresent());
    }
}
