package io.lakeport.catalog;

import io.lakeport.catalog.state.Module;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which modules of a database use which others. */
public record ModuleUses(Namespace names) {
    public Set<Module> usedBy(Module module) {
        Set<Module> used = new LinkedHashSet<>();
        for (Name name : Modules.references(module)) {
            if (name.fromEnd(2).isEmpty() || name.fromEnd(2).equalsIgnoreCase(module.database())) {
                names.module(name, module.schema()).ifPresent(used::add);
            }
        }
        return used;
    }

    /** These modules, and all that they use, directly or not. */
    public Set<Module> reachedFrom(List<Module> starts) {
        Deque<Module> open = new ArrayDeque<>(starts);
        Set<Module> reached = new LinkedHashSet<>();
        while (!open.isEmpty()) {
            Module module = open.pop();
            if (reached.add(module)) {
                open.addAll(usedBy(module));
            }
        }
        return reached;
    }
}
