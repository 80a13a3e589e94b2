package io.lakeport.catalog.script;

import static io.lakeport.catalog.script.Quoting.name;
import static io.lakeport.catalog.script.Quoting.text;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.system.VisibleCatalog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Owners, grants and denials. */
record RightsScript(VisibleCatalog catalog) {
    /** A change of owner takes the grants along, so an owner who is right stays. */
    List<String> owners() {
        return ownerships()
                .map(owned -> "IF NOT EXISTS (SELECT 1 FROM " + ownerColumn(owned.of()) + " = DATABASE_PRINCIPAL_ID("
                        + text(principal(owned.owner()).name()) + "))\n  ALTER AUTHORIZATION" + on(owned.of()) + " TO "
                        + name(principal(owned.owner()).name()) + ";")
                .sorted()
                .toList();
    }

    /** A DENY wipes what was said before on its securable and its columns, so those come first, the widest foremost. */
    List<String> permissions() {
        return grants().map(grant -> Map.entry(grant.denies() ? (grant.isOnColumn() ? 1 : 0) : 2, statement(grant)))
                .sorted(Map.Entry.<Integer, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(Map.Entry::getValue)
                .toList();
    }

    Stream<Item> items() {
        return Stream.concat(
                grants().map(grant -> new Item(
                        Item.Kind.PERMISSION,
                        statement(grant).replaceFirst(";$", ""),
                        "",
                        "REVOKE " + subject(grant) + " FROM "
                                + name(principal(grant.grantee()).name()) + " CASCADE" + grantor(grant))),
                ownerships()
                        .map(owned -> new Item(
                                Item.Kind.OWNER,
                                on(owned.of()).substring(" ON ".length()),
                                principal(owned.owner()).name(),
                                "ALTER AUTHORIZATION" + on(owned.of())
                                        + (isObject(owned.of()) ? " TO SCHEMA OWNER" : " TO dbo"))));
    }

    private Stream<Ownership> ownerships() {
        return state().all(Ownership.class).stream()
                .filter(owned -> isScripted(owned.of()) && owned.of().kind() != Securable.Kind.DATABASE)
                .filter(owned -> owned.owner() != Principals.DBO || isObject(owned.of()));
    }

    private Stream<Grant> grants() {
        return state().all(Grant.class).stream()
                .filter(grant -> isScripted(grant.on()) && !isToOwner(grant) && !wouldLiftDenial(grant));
    }

    private String subject(Grant grant) {
        return Permission.valueOf(grant.permission()).sqlName() + on(grant.on()) + columnOf(grant);
    }

    private String grantor(Grant grant) {
        return grant.grantor() == Principals.DBO
                ? ""
                : " AS " + name(principal(grant.grantor()).name());
    }

    private String statement(Grant grant) {
        String ending = switch (grant.effect()) {
            case GRANT -> "";
            case GRANT_WITH_GRANT_OPTION -> " WITH GRANT OPTION";
            case DENY -> meetsGrantOption(grant) ? " CASCADE" : "";
        };
        return (grant.denies() ? "DENY " : "GRANT ") + subject(grant) + " TO "
                + name(principal(grant.grantee()).name()) + ending + grantor(grant) + ";";
    }

    private boolean meetsGrantOption(Grant denial) {
        return state().find(Rights.GRANTS, denial.on()).stream()
                .anyMatch(grant -> grant.effect() == Grant.Effect.GRANT_WITH_GRANT_OPTION
                        && grant.grantee() == denial.grantee()
                        && grant.permission().equals(denial.permission()));
    }

    /** Its grantor has gained control since. Given again, it would overrule the DENY that now keeps it from counting. */
    private boolean wouldLiftDenial(Grant grant) {
        return grant.grantor() != Principals.DBO
                && state().find(Rights.GRANTS, grant.on()).stream()
                        .anyMatch(other -> other.denies()
                                && other.grantee() == grant.grantee()
                                && other.permission().equals(grant.permission())
                                && other.isOnColumn() == grant.isOnColumn()
                                && columnOf(other).equals(columnOf(grant)))
                && new Rights(catalog.rights().principals(), List.of(principal(grant.grantor())))
                        .has(Permission.CONTROL, grant.on());
    }

    private String columnOf(Grant grant) {
        return grant.isOnColumn() ? " (" + new TableScript(catalog).column(grant.on(), grant.column()) + ")" : "";
    }

    /** These are from before the grantee owned it. They mean nothing, and cannot be given again. */
    private boolean isToOwner(Grant grant) {
        return !principal(grant.grantee()).isRole()
                && grant.grantee() == catalog.rights().ownerOf(grant.on());
    }

    private String on(Securable on) {
        return switch (on.kind()) {
            case SERVER, DATABASE -> "";
            case SCHEMA -> " ON SCHEMA::" + name(on.schema());
            case TABLE, MODULE -> " ON " + object(on);
            case PRINCIPAL ->
                (principal(on.id()).isRole() ? " ON ROLE::" : " ON USER::")
                        + name(principal(on.id()).name());
        };
    }

    /** The start of a query for the row that names its owner. */
    private String ownerColumn(Securable of) {
        if (isObject(of)) {
            return "sys.objects WHERE object_id = OBJECT_ID(" + text(object(of)) + ") AND principal_id";
        }
        return of.kind() == Securable.Kind.SCHEMA
                ? "sys.schemas WHERE name = " + text(of.schema()) + " AND principal_id"
                : "sys.database_principals WHERE name = "
                        + text(principal(of.id()).name()) + " AND owning_principal_id";
    }

    private String object(Securable object) {
        return module(object)
                .map(module -> name(module.schema(), module.name()))
                .orElseGet(() -> name(object.schema(), object.name()));
    }

    private boolean isScripted(Securable on) {
        return on.database().equals(catalog.database().name())
                && module(on).filter(ModuleScript::isHidden).isEmpty();
    }

    private static boolean isObject(Securable on) {
        return on.kind() == Securable.Kind.TABLE || on.kind() == Securable.Kind.MODULE;
    }

    private Optional<Module> module(Securable on) {
        return on.kind() == Securable.Kind.MODULE ? Modules.byId(state(), on.id()) : Optional.empty();
    }

    private Principal principal(int id) {
        return catalog.rights().principals().byId(id).orElseThrow();
    }

    private State state() {
        return catalog.access().state();
    }
}
