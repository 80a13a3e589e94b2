package io.lakeport.sync;

import io.lakeport.delta.Snapshot;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.sync.Discovery.Found;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of Delta tables, served as one database. */
public final class Lakehouse {
    private final String name;
    private final Location location;
    private final Sandbox storage;
    private final StorageThreads threads;
    private final Discovery discovery;
    private final Sweep<TableSource> folderSweep;
    private final Sweep<LakehouseTable> tableSweep;
    private final Sweep<LakehouseTable> watcherSweep;
    /** What each entry of {@code Tables} held when it last answered. */
    private final Map<TableSource, List<Found>> foundByEntry = new ConcurrentHashMap<>();

    private final Map<TableName, LakehouseTable> tables = new ConcurrentHashMap<>();
    /** Counts the tables that have come or gone, each after the fact. */
    private final AtomicLong changes = new AtomicLong();

    private final Pace storePace = new Pace(System.nanoTime());
    private volatile Listing listing = new Listing(0, List.of());
    private volatile boolean listed;
    /** Why the store could not be listed at the last try. */
    private volatile @Nullable LakehouseException outage;

    private record Listing(long changes, List<TableName> names) {}

    Lakehouse(String name, Location location, Sandbox storage, StorageThreads threads) {
        this.name = name;
        this.location = location;
        this.storage = storage;
        this.threads = threads;
        discovery = new Discovery(storage, location);
        int width = location.isLocal() ? 1 : Fanout.WIDTH;
        folderSweep = new Sweep<>(threads, width, this::visit);
        tableSweep = new Sweep<>(threads, width, LakehouseTable::sync);
        watcherSweep = new Sweep<>(threads, width, LakehouseTable::poll);
    }

    public String name() {
        return name;
    }

    public Location location() {
        return location;
    }

    /** Every table as last seen, by schema and name. Only a table that was never looked at is waited for. */
    public List<TableStatus> tables() {
        awaitFirstListing();
        List<LakehouseTable> unseen =
                tables.values().stream().filter(table -> !table.wasSynced()).toList();
        if (!unseen.isEmpty()) {
            tableSweep.over(unseen);
            tableSweep.awaitSlowVisits();
        }
        return new TreeMap<>(tables)
                .values().stream()
                        .filter(table -> !table.isGone())
                        .map(LakehouseTable::status)
                        .toList();
    }

    /** The newest snapshots that are known, without a look at storage. */
    Optional<LakehouseTable> tableNamed(String fullName) {
        return tables.values().stream()
                .filter(table -> table.toString().equals(fullName))
                .findAny();
    }

    Stream<Snapshot> knownSnapshots() {
        return tables.values().stream()
                .filter(LakehouseTable::wasSynced)
                .flatMap(table -> Stream.ofNullable(table.status().snapshot()));
    }

    /** One table as last seen, by its exact name. It is waited for only if it was never looked at. */
    public Optional<TableStatus> status(TableName name) {
        return Optional.ofNullable(tables.get(name)).map(table -> table.wasSynced() ? table.status() : table.refresh());
    }

    /** The names of the tables as last seen, sorted: the same list until they change. It reads no log. */
    public List<TableName> tableNames() {
        awaitFirstListing();
        long now = changes.get();
        Listing last = listing;
        if (last.changes() != now) {
            last = new Listing(
                    now,
                    tables.entrySet().stream()
                            .filter(table -> !table.getValue().isGone())
                            .map(Map.Entry::getKey)
                            .sorted()
                            .toList());
            listing = last;
        }
        return last.names();
    }

    /** Looks at every folder and every log now, and returns the new listing. */
    public List<TableStatus> refresh() {
        // A visit that is under way may have begun before the change that the caller made.
        folderSweep.awaitSlowVisits();
        discover(true);
        tableSweep.awaitSlowVisits();
        tableSweep.over(tables.values());
        tableSweep.awaitSlowVisits();
        return tables();
    }

    /** The table of exactly this name, else the only one in another letter case. An unknown name is looked for. */
    public Optional<LakehouseTable> find(String schema, String table) {
        TableName wanted = new TableName(schema, table);
        LakehouseTable known = tables.get(wanted);
        if (known != null && !known.isGone()) {
            return Optional.of(known);
        }
        Map<TableName, Found> matches = winners(threads.call(() -> lookFor(wanted)));
        outage = null;
        if (matches.containsKey(wanted)) {
            return Optional.of(tableFor(matches.get(wanted)));
        }
        return matches.size() == 1 ? matches.values().stream().findAny().map(this::tableFor) : Optional.empty();
    }

    /**
     * A sentence on what a name that {@link #find} does not know may have meant. It tells of the lakehouse's folders,
     * so it is not for every user.
     */
    public Optional<String> explainMissing(String schema, String table) {
        TableName wanted = new TableName(schema, table);
        try {
            return threads.call(() -> {
                Collection<TableName> spellings = winners(lookFor(wanted)).keySet();
                return spellings.size() > 1
                        ? Optional.of("Several tables differ from it only in letter case: " + spellings + ".")
                        : new MissingTable(storage, location, wanted).explain(discovery.tablesFolder());
            });
        } catch (LakehouseException unreadable) {
            return Optional.empty();
        }
    }

    /** One round of the watcher. It leaves slow folders and tables behind. */
    void poll() {
        long before = changes.get();
        if (storePace.isDue(System.nanoTime())) {
            try {
                discover(false, any -> true);
            } finally {
                storePace.looked(System.nanoTime(), changes.get() != before || !listed);
            }
        } else if (location.isLocal()) {
            discover(false, entry -> !discovery.leadsToStore(entry));
        }
        watcherSweep.over(tables.values().stream().filter(LakehouseTable::isDue).toList());
    }

    void noteOutage(@Nullable LakehouseException failure) {
        outage = failure;
    }

    /** During an outage the watcher does the trying, so that work on all lakehouses is not held up by one. */
    private void awaitFirstListing() {
        LakehouseException known = outage;
        if (!listed) {
            if (known != null) {
                throw known.kind().because(known.reason(), known);
            }
            discover(true);
        }
    }

    void addFilesTo(CurrentFiles current) {
        if (!listed) {
            current.addUnknown(location);
        }
        tables.values().forEach(table -> table.addFilesTo(current, location));
    }

    private void visit(TableSource entry) {
        try {
            foundByEntry.put(entry, discovery.tablesAt(entry, any -> true, this::isKnown));
        } catch (LakehouseException failure) {
            if (failure.isOutage()) {
                // What it held stays. If that is not known, it is listed as a table, so that its error can be seen.
                foundByEntry.putIfAbsent(entry, Discovery.asTable(entry));
            }
            throw failure;
        }
    }

    private boolean isKnown(Found found) {
        LakehouseTable known = tables.get(found.name());
        return known != null
                && known.source().equals(found.source())
                && known.wasSynced()
                && known.status().error() == null;
    }

    private List<Found> lookFor(TableName wanted) {
        boolean defaultSchema = wanted.schema().equalsIgnoreCase(Discovery.DEFAULT_SCHEMA);
        Predicate<String> table = entry -> startsWithIgnoreCase(entry, wanted.table());
        List<Found> found = new ArrayList<>();
        for (TableSource entry : discovery.entries(
                entry -> startsWithIgnoreCase(entry, wanted.schema()) || (defaultSchema && table.test(entry)))) {
            if (Discovery.schemaName(entry.name()).equalsIgnoreCase(wanted.schema())
                    || (defaultSchema && entry.name().equalsIgnoreCase(wanted.table()))) {
                found.addAll(discovery.tablesAt(entry, table, this::isKnown));
            }
        }
        found.removeIf(candidate -> !candidate.name().equalsIgnoreCase(wanted));
        return found;
    }

    private static boolean startsWithIgnoreCase(String text, String prefix) {
        return text.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    private void discover(boolean waitForSlowFolders) {
        discover(waitForSlowFolders, any -> true);
    }

    private void discover(boolean waitForSlowFolders, Predicate<TableSource> isDue) {
        // A table that a query finds while this runs must not be dropped for being absent here.
        Map<TableName, LakehouseTable> before = new HashMap<>(tables);
        List<TableSource> entries = allEntries();
        foundByEntry.keySet().retainAll(new HashSet<>(entries));
        folderSweep.over(entries.stream().filter(isDue).toList());
        if (waitForSlowFolders) {
            folderSweep.awaitSlowVisits();
        }
        Map<TableName, Found> found =
                winners(foundByEntry.values().stream().flatMap(List::stream).toList());
        found.values().forEach(this::tableFor);
        before.keySet().removeAll(found.keySet());
        before.forEach(tables::remove);
        changes.addAndGet(before.size());
        listed |= waitForSlowFolders || foundByEntry.size() == entries.size();
    }

    private List<TableSource> allEntries() {
        try {
            List<TableSource> entries = threads.call(() -> discovery.entries(any -> true));
            outage = null;
            return entries;
        } catch (LakehouseException failure) {
            outage = failure.isOutage() ? failure : null;
            throw failure;
        }
    }

    private static Map<TableName, Found> winners(List<Found> candidates) {
        Map<TableName, Found> winners = new TreeMap<>();
        candidates.forEach(found -> winners.merge(found.name(), found, BinaryOperator.minBy(Found.PRECEDENCE)));
        return winners;
    }

    private LakehouseTable tableFor(Found found) {
        LakehouseTable before = tables.get(found.name());
        LakehouseTable table = tables.compute(
                found.name(),
                (key, known) -> known != null && known.source().equals(found.source())
                        ? known
                        : new LakehouseTable(name, found, storage, threads, changes::incrementAndGet));
        if (!table.equals(before)) {
            changes.incrementAndGet();
        }
        return table;
    }

    @Override
    public String toString() {
        return name;
    }
}
