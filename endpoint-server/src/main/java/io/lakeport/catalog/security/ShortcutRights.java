package io.lakeport.catalog.security;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.ShortcutTargets;
import io.lakeport.delta.OutsideFiles;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import java.util.List;

/** A shortcut, a link or a shallow clone gives no right: whoever reads one needs the rights to its target too. */
public record ShortcutRights(Access access) {
    /**
     * Only the caller's own rights count, since whoever can write a file chooses the target. They must be on the whole
     * table, since a clone can give its columns other names.
     *
     * @param history whether the table's past is read
     */
    public void require(CatalogObject.Table table, Snapshot snapshot, ShortcutTargets.Target target, boolean history) {
        require(Permission.SELECT, table, target);
        // A clone keeps the rows and columns that its source has dropped since.
        if (!holds(Permission.VIEW_HISTORY, target) && (history || !isPresent(snapshot, target))) {
            require(Permission.VIEW_HISTORY, table, target);
        }
    }

    /** Whether the caller may read the table's present rows as far as their other names are concerned. */
    public boolean allowsReading(CatalogObject.Table table, Snapshot snapshot) {
        try {
            AliasProtection.check(access, table, snapshot, false);
            targets(table, snapshot).forEach(target -> require(table, snapshot, target, false));
            return true;
        } catch (SqlException | LakehouseException refused) {
            return false;
        }
    }

    /** Whether the catalog shows the table: only to those to whom it shows each target. */
    public boolean allowsListing(CatalogObject.Table table, Snapshot snapshot) {
        try {
            return targets(table, snapshot).stream()
                    .allMatch(target -> access.mayEnter(target.database())
                            && (holds(Permission.SELECT, target) || holds(Permission.VIEW_DEFINITION, target)));
        } catch (LakehouseException targetIsAway) {
            return false;
        }
    }

    public List<ShortcutTargets.Target> targets(CatalogObject.Table table, Snapshot snapshot) {
        return new ShortcutTargets(access.catalog()).of(table, snapshot);
    }

    private void require(Permission permission, CatalogObject.Table table, ShortcutTargets.Target target) {
        if (!holds(permission, target)) {
            throw AccessError.SHORTCUT_TARGET_DENIED.with(permission.sqlName(), table.fullName(), target.fullName());
        }
    }

    private boolean holds(Permission permission, ShortcutTargets.Target target) {
        return access.mayEnter(target.database())
                && access.in(target.database().name()).has(permission, target.securable());
    }

    private static boolean isPresent(Snapshot snapshot, ShortcutTargets.Target target) {
        OutsideFiles outside = snapshot.store().outside();
        return outside.folders(snapshot).isEmpty()
                || target.table()
                        .map(source ->
                                outside.arePresentIn(snapshot, source.table().latest()))
                        .orElse(true);
    }
}
