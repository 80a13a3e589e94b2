package io.lakeport.session.admin;

import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.SecurityStatement.AlterLogin;
import io.lakeport.tsql.syntax.tree.SecurityStatement.CreateLogin;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Password;
import java.util.Map;
import java.util.Optional;

/** Creates, alters and drops logins. That is for sysadmins, but for a login's change of its own password. */
record LoginStatements(Editor editor) {
    void create(CreateLogin create) {
        requireSysadmin(editor.present());
        Password password = create.password();
        String hash = password == null ? "" : Credentials.hash(create.name(), password, create.options());
        editor.change("CREATE LOGIN " + create.name(), edit -> {
            requireSysadmin(edit);
            checkFree(edit, create.name());
            Principal login =
                    Principal.of(edit.draft().newId(), Principals.SERVER, create.name(), Principal.Type.PASSWORD);
            login = create.external()
                    ? Credentials.external(login, create.options())
                    : login.identified(Principal.Type.PASSWORD, hash);
            edit.draft().put(withHome(edit, login, create.options()));
        });
    }

    void alter(AlterLogin alter) {
        Principal known = find(editor.present(), alter.name(), "alter", true);
        Password password = alter.password();
        Password old = alter.oldPassword();
        boolean knowsPassword = old != null && editor.isPassword(known, old.text());
        boolean isOwnChange = alter.enabled() == null
                && !Credentials.waivesPolicy(alter.options())
                && !alter.options().containsKey("NAME")
                && (password == null || knowsPassword);
        if ((old != null && !knowsPassword) || (password != null && known.type() != Principal.Type.PASSWORD)) {
            throw AccessError.CANNOT_FIND.with("alter", "login", alter.name());
        }
        String hash = password == null ? null : Credentials.hash(alter.name(), password, alter.options());
        String what = alter.enabled() == null
                ? (hash == null ? alter.options().toString() : "PASSWORD")
                : alter.enabled() ? "ENABLE" : "DISABLE";
        editor.change("ALTER LOGIN " + alter.name() + " " + what, edit -> {
            Principal login = withHome(edit, find(edit, alter.name(), "alter", isOwnChange), alter.options());
            Credentials.checkStillKnown(knowsPassword, known, login, "login");
            String name = alter.options().get("NAME");
            if (name != null && !name.equalsIgnoreCase(login.name())) {
                checkFree(edit, name);
            }
            login = name == null ? login : Credentials.renamed(login, name);
            login = hash == null ? login : login.identified(Principal.Type.PASSWORD, hash);
            edit.draft().put(alter.enabled() == null ? login : login.enabled(alter.enabled()));
        });
    }

    /** Its users stay, as in SQL Server, but stand for nobody: a login of the same name gets another id. */
    void drop(String name, boolean ifExists) {
        editor.change("DROP LOGIN " + name, edit -> {
            if (ifExists
                    && edit.access().isSysadmin()
                    && edit.logins().named(name).isEmpty()) {
                return;
            }
            Principal login = find(edit, name, "drop", false);
            if (login.id() == Principals.SA) {
                throw DefinitionError.SPECIAL_PRINCIPAL.with(name);
            } else if (edit.state().all(Ownership.class).stream().anyMatch(owned -> owned.owner() == login.id())) {
                throw DefinitionError.PRINCIPAL_OWNS.with("database");
            }
            edit.draft().remove(login);
            edit.draft()
                    .removeAll(edit.state().all(Grant.class).stream()
                            .filter(grant -> grant.grantee() == login.id())
                            .toList());
            edit.forget(Securable.of(login));
        });
    }

    private static Principal find(Edit edit, String name, String verb, boolean ownWillDo) {
        Optional<Principal> login = edit.logins().named(name).filter(found -> !found.isRole());
        return login.filter(found -> edit.access().isSysadmin()
                        || (ownWillDo && edit.caller().equals(new Caller.Login(found.id()))))
                .orElseThrow(() -> AccessError.CANNOT_FIND.with(verb, "login", name));
    }

    private static Principal withHome(Edit edit, Principal login, Map<String, String> options) {
        String home = options.get("DEFAULT_DATABASE");
        return home == null
                ? login
                : login.atHome(edit.catalog()
                        .database(home)
                        .orElseThrow(() -> ServerError.UNKNOWN_DATABASE.with(home))
                        .name());
    }

    private static void checkFree(Edit edit, String name) {
        if (edit.logins().named(name).isPresent()) {
            throw DefinitionError.LOGIN_EXISTS.with(name);
        }
    }

    private static void requireSysadmin(Edit edit) {
        if (!edit.access().isSysadmin()) {
            throw AccessError.NOT_PERMITTED.with();
        }
    }
}
