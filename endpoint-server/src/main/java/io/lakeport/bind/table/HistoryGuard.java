package io.lakeport.bind.table;

import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Guard;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Principal;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.types.Names;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks {@code VIEW HISTORY}. A module whose own text reads the past passes its owner's right on, like any other. A
 * moment that the caller chose passes an ownership chain only from a module on which the caller holds the permission.
 *
 * @param chooser the modules that lead to the text that names the moment; empty if the caller chose it
 */
public record HistoryGuard(Access access, List<Module> chooser) {
    /** For a module that runs as another user, whose right to the past its caller must not borrow. */
    public void admit(CatalogObject.Defined module, Environment user) {
        refuseIfDenied(module, user);
        require(module, user);
    }

    /** A DENY holds through every chain. */
    void refuseIfDenied(CatalogObject object, Environment environment) {
        Stream.concat(environment.modules().stream().skip(chosenAt(environment)).map(this::defined), Stream.of(object))
                .filter(step -> rights(step).isDenied(Permission.VIEW_HISTORY, step.securable()))
                .findFirst()
                .ifPresent(denied -> {
                    throw Guard.denied(Permission.VIEW_HISTORY, denied);
                });
    }

    void require(CatalogObject object, Environment environment) {
        if (rights(object).has(Permission.VIEW_HISTORY, object.securable())) {
            return;
        } else if (!new Guard(access, environment, object).allows(Permission.VIEW_HISTORY)) {
            throw AccessError.HISTORY_DENIED.with(
                    object.name(),
                    object.database().name(),
                    object.schema(),
                    Names.bracketed(object.schema()) + "." + Names.bracketed(object.name()),
                    Names.bracketed(
                            rights(object).principal().map(Principal::name).orElse("")));
        } else if (environment.modules().size() > chosenAt(environment)) {
            require(defined(environment.module().orElseThrow()), environment.caller());
        }
    }

    private int chosenAt(Environment environment) {
        return Collections.indexOfSubList(environment.modules(), chooser) == 0 ? chooser.size() : 0;
    }

    private CatalogObject defined(Module module) {
        return CatalogObject.Defined.in(access.catalog(), module);
    }

    private Rights rights(CatalogObject object) {
        return access.in(object.database().name());
    }
}
