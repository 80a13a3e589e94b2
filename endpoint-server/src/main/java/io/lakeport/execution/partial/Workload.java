package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Sources;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** What a fact table has lately been asked that no rollup answered. */
final class Workload implements Cache.Item {
    private static final int MOST_QUERIES = 64;
    private static final long BYTES = 256 << 10;

    /** Rollups are built once queries have scanned the table this often, and each costs one scan of that credit. */
    private static final int SCANS_BEFORE_BUILDING = 3;

    private final Deque<Asked> asked = new ArrayDeque<>();
    private final Sources sources;
    private Leaf table;
    private long credit;

    record Asked(Rollup need, Grain slicers) {}

    Workload(Leaf table) {
        this.table = table;
        sources = new Sources(List.of(), List.of(snapshot().withFiles(List.of())));
    }

    /** Returns whether it is time to build. */
    synchronized boolean add(StarQuery query, long scannedRows) {
        List<Asked> earlier = asked.stream()
                .map(old -> new Asked(
                        new Rollup(old.need().grain().following(query.grain()), old.need().measures()),
                        old.slicers().following(query.grain())))
                .toList();
        Asked latest = new Asked(query.need(), query.slicers());
        asked.clear();
        Stream.concat(Stream.of(latest), earlier.stream()).distinct().limit(MOST_QUERIES).forEach(asked::add);
        table = query.wholeTable();
        credit += scannedRows;
        return credit >= SCANS_BEFORE_BUILDING * snapshot().estimatedRowCount();
    }

    /** Newest first. */
    synchronized List<Asked> asked() {
        return List.copyOf(asked);
    }

    /** The version that was last asked, with all its files. */
    synchronized Leaf table() {
        return table;
    }

    synchronized Snapshot snapshot() {
        return ((RowSource.Delta) table.source()).snapshot();
    }

    /** So that building never costs much more than the queries that it is to spare. */
    synchronized void noteBuilt(int rollups) {
        credit = -rollups * snapshot().estimatedRowCount();
    }

    @Override
    public long memory() {
        return BYTES;
    }

    @Override
    public Sources sources() {
        return sources;
    }
}
