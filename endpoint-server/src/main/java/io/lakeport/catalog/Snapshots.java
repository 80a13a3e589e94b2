package io.lakeport.catalog;

import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Module;
import io.lakeport.delta.Snapshot;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.sync.SnapshotSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The one version of each table that a statement reads.
 *
 * @param kept the versions that have been read so far
 * @param outlastStatement whether those are a transaction's or a comparison's, and so can be older than the statement
 */
public record Snapshots(SnapshotSet statement, Map<String, Snapshot> kept, boolean outlastStatement) {
    /** Starts to check the tables' logs, all at once. */
    public void prefetch(List<LakehouseTable> tables) {
        statement.prefetch(tables.stream()
                .filter(table -> !kept.containsKey(table.toString()))
                .toList());
    }

    public Snapshot current(LakehouseTable table) {
        return kept.computeIfAbsent(table.toString(), name -> statement.latest(table));
    }

    /** The version that was the newest when this statement first looked, whichever is kept. */
    public Snapshot newest(LakehouseTable table) {
        Snapshot newest = statement.latest(table);
        if (!outlastStatement) {
            kept.putIfAbsent(table.toString(), newest);
        }
        return newest;
    }

    /** For a statement of a procedure that this one compares. It keeps to the same versions, and has its own newest. */
    public Snapshots forLaterStatement() {
        return new Snapshots(new SnapshotSet(), kept, true);
    }

    /**
     * As {@link #current}, among versions that are kept for this module alone. They are all taken at once, since a procedure could otherwise
     * pair old entitlements with the rows of a table that it reads later.
     */
    public Snapshot currentFor(Module module, List<LakehouseTable> itsTables, LakehouseTable table) {
        String group = Entity.key(module.id(), itsTables);
        itsTables.forEach(one -> keep(group, one));
        return keep(group, table);
    }

    private Snapshot keep(String group, LakehouseTable table) {
        return kept.computeIfAbsent(Entity.key(group, table), name -> statement.latest(table));
    }

    public Snapshot at(LakehouseTable table, long version) {
        return statement.at(table, version);
    }

    public Snapshot at(LakehouseTable table, Instant time) {
        return statement.at(table, time);
    }
}
