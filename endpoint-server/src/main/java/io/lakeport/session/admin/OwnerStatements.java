package io.lakeport.session.admin;

import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Schema;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.Securable.Kind;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.SecurityStatement.AlterAuthorization;

/** {@code ALTER AUTHORIZATION}. */
record OwnerStatements(Editor editor) {
    void run(AlterAuthorization change) {
        Target target = Target.resolve(editor.present(), change.on());
        Securable on = target.securable();
        String owner = change.owner();
        editor.change(
                "ALTER AUTHORIZATION ON " + target.noun() + " " + target.name() + " TO "
                        + (owner == null ? "SCHEMA OWNER" : owner),
                edit -> {
                    if (on.kind() == Kind.DATABASE) {
                        target.require(edit.access().isSysadmin() && owner != null);
                        Principal login = edit.logins()
                                .named(String.valueOf(owner))
                                .filter(found -> !found.isRole())
                                .orElseThrow(() -> AccessError.CANNOT_FIND.with("find", "principal", owner));
                        edit.draft().put(new Ownership(on, login.id()));
                        return;
                    }
                    // An owner is above every DENY, and starts ownership chains.
                    target.require(!target.isOnServer() && edit.rights().controlsDatabase());
                    if ((on.kind() == Kind.PRINCIPAL && on.id() <= Principals.DB_DENYDATAWRITER)
                            || (on.kind() == Kind.SCHEMA && on.schema().equals("dbo"))) {
                        throw DefinitionError.SPECIAL_PRINCIPAL.with(target.name());
                    }
                    target.keep(edit);
                    if (on.kind() == Kind.SCHEMA) {
                        edit.draft().put(new Schema(on.database(), on.schema(), true));
                    }
                    // As in SQL Server the grants go with the old owner; the denials stay.
                    edit.draft()
                            .removeAll(edit.state().find(Rights.GRANTS, on).stream()
                                    .filter(grant -> !grant.denies())
                                    .toList());
                    if (owner == null) {
                        edit.draft().remove(new Ownership(on, 0));
                    } else {
                        edit.draft().put(new Ownership(on, edit.owner(owner).id()));
                    }
                });
    }
}
