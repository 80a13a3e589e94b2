package io.lakeport.session.admin;

import io.lakeport.catalog.ModuleUses;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.State.Index;
import io.lakeport.tsql.error.DefinitionError;
import java.util.Locale;
import java.util.Set;

/** Keeps a module from changing under a security predicate or a schema-bound module that relies on it. */
record Dependents(Edit edit) {
    private static final Index<Boolean, Module> MAY_BE_BOUND = new Index<>(Module.class, Dependents::mayBeBound);

    /** @param dropping whether the module would be gone, rather than changed */
    void checkFree(Module module, String verb, boolean dropping) {
        for (Policy policy : edit.names().policies()) {
            boolean isBinding = policy.schemaBound() || dropping || !mayChangePolicies();
            if (isBinding && reachedFrom(policy).stream().anyMatch(used -> used.id() == module.id())) {
                throw DefinitionError.REFERENCED.with(verb, module, policy.name());
            }
        }
        for (Module other : edit.state().find(MAY_BE_BOUND, true)) {
            if (other.id() != module.id()
                    && other.database().equals(edit.database().name())
                    && Modules.options(other).schemaBinding()
                    && new ModuleUses(edit.names()).usedBy(other).contains(module)) {
                throw DefinitionError.REFERENCED.with(verb, module, other.name());
            }
        }
    }

    /** A new name must not take the place of something that a security predicate reads, such as a table that is away. */
    void checkName(Module module) {
        for (Policy policy : edit.names().policies()) {
            boolean isRead = reachedFrom(policy).stream()
                    .flatMap(used -> Modules.references(used).stream())
                    .anyMatch(name -> name.last().equalsIgnoreCase(module.name())
                            && (name.fromEnd(1).isEmpty() || name.fromEnd(1).equalsIgnoreCase(module.schema())));
            if (isRead && !mayChangePolicies()) {
                throw DefinitionError.REFERENCED.with("use the name", module, policy.name());
            }
        }
    }

    /** Spares parsing the many modules that cannot be. */
    private static boolean mayBeBound(Module module) {
        return module.text().toUpperCase(Locale.ROOT).contains("SCHEMABINDING");
    }

    private boolean mayChangePolicies() {
        return edit.rights().has(Permission.ALTER_ANY_SECURITY_POLICY);
    }

    private Set<Module> reachedFrom(Policy policy) {
        return new ModuleUses(edit.names())
                .reachedFrom(policy.filters().stream()
                        .flatMap(filter -> Modules.byId(edit.state(), filter.function()).stream())
                        .toList());
    }
}
