package io.lakeport.session.admin;

import static java.util.Objects.requireNonNull;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.SecurityStatement.AlterUser;
import io.lakeport.tsql.syntax.tree.SecurityStatement.CreateUser;
import io.lakeport.tsql.syntax.tree.SecurityStatement.DropPrincipal;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Password;
import io.lakeport.tsql.syntax.tree.SecurityStatement.PrincipalKind;
import java.util.Locale;
import java.util.Optional;

/** Creates, alters and drops the users of a database. Roles are dropped here too. */
record UserStatements(Editor editor) {
    void create(CreateUser create) {
        requireAlterAnyUser(editor.present());
        Password password = create.password();
        String hash = password == null ? "" : Credentials.hash(create.name(), password, create.options());
        editor.change("CREATE USER " + create.name(), edit -> {
            requireAlterAnyUser(edit);
            checkFree(edit, create.name());
            Principal user = Principal.of(
                            edit.draft().newId(), edit.database().name(), create.name(), Principal.Type.MAPPED)
                    .atHome(create.options().getOrDefault("DEFAULT_SCHEMA", ""));
            edit.draft()
                    .put(
                            switch (create.source()) {
                                case LOGIN -> user.mappedTo(freeLogin(edit, requireNonNull(create.login())));
                                case WITHOUT_LOGIN -> user;
                                case PASSWORD -> user.identified(Principal.Type.PASSWORD, hash);
                                case EXTERNAL_PROVIDER -> Credentials.external(user, create.options());
                            });
            edit.draft()
                    .put(new Grant(
                            Securable.database(user.database()),
                            ColumnKey.NONE,
                            Permission.CONNECT.name(),
                            user.id(),
                            Principals.DBO,
                            Grant.Effect.GRANT));
        });
    }

    void alter(AlterUser alter) {
        Password password = alter.password();
        Password old = alter.oldPassword();
        Principal known = alterable(editor.present(), alter.name());
        boolean knowsPassword = old != null && editor.isPassword(known, old.text());
        String hash = password == null ? null : Credentials.hash(alter.name(), password, alter.options());
        editor.change("ALTER USER " + alter.name() + " " + (hash == null ? alter.options() : "PASSWORD"), edit -> {
            Principal user = alterable(edit, alter.name());
            Credentials.checkStillKnown(knowsPassword, known, user, "user");
            String name = alter.options().get("NAME");
            String login = alter.options().get("LOGIN");
            // Each of these hands the user's rights, or the rows that a filter keeps for their name, to someone else.
            boolean changesWho = name != null || login != null || (hash != null && !knowsPassword);
            if (((changesWho || Credentials.waivesPolicy(alter.options()))
                            && !edit.rights().controlsDatabase())
                    || (old != null && !knowsPassword)
                    || (hash != null && user.type() != Principal.Type.PASSWORD)
                    || (login != null && user.type() != Principal.Type.MAPPED)) {
                throw AccessError.CANNOT_FIND.with("alter", "user", alter.name());
            }
            if (name != null && !name.equalsIgnoreCase(user.name())) {
                checkFree(edit, name);
            }
            user = name == null ? user : Credentials.renamed(user, name);
            user = login == null ? user : user.mappedTo(freeLogin(edit, login));
            user = hash == null ? user : user.identified(Principal.Type.PASSWORD, hash);
            String home = alter.options().get("DEFAULT_SCHEMA");
            edit.draft().put(home == null ? user : user.atHome(home.equals("NULL") ? "" : home));
        });
    }

    void drop(DropPrincipal drop) {
        boolean isRole = drop.kind() == PrincipalKind.ROLE;
        editor.change("DROP " + drop.kind() + " " + drop.name(), edit -> {
            Rights rights = edit.rights();
            Optional<Principal> found =
                    edit.users().named(drop.name()).filter(principal -> principal.isRole() == isRole);
            if (found.isEmpty() && drop.ifExists()) {
                return;
            }
            Principal dropped = found.filter(principal -> !Principals.isFixed(principal))
                    .filter(principal -> rights.has(isRole ? Permission.ALTER_ANY_ROLE : Permission.ALTER_ANY_USER)
                            || rights.has(Permission.CONTROL, Securable.of(principal)))
                    .orElseThrow(() -> AccessError.CANNOT_FIND.with(
                            "drop", drop.kind().name().toLowerCase(Locale.ROOT), drop.name()));
            checkUnused(edit, dropped);
            edit.draft().remove(dropped);
            edit.draft()
                    .removeAll(edit.state().all(Grant.class).stream()
                            .filter(grant -> grant.grantee() == dropped.id())
                            .toList());
            edit.forget(Securable.of(dropped));
        });
    }

    static void checkFree(Edit edit, String name) {
        if (edit.users().named(name).isPresent()) {
            throw DefinitionError.PRINCIPAL_EXISTS.with(name);
        }
    }

    private static void checkUnused(Edit edit, Principal principal) {
        int id = principal.id();
        for (Ownership owned : edit.state().all(Ownership.class)) {
            if (owned.owner() == id && !owned.of().equals(Securable.of(principal))) {
                throw DefinitionError.PRINCIPAL_OWNS.with(
                        owned.of().kind().name().toLowerCase(Locale.ROOT));
            }
        }
        if (edit.users().all().stream().anyMatch(member -> member.roles().contains(id))) {
            throw DefinitionError.ROLE_HAS_MEMBERS.with();
        } else if (edit.names().modules().stream()
                .anyMatch(module -> module.bindings().executeAs() == id)) {
            throw DefinitionError.IS_EXECUTION_CONTEXT.with();
        } else if (edit.state().all(Grant.class).stream()
                .anyMatch(grant -> grant.grantor() == id && grant.grantee() != id)) {
            throw DefinitionError.PRINCIPAL_HAS_GRANTED.with();
        }
    }

    private static Principal alterable(Edit edit, String name) {
        Rights rights = edit.rights();
        return edit.users()
                .named(name)
                .filter(user -> !user.isRole() && !Principals.isFixed(user))
                .filter(user -> (rights.userId() == user.id() && user.type() != Principal.Type.EXTERNAL_GROUP)
                        || rights.has(Permission.ALTER_ANY_USER)
                        || rights.has(Permission.ALTER, Securable.of(user)))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with("alter", "user", name));
    }

    private static int freeLogin(Edit edit, String name) {
        Principal login = edit.logins()
                .named(name)
                .filter(found -> !found.isRole())
                .orElseThrow(() -> DefinitionError.NOT_A_LOGIN.with(name));
        if (login.id() == Principals.SA) {
            throw DefinitionError.SPECIAL_PRINCIPAL.with(name);
        }
        edit.users().ofLogin(login.id()).stream().findFirst().ifPresent(user -> {
            throw DefinitionError.LOGIN_HAS_USER.with(user.name());
        });
        return login.id();
    }

    private static void requireAlterAnyUser(Edit edit) {
        if (!edit.rights().has(Permission.ALTER_ANY_USER)) {
            throw AccessError.NOT_PERMITTED.with();
        }
    }
}
