package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.facts;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.security.Caller;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.SecurityViews;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.types.TsqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who the caller is, and who others are as far as the caller may see them. */
final class IdentityFunctions {
    /** SQL Server's fixed roles that Lakeport lacks. They have no members, and tools add up the answers. */
    private static final Set<String> ABSENT_SERVER_ROLES =
            Set.of("bulkadmin", "dbcreator", "diskadmin", "processadmin", "securityadmin", "serveradmin", "setupadmin");

    private static final Set<String> ABSENT_DATABASE_ROLES =
            Set.of("db_accessadmin", "db_backupoperator", "db_securityadmin");

    static final BuiltIn CURRENT_USER = BuiltIn.scalar("CURRENT_USER").is(IdentityFunctions::userName);
    static final BuiltIn SESSION_USER = BuiltIn.scalar("SESSION_USER").is(IdentityFunctions::userName);
    static final BuiltIn USER = BuiltIn.scalar("USER").is(IdentityFunctions::userName);
    static final BuiltIn SYSTEM_USER = BuiltIn.scalar("SYSTEM_USER").is(IdentityFunctions::loginName);

    static final BuiltIn ORIGINAL_LOGIN = BuiltIn.scalar("ORIGINAL_LOGIN")
            .is(call -> Expr.constant(SYSNAME, facts(call).originalLogin()));

    static final BuiltIn USER_NAME = BuiltIn.scalar("USER_NAME")
            .takes(0, 1)
            .is(call -> call.size() == 0 ? userName(call) : nameById(call, SecurityViews.users(catalog(call))));

    static final BuiltIn SUSER_NAME = BuiltIn.scalar("SUSER_NAME")
            .takes(0, 1)
            .is(call -> call.size() == 0 ? loginName(call) : nameById(call, SecurityViews.logins(catalog(call))));

    static final BuiltIn SUSER_SNAME = BuiltIn.scalar("SUSER_SNAME")
            .takes(0, 1)
            .is(call -> call.size() == 0
                    ? loginName(call)
                    : lookUp(
                            call,
                            SYSNAME,
                            List.of(SecurityViews.SID),
                            row -> SecurityViews.logins(catalog(call)).stream()
                                    .filter(login -> Arrays.equals(SecurityViews.sid(login), row.bytes(0)))
                                    .findFirst()
                                    .map(Principal::name)
                                    .orElse(null)));

    static final BuiltIn USER_ID = BuiltIn.scalar("USER_ID").takes(0, 1).is(IdentityFunctions::userId);
    static final BuiltIn DATABASE_PRINCIPAL_ID =
            BuiltIn.scalar("DATABASE_PRINCIPAL_ID").takes(0, 1).is(IdentityFunctions::userId);

    static final BuiltIn SUSER_ID =
            BuiltIn.scalar("SUSER_ID").takes(0, 1).is(call -> ofLogin(call, INT, login -> (long) login.id()));
    static final BuiltIn SUSER_SID =
            BuiltIn.scalar("SUSER_SID").takes(0, 1).is(call -> ofLogin(call, SecurityViews.SID, SecurityViews::sid));

    static final BuiltIn IS_MEMBER = BuiltIn.scalar("IS_MEMBER")
            .takes(1)
            .is(call -> membership(call, catalog(call).rights(), List.of()));

    static final BuiltIn IS_ROLEMEMBER = BuiltIn.scalar("IS_ROLEMEMBER")
            .takes(1, 2)
            .is(call -> membership(call, catalog(call).rights(), SecurityViews.users(catalog(call))));

    static final BuiltIn IS_SRVROLEMEMBER = BuiltIn.scalar("IS_SRVROLEMEMBER")
            .takes(1, 2)
            .is(call -> membership(call, catalog(call).access().onServer(), SecurityViews.logins(catalog(call))));

    static final BuiltIn SESSION_CONTEXT = BuiltIn.scalar("SESSION_CONTEXT")
            .takes(1)
            .is(call -> {
                if (!call.type(0).isUnicode()) {
                    throw call.invalidArgument(0);
                }
                return lookUp(
                        call,
                        TsqlType.SQL_VARIANT,
                        List.of(NVARCHAR_MAX),
                        row -> facts(call).sessionContext(row.text(0)).orElse(null));
            });

    private IdentityFunctions() {}

    /** Someone who gets in through a group alone goes by their own name. */
    private static Expr userName(Call call) {
        VisibleCatalog catalog = catalog(call);
        Optional<Principal> user = catalog.rights().principal();
        boolean isGroup = catalog.access().caller() instanceof Caller.External
                && user.filter(catalog.access()::isGroup).isPresent();
        return Expr.constant(
                SYSNAME,
                isGroup
                        ? catalog.access().loginName()
                        : user.map(Principal::name).orElse(null));
    }

    private static Expr loginName(Call call) {
        return Expr.constant(SYSNAME, catalog(call).access().loginName());
    }

    private static Expr nameById(Call call, List<Principal> visible) {
        return lookUp(
                call,
                SYSNAME,
                List.of(INT),
                row -> visible.stream()
                        .filter(principal -> principal.id() == row.integer(0))
                        .findFirst()
                        .map(Principal::name)
                        .orElse(null));
    }

    private static Expr userId(Call call) {
        return ofPrincipal(
                call, INT, catalog(call).rights(), SecurityViews.users(catalog(call)), user -> (long) user.id());
    }

    private static Expr ofLogin(Call call, TsqlType type, Function<Principal, Object> fact) {
        return ofPrincipal(call, type, catalog(call).access().onServer(), SecurityViews.logins(catalog(call)), fact);
    }

    private static Expr ofPrincipal(
            Call call, TsqlType type, Rights own, List<Principal> visible, Function<Principal, Object> fact) {
        return call.size() == 0
                ? Expr.constant(type, own.principal().map(fact).orElse(null))
                : lookUp(
                        call,
                        type,
                        List.of(NVARCHAR_MAX),
                        row -> named(visible, row.text(0)).map(fact).orElse(null));
    }

    /** 1 or 0, or NULL for a role, a member or a membership that is not known. */
    private static Expr membership(Call call, Rights own, List<Principal> visible) {
        List<Principal> groups = own.principals().all().stream()
                .filter(group -> group.isRole() || group.type() == Principal.Type.EXTERNAL_GROUP)
                .toList();
        Set<String> absent =
                own.principals().database().equals(Principals.SERVER) ? ABSENT_SERVER_ROLES : ABSENT_DATABASE_ROLES;
        return lookUp(call, INT, List.of(NVARCHAR_MAX, NVARCHAR_MAX), row -> {
            Optional<Rights> member = row.size() == 1
                    ? Optional.of(own)
                    : named(visible, row.text(1)).map(other -> new Rights(own.principals(), List.of(other)));
            Optional<Principal> role = named(groups, row.text(0));
            boolean isAbsent = role.isEmpty()
                    && member.isPresent()
                    && absent.contains(row.text(0).toLowerCase(Locale.ROOT));
            return isAbsent ? Long.valueOf(0) : isIn(member, role);
        });
    }

    private static @Nullable Long isIn(Optional<Rights> member, Optional<Principal> role) {
        return member.isEmpty()
                        || role.isEmpty()
                        || member.get().mayBeMemberOf(role.get().id())
                ? null
                : Long.valueOf(member.get().isMemberOf(role.get().id()) ? 1 : 0);
    }

    private static Optional<Principal> named(List<Principal> principals, String name) {
        return principals.stream().filter(principal -> principal.isNamed(name)).findFirst();
    }
}
