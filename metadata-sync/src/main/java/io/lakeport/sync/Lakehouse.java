package io.lakeport.sync;

import io.lakeport.delta.Snapshot;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.sync.Discovery.Found;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of Delta tables, served as one database. */
public final class Lakehouse {
    /** How long a large lakehouse's folders in a store are taken for tables without a look for their logs. */
    private static final long TRUSTED_FOR = TimeUnit.MINUTES.toNanos(1);

    private final String name;

    /** As it is configured, with its links unresolved. */
    private final Location location;

    private final Roots roots;
    private final Sandbox storage;
    private final StorageThreads threads;
    private final Discovery discovery;
    private final FilesFolder files;
    private final Sweep<TableSource> folderSweep;
    private final Sweep<LakehouseTable> tableSweep;
    private final Sweep<LakehouseTable> watcherSweep;
    /** What each entry of {@code Tables} held when it last answered. */
    private final Map<TableSource, List<Found>> foundByEntry = new ConcurrentHashMap<>();

    private final Map<TableName, LakehouseTable> tables = new ConcurrentHashMap<>();
    /** Counts the tables that have come or gone, each after the fact. */
    private final AtomicLong changes = new AtomicLong();

    private final Pace storePace;
    private final Object relisting = new Object();
    private long probedAt = System.nanoTime();
    private volatile boolean probesKnownTables;
    private volatile Listing listing = new Listing(0, List.of());
    private volatile boolean listed;
    /** Why the store could not be listed at the last try. */
    private volatile @Nullable LakehouseException outage;

    private record Listing(long changes, List<TableName> names) {}

    Lakehouse(String name, Location location, Roots roots, Sandbox storage, StorageThreads threads) {
        this.name = name;
        this.location = location;
        this.storage = storage;
        this.threads = threads;
        this.roots = roots;
        storePace = threads.newPace();
        discovery = new Discovery(storage, location);
        files = new FilesFolder(location, storage, threads);
        int width = location.isLocal() ? 1 : Fanout.WIDTH;
        folderSweep = new Sweep<>(threads, width, this::visit);
        tableSweep = new Sweep<>(threads, width, LakehouseTable::sync);
        watcherSweep = new Sweep<>(threads, width, LakehouseTable::poll);
    }

    public String name() {
        return name;
    }

    /** Its real folder, as it was last seen. */
    public Location location() {
        return roots.real(location);
    }

    /** Its folder as the configuration or the workspace names it, which may be a link. */
    public Location namedLocation() {
        return location;
    }

    public FilesFolder files() {
        return files;
    }

    boolean isAt(Location named) {
        return location.equals(named);
    }

    /** Every table, by schema and name. A local one is as the watcher saw it, and one in a store is looked at. */
    public List<TableStatus> tables() {
        awaitListing();
        await(tables.values().stream().filter(this::needsLook).toList());
        return statuses(table -> true);
    }

    /** The tables that have been looked at, as last seen. It makes no request. */
    public List<TableStatus> lastSeen() {
        return statuses(LakehouseTable::wasSynced);
    }

    /** Those of them that the watcher looks at in every round, as they lie on the local disk. */
    public List<TableStatus> lastSeenLocally() {
        return statuses(table -> table.wasSynced() && !table.isInStore());
    }

    /** These tables as last seen. For as long as this is called, the watcher polls them and their folders in a store too. */
    public List<TableStatus> watched(Predicate<TableName> wanted) {
        storePace.watch();
        awaitLocalListing();
        List<LakehouseTable> found = tables.entrySet().stream()
                .filter(table -> wanted.test(table.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        watch(found);
        return statuses(table -> table.wasSynced() && wanted.test(new TableName(table.schema(), table.name())));
    }

    /** The same for one table, whose folders are polled only while it is absent. */
    public Optional<TableStatus> watched(TableName name) {
        awaitLocalListing();
        Optional<LakehouseTable> table = Optional.ofNullable(tables.get(name));
        table.ifPresentOrElse(found -> watch(List.of(found)), storePace::watch);
        return table.map(LakehouseTable::status);
    }

    private void watch(List<LakehouseTable> wanted) {
        wanted.forEach(LakehouseTable::watch);
        if (location.isLocal()) {
            await(wanted.stream().filter(table -> !table.wasSynced()).toList());
        }
    }

    private void await(List<LakehouseTable> toLookAt) {
        if (!toLookAt.isEmpty()) {
            tableSweep.over(toLookAt);
            tableSweep.awaitSlowVisits();
        }
    }

    private List<TableStatus> statuses(Predicate<LakehouseTable> wanted) {
        return new TreeMap<>(tables)
                .values().stream()
                        .filter(table -> !table.isGone() && wanted.test(table))
                        .map(LakehouseTable::status)
                        .toList();
    }

    private boolean needsLook(LakehouseTable table) {
        return !table.wasSynced() || (outage == null && table.askForLook());
    }

    Optional<LakehouseTable> tableNamed(String fullName) {
        return tables.values().stream()
                .filter(table -> table.toString().equals(fullName))
                .findAny();
    }

    /** The newest snapshots that are known, without a look at storage. */
    Stream<Snapshot> knownSnapshots() {
        return tables.values().stream()
                .filter(LakehouseTable::wasSynced)
                .flatMap(table -> Stream.ofNullable(table.status().snapshot()));
    }

    /** One of {@link #tables}, by its exact name. */
    public Optional<TableStatus> status(TableName name) {
        return Optional.ofNullable(tables.get(name)).map(table -> needsLook(table) ? table.look() : table.status());
    }

    /** The names of {@link #tables}, sorted: the same list until they change. */
    public List<TableName> tableNames() {
        awaitListing();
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
        rediscover();
        tableSweep.awaitSlowVisits();
        tableSweep.over(tables.values());
        tableSweep.awaitSlowVisits();
        return tables();
    }

    /** Its tables, after a look at every folder. For local ones alone, a lakehouse in a store is not listed again. */
    List<LakehouseTable> currentTables(boolean onlyLocal) {
        if (location.isLocal() || !onlyLocal) {
            rediscover();
        }
        return tables.values().stream()
                .filter(table -> !onlyLocal || (table.wasSynced() ? !table.isInStore() : location.isLocal()))
                .toList();
    }

    private void rediscover() {
        // A visit that is under way may have begun before the change that the caller made.
        folderSweep.awaitSlowVisits();
        discoverAll(true);
    }

    /** The table of exactly this name, else the only one in another letter case. An unknown name is looked for. */
    public Optional<LakehouseTable> find(String schema, String table) {
        TableName wanted = new TableName(schema, table);
        LakehouseTable known = tables.get(wanted);
        if (known != null && !known.isGone()) {
            return Optional.of(known);
        }
        Map<TableName, Found> matches = threads.call(() -> discovery.lookFor(wanted, this::isKnown));
        outage = null;
        storePace.forgetFailure();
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
                Collection<TableName> spellings =
                        discovery.lookFor(wanted, this::isKnown).keySet();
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
        if (storePace.isDue(System.nanoTime())) {
            // Those who ask may rely on this look at a store, so it leaves no folder behind.
            discoverAll(!location.isLocal());
        } else if (location.isLocal()) {
            discover(false, entry -> !discovery.leadsToStore(entry));
        }
        watcherSweep.over(tables.values().stream().filter(LakehouseTable::isDue).toList());
    }

    private void awaitLocalListing() {
        if (location.isLocal() && !listed) {
            discoverAll(true);
        }
    }

    private void awaitListing() {
        LakehouseException known = outage;
        if (!listed) {
            if (known != null && !storePace.ask(System.nanoTime())) {
                throw known.kind().because(known.reason(), known);
            }
            discoverAll(true);
        } else if (!location.isLocal() || discovery.leadsToStores()) {
            relist();
        }
    }

    /** Those who ask at the same time share one listing. During an outage the tables stay as last seen. */
    private void relist() {
        synchronized (relisting) {
            long now = System.nanoTime();
            if (storePace.ask(now)) {
                probesKnownTables = tables.size() <= Fanout.WIDTH || now - probedAt > TRUSTED_FOR;
                try {
                    discoverAll(true);
                    probedAt = probesKnownTables ? now : probedAt;
                    await(tables.values().stream()
                            .filter(LakehouseTable::isGone)
                            .toList());
                } catch (LakehouseException away) {
                    if (away.kind() == LakehouseException.Kind.CANCELLED) {
                        throw away;
                    }
                } finally {
                    probesKnownTables = false;
                }
            }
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
            foundByEntry.put(
                    entry, discovery.tablesAt(entry, any -> true, found -> !probesKnownTables && isKnown(found)));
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
                && (!known.wasSynced() || known.status().error() == null);
    }

    private void discoverAll(boolean waitForSlowFolders) {
        long before = changes.get();
        Pace.Outcome outcome = Pace.Outcome.FAILED;
        try {
            discover(waitForSlowFolders, any -> true);
            outcome = changes.get() == before ? Pace.Outcome.UNCHANGED : Pace.Outcome.CHANGED;
        } finally {
            storePace.looked(System.nanoTime(), outcome);
            if (!listed) {
                storePace.watch();
            }
        }
    }

    private void discover(boolean waitForSlowFolders, Predicate<TableSource> isDue) {
        // A table that a query finds while this runs must not be dropped for being absent here.
        Map<TableName, LakehouseTable> before = new HashMap<>(tables);
        List<TableSource> entries = allEntries();
        Set<TableSource> present = new HashSet<>(entries);
        foundByEntry.keySet().retainAll(present);
        discovery.forgetAllBut(present);
        folderSweep.over(entries.stream().filter(isDue).toList());
        if (waitForSlowFolders) {
            folderSweep.awaitSlowVisits();
        }
        Map<TableName, Found> found = Discovery.winners(
                foundByEntry.values().stream().flatMap(List::stream).toList());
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

    private LakehouseTable tableFor(Found found) {
        LakehouseTable before = tables.get(found.name());
        LakehouseTable table = tables.compute(
                found.name(),
                (key, known) -> known != null && known.source().equals(found.source())
                        ? known
                        : new LakehouseTable(name, found, discovery, storage, threads, changes::incrementAndGet));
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
