package io.lakeport.catalog.security;

import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.TableIdentity;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.TableStatus;
import io.lakeport.tsql.error.server.AccessError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps protected data from being read under a second name: a renamed or copied folder, a shortcut, a shallow clone.
 * Each protected name remembers the data that it has stood for, and any other name for that data is refused to those
 * whom the protection binds.
 */
public final class AliasProtection {
    private static final int REMEMBERED = 64;

    private AliasProtection() {}

    /** @param history whether the table's past is read, which a DENY of its own can protect */
    public static void check(Access access, CatalogObject.Table table, Snapshot snapshot, boolean history) {
        Securable name = table.securable();
        Protections protections = new Protections(access.state());
        for (TableIdentity other : access.state().all(TableIdentity.class)) {
            if (!other.table().equals(name) && holdsDataOf(other, name, snapshot)) {
                Rights there = access.behindIn(other.table().database());
                boolean isBound = protections.restrict(there, other.table())
                        || (history && there.isDenied(Permission.VIEW_HISTORY, other.table()));
                if (isBound && !there.controlsDatabase() && !isHome(access.catalog(), table, other)) {
                    throw AccessError.SECOND_NAME.with(table.fullName());
                }
            }
        }
    }

    /** Of a linked table only the name is known. A change of its letter case must not shed a protection. */
    public static void checkSpelling(Access access, CatalogObject table) {
        Securable name = table.securable();
        Rights rights = access.in(name.database());
        for (TableIdentity other : access.state().all(TableIdentity.class)) {
            if (!other.table().equals(name)
                    && differOnlyInCase(other.table(), name)
                    && new Protections(access.state()).restrict(rights, other.table())
                    && !rights.controlsDatabase()) {
                throw AccessError.SECOND_NAME.with(table.fullName());
            }
        }
    }

    /** The identities that the state lacks, of the protected tables as they were last seen. */
    public static List<TableIdentity> unrecorded(Catalog catalog, State state) {
        Set<Securable> guarded = guarded(state);
        Set<String> databases = guarded.stream().map(Securable::database).collect(Collectors.toSet());
        List<TableIdentity> missing = new ArrayList<>();
        for (Lakehouse lakehouse : catalog.lakehouses().lastSeen()) {
            List<TableStatus> tables =
                    databases.contains(lakehouse.name()) ? guardedTables(lakehouse, guarded) : List.of();
            for (TableStatus status : tables) {
                Securable name = Securable.table(lakehouse.name(), status.schema(), status.name());
                Snapshot snapshot = status.snapshot();
                if (snapshot != null) {
                    TableIdentity now = identity(state, name, snapshot);
                    if (!state.get(TableIdentity.class, now.key()).equals(Optional.of(now))) {
                        missing.add(now);
                    }
                }
            }
        }
        return missing;
    }

    /** A lakehouse that is away must not keep the others' identities from being noted. */
    private static List<TableStatus> guardedTables(Lakehouse lakehouse, Set<Securable> guarded) {
        try {
            return lakehouse.watched(
                    table -> guarded.contains(Securable.table(lakehouse.name(), table.schema(), table.table()))
                            || guarded.contains(Securable.schema(lakehouse.name(), table.schema()))
                            || guarded.contains(Securable.database(lakehouse.name())));
        } catch (LakehouseException away) {
            return List.of();
        }
    }

    /** Notes a name that gets rights, and its data if that can be read. */
    public static void remember(Draft draft, Securable table, Optional<Snapshot> snapshot) {
        merge(
                draft,
                List.of(snapshot.map(seen -> identity(draft.state(), table, seen))
                        .orElse(new TableIdentity(table, List.of(), List.of()))));
    }

    /** Adds to what is known of each name. */
    public static void merge(Draft draft, List<TableIdentity> seen) {
        draft.putAll(seen.stream().map(more -> merged(draft.state(), more)).toList());
    }

    private static TableIdentity merged(State state, TableIdentity more) {
        return state.get(TableIdentity.class, more.key())
                .map(known -> new TableIdentity(
                        more.table(),
                        including(more.deltaIds(), known.deltaIds()),
                        including(more.locations(), known.locations())))
                .orElse(more);
    }

    private static TableIdentity identity(State state, Securable table, Snapshot snapshot) {
        return merged(
                state,
                new TableIdentity(
                        table,
                        List.of(snapshot.metadata().id()),
                        List.of(snapshot.location().toString())));
    }

    private static List<String> including(List<String> newest, List<String> known) {
        return known.containsAll(newest)
                ? known
                : Stream.concat(newest.stream(), known.stream())
                        .distinct()
                        .limit(REMEMBERED)
                        .toList();
    }

    /** What a DENY, a filter or a mask is on. */
    private static Set<Securable> guarded(State state) {
        Set<Securable> guarded = new HashSet<>();
        state.all(Grant.class).stream().filter(Grant::denies).forEach(grant -> guarded.add(grant.on()));
        state.all(Mask.class).forEach(mask -> guarded.add(mask.table()));
        state.all(Policy.class).forEach(policy -> policy.filters().forEach(filter -> guarded.add(filter.table())));
        state.all(Principal.class).stream()
                .filter(member -> member.roles().contains(Principals.DB_DENYDATAREADER))
                .forEach(member -> guarded.add(Securable.database(member.database())));
        return guarded;
    }

    private static boolean differOnlyInCase(Securable known, Securable name) {
        return known.database().equalsIgnoreCase(name.database())
                && known.schema().equalsIgnoreCase(name.schema())
                && known.name().equalsIgnoreCase(name.name());
    }

    private static boolean holdsDataOf(TableIdentity other, Securable name, Snapshot snapshot) {
        return differOnlyInCase(other.table(), name)
                || other.deltaIds().contains(snapshot.metadata().id())
                || other.locations().stream()
                        .map(Location::of)
                        .anyMatch(home -> folders(snapshot).anyMatch(folder -> folder.isWithin(home)));
    }

    /** Whether the other name is only a shortcut to this table's own folder, whose own rules then decide. */
    private static boolean isHome(Catalog catalog, CatalogObject.Table table, TableIdentity other) {
        Securable name = other.table();
        return !table.table().isShortcut()
                && catalog.database(name.database())
                        .flatMap(database -> database.table(name.schema(), name.name()))
                        .filter(shortcut -> shortcut.isShortcut()
                                && other.locations()
                                        .contains(table.table().location().toString()))
                        .isPresent();
    }

    /** The table's own folder, and the real folders of its files elsewhere. */
    private static Stream<Location> folders(Snapshot snapshot) {
        return Stream.concat(Stream.of(snapshot.location()), snapshot.store().outside().folders(snapshot).stream());
    }
}
