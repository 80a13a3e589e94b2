package io.lakeport.catalog.script;

import static io.lakeport.catalog.script.Quoting.name;
import static io.lakeport.catalog.script.Quoting.text;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.VisibleCatalog;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Users and roles, and the logins that the users stand for. */
record PrincipalScript(VisibleCatalog catalog) {
    /** One batch each. */
    List<String> definitions() {
        return stored().map(principal -> principal.isRole()
                        ? ifMissing(principal, "CREATE ROLE " + name(principal.name()) + ";")
                        : user(principal))
                .toList();
    }

    List<String> memberships() {
        return members().map(item -> item.definition() + ";").sorted().toList();
    }

    Stream<Item> items() {
        return Stream.concat(
                members(),
                stored().map(principal -> new Item(
                        principal.isRole() ? Item.Kind.ROLE : Item.Kind.USER,
                        name(principal.name()),
                        principal.home(),
                        (principal.isRole() ? "DROP ROLE " : "DROP USER ") + name(principal.name()))));
    }

    private Stream<Item> members() {
        Principals all = catalog.rights().principals();
        return stored().flatMap(member -> member.roles().stream()
                .flatMap(role -> all.byId(role).stream())
                .map(role -> new Item(
                        Item.Kind.MEMBERSHIP,
                        name(member.name()) + " in " + name(role.name()),
                        "ALTER ROLE " + name(role.name()) + " ADD MEMBER " + name(member.name()),
                        "ALTER ROLE " + name(role.name()) + " DROP MEMBER " + name(member.name()))));
    }

    private Stream<Principal> stored() {
        return catalog.rights().principals().all().stream()
                .filter(principal -> !Principals.isFixed(principal))
                .sorted(Comparator.comparing(Principal::isRole).thenComparing(Principal::name));
    }

    private String user(Principal user) {
        Optional<Principal> login = new Principals(catalog.access().state(), Principals.SERVER).byId(user.login());
        String start = "CREATE USER " + name(user.name());
        String create = user.type() != Principal.Type.MAPPED
                ? withCredential(start, user)
                : start + login.map(found -> " FOR LOGIN " + name(found.name())).orElse(" WITHOUT LOGIN") + ";";
        // A new user may connect, whether or not this one may.
        boolean connects = catalog.access().state().find(Rights.GRANTS, Securable.database(user.database())).stream()
                .anyMatch(grant -> grant.grantee() == user.id()
                        && grant.grantor() == Principals.DBO
                        && grant.permission().equals(Permission.CONNECT.name()));
        return login.map(found -> login(found) + "\n").orElse("")
                + ifMissing(user, connects ? create : create + "\nREVOKE CONNECT FROM " + name(user.name()) + ";")
                + (user.home().isEmpty()
                        ? ""
                        : "\nALTER USER " + name(user.name()) + " WITH DEFAULT_SCHEMA = " + name(user.home()) + ";");
    }

    /** Others cannot tell a login that is missing from one that they may not see. */
    private static String login(Principal login) {
        return when(
                "SUSER_ID(" + text(login.name()) + ") IS NULL AND IS_SRVROLEMEMBER('sysadmin') = 1",
                withCredential("CREATE LOGIN " + name(login.name()), login)
                        + (login.disabled() ? "\nALTER LOGIN " + name(login.name()) + " DISABLE;" : ""));
    }

    private static String withCredential(String create, Principal principal) {
        if (principal.type() == Principal.Type.PASSWORD) {
            return "DECLARE @create nvarchar(max) = " + text(create + " WITH PASSWORD = '")
                    + " + CONVERT(varchar(64), CRYPT_GEN_RANDOM(32), 2) + N'''';\nEXEC (@create);\nPRINT "
                    + text("Set a password for " + principal.name() + ": nobody knows the one that it has.") + ";";
        }
        StringJoiner options = new StringJoiner(", ", " WITH ", "").setEmptyValue("");
        if (!principal.credential().isEmpty()) {
            options.add("OBJECT_ID = " + text(principal.credential()));
        }
        if (principal.type() == Principal.Type.EXTERNAL_GROUP) {
            options.add("TYPE = X");
        }
        return create + " FROM EXTERNAL PROVIDER" + options + ";";
    }

    private static String ifMissing(Principal principal, String statements) {
        return when("DATABASE_PRINCIPAL_ID(" + text(principal.name()) + ") IS NULL", statements);
    }

    /** Not indented, as a name may hold a line break. */
    private static String when(String condition, String statements) {
        return "IF " + condition + (statements.contains("\n") ? "\nBEGIN\n" + statements + "\nEND;" : " " + statements);
    }
}
