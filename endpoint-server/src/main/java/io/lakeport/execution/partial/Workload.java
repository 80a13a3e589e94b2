package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Sources;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a fact table has lately been asked that no rollup answered. */
final class Workload implements Cache.Item {
    private static final int MOST_QUERIES = 64;
    private static final long BYTES = 256 << 10;

    /** Rollups are built once queries have scanned the table this often, and each costs one scan of that credit. */
    private static final int SCANS_BEFORE_BUILDING = 3;

    private final Deque<Asked> asked = new ArrayDeque<>();

    private Leaf table;
    private long credit;

    record Asked(Rollup need, Grain slicers) {}

    Workload(Leaf table) {
        this.table = table;
    }

    /** Returns whether it is time to build. */
    synchronized boolean add(StarQuery query, long scannedRows) {
        asked.addFirst(new Asked(query.need(), query.slicers()));
        if (asked.size() > MOST_QUERIES) {
            asked.removeLast();
        }
        table = query.wholeTable();
        credit += scannedRows;
        return credit >= SCANS_BEFORE_BUILDING * snapshot().estimatedRowCount();
    }

    /** Newest first. */
    synchronized List<Asked> asked() {
        return List.copyOf(asked);
    }

    /**
     * Moves to the latest versions, whichever were asked for, and forgets the queries that cannot follow. Returns the
     * table, unless it has been defined anew.
     */
    Optional<Leaf> moveToLatest(Function<String, Optional<Snapshot>> lookUp) {
        Map<String, Optional<Snapshot>> found = new HashMap<>();
        Function<Snapshot, Optional<Snapshot>> latest = old -> found.computeIfAbsent(old.tableName(), lookUp)
                .filter(now -> now.store().equals(old.store())
                        && now.schema().equals(old.schema())
                        && now.partitionColumns().equals(old.partitionColumns()));
        // Storage is asked outside the lock, for which statements wait.
        List<Asked> before = asked();
        List<Asked> moved = before.stream()
                .flatMap(old -> old.need().grain().at(latest).stream()
                        .map(grain -> new Asked(
                                new Rollup(grain, old.need().measures()),
                                old.slicers().at(latest).orElse(Grain.NONE))))
                .toList();
        Optional<Snapshot> facts = latest.apply(snapshot());
        synchronized (this) {
            asked.clear();
            asked.addAll(moved);
            return facts.map(now ->
                    table.withSource(new RowSource.Delta(now, ((RowSource.Delta) table.source()).stringLength())));
        }
    }

    synchronized Snapshot snapshot() {
        return ((RowSource.Delta) table.source()).snapshot();
    }

    /** A scan that a rollup has spared counts too, so that a report's next miss is mended at once. */
    synchronized void noteAnswered() {
        long rows = snapshot().estimatedRowCount();
        credit = Math.min(credit + rows, Math.max(credit, SCANS_BEFORE_BUILDING * rows));
    }

    /** So that building never costs much more than the queries that it is to spare. */
    synchronized void noteBuilt(int scans) {
        credit = -scans * snapshot().estimatedRowCount();
    }

    @Override
    public long memory() {
        return BYTES;
    }

    @Override
    public synchronized Sources sources() {
        List<Snapshot> tables = new ArrayList<>(List.of(snapshot()));
        asked.forEach(query -> query.need().grain().dimensions().keySet().forEach(join -> tables.add(join.table())));
        return new Sources(
                List.of(),
                tables.stream()
                        .distinct()
                        .map(version -> version.withFiles(List.of()))
                        .toList());
    }
}
