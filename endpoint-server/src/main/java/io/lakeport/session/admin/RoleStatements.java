package io.lakeport.session.admin;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.SecurityStatement.CreateRole;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Membership;
import io.lakeport.tsql.syntax.tree.SecurityStatement.RenameRole;
import java.util.List;

/** Creates roles, and changes their names and members. */
record RoleStatements(Editor editor) {
    void create(CreateRole create) {
        String owner = create.owner();
        editor.change("CREATE ROLE " + create.name(), edit -> {
            if (!edit.rights().has(Permission.CREATE_ROLE)) {
                throw AccessError.NOT_PERMITTED.with();
            }
            UserStatements.checkFree(edit, create.name());
            int ownerId =
                    owner == null ? edit.rights().userId() : edit.owner(owner).id();
            Principal role =
                    Principal.of(edit.draft().newId(), edit.database().name(), create.name(), Principal.Type.ROLE);
            edit.draft().put(role);
            edit.draft().put(new Ownership(Securable.of(role), ownerId));
        });
    }

    /** Security predicates know roles by name, so renaming one takes control of the database. */
    void rename(RenameRole rename) {
        editor.change("ALTER ROLE " + rename.name() + " WITH NAME = " + rename.newName(), edit -> {
            Principal role = alterable(edit, rename.name());
            if (Principals.isFixed(role) || !edit.rights().controlsDatabase()) {
                throw AccessError.CANNOT_FIND.with("alter", "role", rename.name());
            } else if (!role.name().equalsIgnoreCase(rename.newName())) {
                UserStatements.checkFree(edit, rename.newName());
            }
            edit.draft().put(role.named(rename.newName()));
        });
    }

    void changeMember(Membership change) {
        String verb = change.add() ? "add" : "drop";
        editor.change(
                "ALTER ROLE " + change.role() + (change.add() ? " ADD MEMBER " : " DROP MEMBER ") + change.member(),
                edit -> {
                    Principals principals = change.serverRole() ? edit.logins() : edit.users();
                    Principal role =
                            change.serverRole() ? serverRole(edit, change.role()) : alterable(edit, change.role());
                    Principal member = principals
                            .named(change.member())
                            .orElseThrow(() -> AccessError.CANNOT_FIND.with(verb, "principal", change.member()));
                    if (Principals.isFixed(member)) {
                        throw DefinitionError.SPECIAL_PRINCIPAL.with(member.name());
                    } else if (change.add()
                            && principals.withRoles(List.of(role)).contains(member.id())) {
                        throw DefinitionError.ROLE_CYCLE.with();
                    }
                    edit.draft().put(member.inRole(role.id(), change.add()));
                });
    }

    private static Principal serverRole(Edit edit, String name) {
        return edit.logins()
                .named(name)
                .filter(role ->
                        role.id() == Principals.SYSADMIN && edit.access().isSysadmin())
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("alter", "server role", name));
    }

    /** A role that is, or is in, a fixed one is as good as that one, and is left to the database's owners. */
    private static Principal alterable(Edit edit, String name) {
        Rights rights = edit.rights();
        return edit.users()
                .named(name)
                .filter(role -> role.isRole() && role.id() != Principals.PUBLIC)
                .filter(role -> edit.users().withRoles(List.of(role)).stream()
                                .anyMatch(id -> id >= Principals.DB_OWNER && id <= Principals.DB_DENYDATAWRITER)
                        ? rights.controlsDatabase()
                        : rights.has(Permission.ALTER_ANY_ROLE) || rights.has(Permission.ALTER, Securable.of(role)))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("alter", "role", name));
    }
}
