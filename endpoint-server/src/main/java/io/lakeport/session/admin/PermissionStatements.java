package io.lakeport.session.admin;

import io.lakeport.catalog.security.AliasProtection;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Grant.Effect;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.TableIdentity;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Permit;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Verb;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code GRANT}, {@code DENY} and {@code REVOKE}. */
record PermissionStatements(Editor editor) {
    private static final int NOT_TO_OWNER = 4624;

    void run(Permit permit) {
        SecurityStatement.Securable on = permit.on();
        if (on != null && on.kind().equals("TYPE")) {
            new TypeStatements(editor).permit(permit, on.name());
            return;
        }
        Edit present = editor.present();
        Target target = DroppedColumns.including(
                present,
                target(present, permit),
                permit.permissions().stream()
                        .filter(permission -> permit.verb() != Verb.REVOKE)
                        .flatMap(permission -> permission.columns().stream())
                        .toList());
        String permissions = Descriptions.list(permit.permissions().stream()
                .map(permission ->
                        permission.name() + (permission.columns().isEmpty() ? "" : " " + permission.columns()))
                .toList());
        editor.change(
                permit.verb() + " " + permissions + " ON " + target.noun() + " " + target.name() + " TO "
                        + Descriptions.list(permit.principals()),
                edit -> apply(edit, permit, target));
        if (permit.verb() == Verb.DENY && target.snapshot().isEmpty()) {
            // The tables of a schema or a database are known under other names from now, not from the next round.
            List<TableIdentity> seen = AliasProtection.unrecorded(
                    present.catalog(), editor.present().state());
            if (!seen.isEmpty()) {
                editor.change(
                        "Noted the tables that a DENY protects", edit -> AliasProtection.merge(edit.draft(), seen));
            }
        }
        if (permit.principals().stream()
                .flatMap(name -> principals(present, target).named(name).stream())
                .anyMatch(grantee -> isExempt(present, target, grantee))) {
            editor.notice(
                    NOT_TO_OWNER,
                    "Cannot grant, deny, or revoke permissions to sa, dbo, entity owner, information_schema, sys, or yourself.");
        }
    }

    private static Target target(Edit edit, Permit permit) {
        SecurityStatement.Securable on = permit.on();
        if (on != null) {
            return Target.resolve(edit, on);
        }
        return permission(permit.permissions().get(0)).appliesTo(Securable.Kind.SERVER)
                ? Target.of(Securable.SERVER, "server", Name.of("", 0))
                : Target.of(
                        Securable.database(edit.database().name()),
                        "database",
                        Name.of(edit.database().name(), 0));
    }

    private static void apply(Edit edit, Permit permit, Target target) {
        Rights rights = rights(edit, target);
        target.require(target.isOnServer() ? edit.access().isSysadmin() : rights.sees(target.securable()));
        target.require(target.isOnServer()
                || target.securable().database().equals(edit.database().name()));
        target.keep(edit);
        for (SecurityStatement.Permission written : permit.permissions()) {
            Permission permission = permission(written);
            if (!suits(permission, target) || (!written.columns().isEmpty() && !permission.appliesToColumns())) {
                throw DefinitionError.INCOMPATIBLE_PERMISSION.with(written.name());
            }
            for (String name : permit.principals()) {
                Principal grantee = principals(edit, target)
                        .named(name)
                        .orElseThrow(() ->
                                AccessError.CANNOT_FIND.with("find", target.isOnServer() ? "login" : "user", name));
                for (ColumnKey column : columns(edit, permit, target, written)) {
                    int grantor = grantor(rights, permit, target, permission, column);
                    if (grantee.isRole()
                            && Principals.isFixed(grantee)
                            && !grantee.name().equals("public")) {
                        throw DefinitionError.GRANT_TO_FIXED_ROLE.with();
                    } else if (!isExempt(edit, target, grantee)) {
                        Effect effect = permit.verb() == Verb.DENY
                                ? Effect.DENY
                                : permit.grantOption() ? Effect.GRANT_WITH_GRANT_OPTION : Effect.GRANT;
                        change(
                                edit,
                                permit,
                                new Grant(target.securable(), column, permission.name(), grantee.id(), grantor, effect),
                                target);
                    }
                }
            }
        }
    }

    /** Whoever controls the securable speaks as {@code dbo}, and overrules all. Anyone else can undo only their own grants. */
    private static void change(Edit edit, Permit permit, Grant wanted, Target target) {
        boolean overrules = wanted.grantor() == Principals.DBO;
        Predicate<Grant> isSameColumn = old -> old.column().equals(wanted.column())
                || (old.isOnColumn()
                        && wanted.isOnColumn()
                        && target.columns().positionOf(old.column()).isPresent()
                        && target.columns()
                                .positionOf(old.column())
                                .equals(target.columns().positionOf(wanted.column())));
        List<Grant> earlier = edit.state().find(Rights.GRANTS, wanted.on()).stream()
                .filter(old ->
                        old.grantee() == wanted.grantee() && old.permission().equals(wanted.permission()))
                .filter(old -> overrules || old.grantor() == wanted.grantor())
                .toList();
        if (permit.verb() == Verb.GRANT) {
            List<Grant> same = earlier.stream().filter(isSameColumn).toList();
            edit.draft().removeAll(same.stream().filter(Grant::denies).toList());
            boolean hadOption = same.stream()
                    .anyMatch(old -> old.key().equals(wanted.key()) && old.effect() == Effect.GRANT_WITH_GRANT_OPTION);
            edit.draft().put(hadOption ? wanted.withEffect(Effect.GRANT_WITH_GRANT_OPTION) : wanted);
            return;
        }
        List<Grant> undone = earlier.stream()
                .filter(old -> !wanted.isOnColumn() || isSameColumn.test(old))
                .toList();
        boolean passedOn = undone.stream().anyMatch(old -> old.effect() == Effect.GRANT_WITH_GRANT_OPTION);
        if (passedOn && !permit.cascade()) {
            throw DefinitionError.NEEDS_CASCADE.with();
        }
        if (permit.verb() == Verb.REVOKE && permit.grantOption()) {
            edit.draft()
                    .putAll(undone.stream()
                            .filter(old -> !old.denies())
                            .map(old -> old.withEffect(Effect.GRANT))
                            .toList());
        } else {
            edit.draft().removeAll(undone);
        }
        if (permit.verb() == Verb.DENY) {
            DroppedColumns.note(edit, target, wanted.column());
            edit.draft().put(wanted);
        }
        if (passedOn) {
            removeUnfounded(edit);
        }
    }

    /** Removes every grant whose grantor's option no longer leads back to an owner, circles of grantors included. */
    private static void removeUnfounded(Edit edit) {
        List<Grant> doubtful = new ArrayList<>(edit.state().all(Grant.class).stream()
                .filter(grant -> grant.grantor() != Principals.DBO
                        && grant.on().database().equals(edit.database().name()))
                .toList());
        edit.draft().removeAll(doubtful);
        List<Grant> founded;
        do {
            Principals users = edit.users();
            founded = doubtful.stream()
                    .filter(grant -> new Rights(
                                    users, users.byId(grant.grantor()).stream().toList())
                            .grantOptionHolder(Permission.valueOf(grant.permission()), grant.on(), grant.column())
                            .isPresent())
                    .toList();
            edit.draft().putAll(founded);
        } while (doubtful.removeAll(new HashSet<>(founded)));
    }

    private static int grantor(Rights rights, Permit permit, Target target, Permission permission, ColumnKey column) {
        Optional<Principal> named = Optional.ofNullable(permit.grantor()).map(name -> Edit.standIn(rights, name));
        Rights speaker = named.map(other -> new Rights(rights.principals(), List.of(other)))
                .orElse(rights);
        if (speaker.has(Permission.CONTROL, target.securable())) {
            return Principals.DBO;
        } else if (rights.has(Permission.CONTROL, target.securable())) {
            // With AS, a grant goes when that principal's grant option does. A script may give that option later.
            return permit.verb() == Verb.GRANT ? speaker.userId() : Principals.DBO;
        }
        return speaker.grantOptionHolder(permission, target.securable(), column)
                .filter(holder -> permit.verb() != Verb.DENY)
                .orElseThrow(() -> target.securable().kind() == Securable.Kind.DATABASE
                        ? AccessError.CANNOT_GRANT.with()
                        : target.notFound());
    }

    /** A column that is gone can still be named, to revoke what is on it. */
    private static List<ColumnKey> columns(
            Edit edit, Permit permit, Target target, SecurityStatement.Permission written) {
        if (written.columns().isEmpty()) {
            return List.of(ColumnKey.NONE);
        }
        List<ColumnKey> named = edit.state().find(Rights.GRANTS, target.securable()).stream()
                .map(Grant::column)
                .toList();
        return written.columns().stream()
                .map(name -> target.columns()
                        .named(name)
                        .or(() -> named.stream()
                                .filter(key -> permit.verb() == Verb.REVOKE
                                        && key.name().equalsIgnoreCase(name))
                                .findFirst())
                        .orElseThrow(() -> DefinitionError.INVALID_COLUMN.with(name)))
                .toList();
    }

    private static boolean suits(Permission permission, Target target) {
        boolean isRun = target.moduleKind()
                .filter(kind -> kind == Module.Kind.PROCEDURE || kind == Module.Kind.SCALAR_FUNCTION)
                .isPresent();
        boolean isRead =
                target.moduleKind().filter(kind -> kind != Module.Kind.SYNONYM).isPresent() && !isRun;
        return permission.appliesTo(target.securable().kind())
                && !(isRun && permission == Permission.SELECT)
                && !(isRead && permission == Permission.EXECUTE);
    }

    private static boolean isExempt(Edit edit, Target target, Principal grantee) {
        Rights rights = rights(edit, target);
        return (Principals.isFixed(grantee) && !grantee.isRole())
                || (!target.isOnServer()
                        && (grantee.id() == rights.userId()
                                || (!grantee.isRole() && grantee.id() == rights.ownerOf(target.securable()))));
    }

    private static Permission permission(SecurityStatement.Permission written) {
        return Permission.named(written.name())
                .orElseThrow(() -> ServerError.UNSUPPORTED.with("The permission " + written.name()));
    }

    private static Rights rights(Edit edit, Target target) {
        return target.isOnServer() ? edit.access().onServer() : edit.rights();
    }

    private static Principals principals(Edit edit, Target target) {
        return target.isOnServer() ? edit.logins() : edit.users();
    }
}
