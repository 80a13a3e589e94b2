package io.lakeport.catalog.security;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Grant.Effect;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Ownership;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Schema;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.Securable.Kind;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.State.Index;
import io.lakeport.tsql.error.server.AccessError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The permissions of one user in one database, or of a login on the server. A permission on something reaches all
 * that it contains; a DENY at any level wins; and {@code dbo} and owners cannot be denied.
 */
public final class Rights {
    public static final Index<Securable, Grant> GRANTS = new Index<>(Grant.class, Grant::on);

    private static final Map<Integer, List<Permission>> GRANTED_TO_FIXED_ROLES = Map.of(
            Principals.DB_OWNER, List.of(Permission.CONTROL),
            Principals.DB_DATAREADER, List.of(Permission.SELECT),
            Principals.DB_DATAWRITER, List.of(Permission.INSERT, Permission.UPDATE, Permission.DELETE),
            Principals.DB_DDLADMIN,
                    List.of(
                            Permission.ALTER_ANY_SCHEMA,
                            Permission.CREATE_VIEW,
                            Permission.CREATE_SYNONYM,
                            Permission.CREATE_TYPE,
                            Permission.CREATE_FUNCTION,
                            Permission.CREATE_PROCEDURE,
                            Permission.REFERENCES));

    private final Principals principals;
    private final State state;
    private final List<Principal> own;
    private final Set<Integer> ids;
    private final List<Principal> presumed;
    private final Set<Integer> presumedIds;

    /** @param own the principals that the caller is, the main one first */
    public Rights(Principals principals, List<Principal> own) {
        this(principals, own, List.of());
    }

    /** @param presumed groups that the caller may be in: their DENYs bind, and their GRANTs give nothing */
    Rights(Principals principals, List<Principal> own, List<Principal> presumed) {
        this.presumed = presumed;
        presumedIds = presumed.isEmpty() ? Set.of() : principals.withRoles(presumed);
        this.principals = principals;
        this.own = own;
        state = principals.state();
        ids = principals.withRoles(own);
    }

    public Principals principals() {
        return principals;
    }

    public Optional<Principal> principal() {
        return own.stream().findFirst();
    }

    public int userId() {
        return principal().map(Principal::id).orElse(Principals.GUEST);
    }

    public String defaultSchema() {
        return own.stream()
                .map(Principal::home)
                .filter(home -> !home.isEmpty())
                .findFirst()
                .orElse(Namespace.DEFAULT_SCHEMA);
    }

    public boolean isMemberOf(int principal) {
        return ids.contains(principal);
    }

    /** Whether the caller's token leaves open that they are in this group or role. */
    public boolean mayBeMemberOf(int principal) {
        return presumedIds.contains(principal) && !isMemberOf(principal);
    }

    /** The groups whose DENYs bind the caller only because their token does not rule those groups out. */
    List<Principal> presumedDenied() {
        return presumed.stream()
                .filter(group -> principals.withRoles(List.of(group)).stream()
                        .filter(this::mayBeMemberOf)
                        .anyMatch(id -> id == Principals.DB_DENYDATAREADER
                                || state.all(Grant.class).stream()
                                        .anyMatch(grant -> grant.denies() && grant.grantee() == id)))
                .toList();
    }

    public boolean controlsDatabase() {
        return has(Permission.CONTROL);
    }

    /** A permission on the database as a whole. */
    public boolean has(Permission permission) {
        return has(permission, Securable.database(principals.database()));
    }

    public void require(Permission permission) {
        if (!has(permission)) {
            throw AccessError.DATABASE_DENIED.with(permission.sqlName(), principals.database());
        }
    }

    public boolean has(Permission permission, Securable on) {
        return hasOnColumn(permission, on, column -> false, column -> false);
    }

    /** The predicates say which of the columns named in grants, and in denials, are the one in question. */
    public boolean hasOnColumn(
            Permission permission, Securable on, Predicate<ColumnKey> granted, Predicate<ColumnKey> denied) {
        if (owns(on)) {
            return true;
        }
        List<Grant> grants = applying(permission, on)
                .filter(grant -> !grant.isOnColumn() || (grant.denies() ? denied : granted).test(grant.column()))
                .toList();
        return !grants.isEmpty() && grants.stream().noneMatch(Grant::denies);
    }

    /** Whether it is held on the whole, or granted on at least one column. */
    public boolean hasOnAnyColumn(Permission permission, Securable on) {
        return hasOnColumn(permission, on, column -> true, column -> false);
    }

    public boolean isDenied(Permission permission, Securable on) {
        return denials(permission, on).anyMatch(grant -> !grant.isOnColumn());
    }

    /** The DENYs that bind the caller, those on columns included. */
    public Stream<Grant> denials(Permission permission, Securable on) {
        return owns(on) ? Stream.empty() : applying(permission, on).filter(Grant::denies);
    }

    /** The user or role of the caller's that may pass the permission on, by a grant option. */
    public Optional<Integer> grantOptionHolder(Permission permission, Securable on, ColumnKey column) {
        Predicate<ColumnKey> isMeant = named -> named.equals(column);
        boolean isHeld =
                hasOnColumn(permission, on, isMeant, column.equals(ColumnKey.NONE) ? named -> true : column::mayBe);
        return applying(permission, on)
                .filter(grant -> isHeld && grant.effect() == Effect.GRANT_WITH_GRANT_OPTION)
                .filter(grant -> !grant.isOnColumn() || isMeant.test(grant.column()))
                .map(Grant::grantee)
                .findFirst();
    }

    /** Whether the catalog shows it: the caller holds some permission on it. */
    public boolean sees(Securable on) {
        return owns(on)
                || (!isDenied(Permission.VIEW_DEFINITION, on)
                        && Stream.of(Permission.values())
                                .anyMatch(permission ->
                                        permission.appliesTo(on.kind()) && hasOnAnyColumn(permission, on)));
    }

    public boolean seesDefinitionOf(Securable on) {
        return has(Permission.VIEW_DEFINITION, on)
                || (has(Permission.ALTER, on) && !isDenied(Permission.VIEW_DEFINITION, on));
    }

    /** An object belongs to the owner of its schema, unless it has been given to another. */
    public int ownerOf(Securable on) {
        return levels(on).stream()
                .filter(level -> level.kind() != Kind.DATABASE && reaches(level, on))
                .flatMap(level -> state.get(Ownership.class, level.key()).stream())
                .map(Ownership::owner)
                .findFirst()
                .orElse(Principals.DBO);
    }

    private boolean owns(Securable on) {
        if (principals.database().equals(Principals.SERVER)) {
            return isMemberOf(Principals.SYSADMIN);
        }
        return isMemberOf(Principals.DBO)
                || levels(on).stream()
                        .filter(level -> level.kind() != Kind.DATABASE && reaches(level, on))
                        .anyMatch(level -> state.get(Ownership.class, level.key())
                                .filter(owned -> isMemberOf(owned.owner()))
                                .isPresent());
    }

    private Stream<Grant> applying(Permission wanted, Securable on) {
        return levels(on).stream()
                .flatMap(level -> Stream.concat(state.find(GRANTS, level).stream(), fixedGrants(level)))
                .filter(grant -> grant.denies()
                        ? isMemberOf(grant.grantee()) || mayBeMemberOf(grant.grantee())
                        : isMemberOf(grant.grantee()) && reaches(grant.on(), on))
                .filter(grant -> Permission.valueOf(grant.permission())
                        .covers(wanted, grant.on().kind(), on.kind()));
    }

    private Stream<Grant> fixedGrants(Securable level) {
        if (level.kind() != Kind.DATABASE) {
            return Stream.empty();
        }
        Stream<Grant> granted = GRANTED_TO_FIXED_ROLES.entrySet().stream()
                .filter(role -> isMemberOf(role.getKey()))
                .flatMap(role -> role.getValue().stream()
                        .map(permission -> fixedGrant(level, permission, role.getKey(), Effect.GRANT)));
        return Stream.concat(
                granted, Stream.of(fixedGrant(level, Permission.SELECT, Principals.DB_DENYDATAREADER, Effect.DENY)));
    }

    private static Grant fixedGrant(Securable database, Permission permission, int role, Effect effect) {
        return new Grant(database, ColumnKey.NONE, permission.name(), role, Principals.DBO, effect);
    }

    /** See {@link Schema#holdsTables}. */
    private boolean reaches(Securable level, Securable on) {
        return level.kind() != Kind.SCHEMA
                || on.kind() != Kind.TABLE
                || state.get(Schema.class, Entity.key(level.database(), level.schema()))
                        .map(Schema::holdsTables)
                        .orElse(true);
    }

    /** The securable, then all that contain it. */
    private List<Securable> levels(Securable on) {
        List<Securable> levels = new ArrayList<>(List.of(on));
        if (on.kind() == Kind.TABLE) {
            levels.add(Securable.schema(on.database(), on.schema()));
        } else if (on.kind() == Kind.MODULE) {
            Modules.byId(state, on.id())
                    .map(Module::schema)
                    .ifPresent(schema -> levels.add(Securable.schema(on.database(), schema)));
        }
        if (on.kind() != Kind.DATABASE && !on.database().equals(Principals.SERVER)) {
            levels.add(Securable.database(on.database()));
        }
        return levels;
    }
}
