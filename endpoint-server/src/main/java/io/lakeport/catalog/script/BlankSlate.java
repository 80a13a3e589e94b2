package io.lakeport.catalog.script;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.DeclaredType;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Schema;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.UserType;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Empties a database in a draft that is never committed. After a script has run there, what it holds is what the script states. */
public final class BlankSlate {
    private BlankSlate() {}

    /** The caller keeps their control of the database. Encrypted modules stay too, as no script holds them. */
    public static void clear(Draft draft, Rights caller) {
        String database = caller.principals().database();
        Set<String> keptSchemas = draft.state().all(Module.class).stream()
                .filter(module -> module.database().equals(database) && ModuleScript.isHidden(module))
                .map(Module::schema)
                .collect(Collectors.toSet());
        Predicate<Securable> isHere = on -> on.database().equals(database);
        remove(draft, Check.class, check -> check.database().equals(database));
        remove(draft, Constraint.class, key -> isHere.test(key.table()));
        remove(draft, DeclaredType.class, type -> isHere.test(type.table()));
        remove(
                draft,
                ExtendedProperty.class,
                property -> isHere.test(property.subject().parent()));
        remove(draft, Grant.class, grant -> isHere.test(grant.on()) && !keepsIn(grant, caller));
        remove(draft, Mask.class, mask -> isHere.test(mask.table()));
        remove(draft, Module.class, module -> module.database().equals(database) && !ModuleScript.isHidden(module));
        remove(
                draft,
                Ownership.class,
                owned -> isHere.test(owned.of()) && owned.of().kind() != Securable.Kind.DATABASE);
        remove(draft, Policy.class, policy -> policy.database().equals(database));
        remove(
                draft,
                Principal.class,
                user -> user.database().equals(database) && !Principals.isFixed(user) && !caller.isMemberOf(user.id()));
        remove(
                draft,
                Schema.class,
                schema -> schema.database().equals(database) && !keptSchemas.contains(schema.name()));
        remove(draft, UserType.class, type -> type.database().equals(database));
    }

    private static boolean keepsIn(Grant grant, Rights caller) {
        return grant.on().kind() == Securable.Kind.DATABASE
                && caller.isMemberOf(grant.grantee())
                && Set.of(Permission.CONTROL.name(), Permission.CONNECT.name()).contains(grant.permission());
    }

    private static <E extends Entity> void remove(Draft draft, Class<E> type, Predicate<E> which) {
        draft.removeAll(draft.state().all(type).stream().filter(which).toList());
    }
}
