package io.lakeport.sync;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that a server serves. Opening reads no table; a watcher then polls, so it needs no file events. */
public final class Lakehouses implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lakehouses.class);

    private final StorageThreads threads;
    private final Sandbox storage;
    private final @Nullable Location workspace;
    private final Map<String, Lakehouse> named = new LinkedHashMap<>();
    private volatile Map<String, Lakehouse> inWorkspace = Map.of();
    private final Sweep<Location> workspaceSweep;
    private final Pace workspacePace = new Pace(System.nanoTime());
    private @Nullable BackgroundJob watcher;
    private final Sweep<Lakehouse> lakehouseSweep;

    private Lakehouses(
            Map<String, String> locations,
            @Nullable String workspaceFolder,
            List<String> allowed,
            SyncSettings settings) {
        threads = new StorageThreads(settings);
        List<Location> roots = new ArrayList<>();
        Map<String, Location> folders = new LinkedHashMap<>();
        Map<Location, LakehouseException> away = new HashMap<>();
        locations.forEach(
                (name, text) -> folders.put(name, folderOrAway(settings.storage(), "lakehouse " + name, text, away)));
        folders.values().forEach(folder -> roots.addAll(threads.call(() -> withTables(settings.storage(), folder))));
        // Without its listing, a workspace's databases would look dropped, and logins would land in others.
        workspace = workspaceFolder == null ? null : folder(settings.storage(), "the workspace", workspaceFolder);
        if (workspace != null) {
            roots.add(workspace);
        }
        allowed.forEach(text -> roots.add(folderOrAway(settings.storage(), "an allowed location", text, away)));
        storage = new Sandbox(settings.storage(), roots.stream().distinct().toList());
        folders.forEach((name, folder) -> named.put(name, new Lakehouse(name, folder, storage, threads)));
        named.values().forEach(lakehouse -> lakehouse.noteOutage(away.get(lakehouse.location())));
        lakehouseSweep = new Sweep<>(threads, 1, Lakehouse::poll);
        workspaceSweep = new Sweep<>(threads, 1, this::listWorkspace);
    }

    /**
     * Opens lakehouses by name and location, and those in a workspace folder. Shortcuts and clones may lead into any of
     * them and into the allowed locations.
     *
     * @throws LakehouseException with a one-line message, if a folder is missing
     */
    public static Lakehouses open(Map<String, String> locations, @Nullable String workspace, List<String> allowed) {
        return open(locations, workspace, allowed, SyncSettings.DEFAULT);
    }

    public static Lakehouses open(
            Map<String, String> locations, @Nullable String workspace, List<String> allowed, SyncSettings settings) {
        return open(locations, workspace, allowed, settings, new Supervisor());
    }

    public static Lakehouses open(
            Map<String, String> locations,
            @Nullable String workspace,
            List<String> allowed,
            SyncSettings settings,
            Supervisor supervisor) {
        Lakehouses opened = new Lakehouses(locations, workspace, allowed, settings);
        opened.refreshWorkspace();
        opened.watcher = supervisor.every(settings.pollInterval(), "watcher", Duration.ofMinutes(5), opened::poll);
        return opened;
    }

    /** The named lakehouses in their order, then the workspace's by name. */
    public List<Lakehouse> all() {
        List<Lakehouse> all = new ArrayList<>(named.values());
        all.addAll(inWorkspace.values());
        return all;
    }

    /** The lakehouse of exactly this name, else the only one in another letter case. */
    public Optional<Lakehouse> find(String name) {
        if (!named.containsKey(name) && !inWorkspace.containsKey(name)) {
            refreshWorkspace();
        }
        List<Lakehouse> matches = all().stream()
                .filter(lakehouse -> lakehouse.name().equalsIgnoreCase(name))
                .toList();
        return matches.stream()
                .filter(lakehouse -> matches.size() == 1 || lakehouse.name().equals(name))
                .findFirst();
    }

    /** The newest snapshot that is known of each readable table, without a look at storage. */
    public List<Snapshot> knownSnapshots() {
        return all().stream().flatMap(Lakehouse::knownSnapshots).toList();
    }

    /** Checks the log for whether the snapshot's table is still in its place, and not dropped or made anew. */
    public boolean stillHolds(Snapshot snapshot) {
        return all().stream()
                .flatMap(lakehouse -> lakehouse.tableNamed(snapshot.tableName()).stream())
                .flatMap(table -> Stream.ofNullable(table.refresh().snapshot()))
                .anyMatch(latest -> latest.store().equals(snapshot.store()));
    }

    /** Deletes from the local disk what was fetched of files that no table has any more. */
    public void purgeFetchedFiles() {
        if (!storage.roots().stream().allMatch(Location::isLocal)) {
            CurrentFiles current = new CurrentFiles();
            all().forEach(lakehouse -> lakehouse.addFilesTo(current));
            storage.retainFetched(current::contains);
        }
    }

    /** The real paths of all local folders that a query may read. */
    public List<Path> readableRoots() {
        return storage.roots().stream()
                .filter(Location::isLocal)
                .map(root -> Path.of(root.toString()))
                .toList();
    }

    public LogChecks logChecks() {
        return threads.logChecks();
    }

    @Override
    public void close() {
        Optional.ofNullable(watcher).ifPresent(BackgroundJob::close);
        threads.close();
    }

    private void poll() {
        if (workspace != null && (workspace.isLocal() || workspacePace.isDue(System.nanoTime()))) {
            workspacePace.looked(System.nanoTime(), false);
            workspaceSweep.over(List.of(workspace));
        }
        lakehouseSweep.over(all());
    }

    private void refreshWorkspace() {
        Location folder = workspace;
        if (folder != null) {
            threads.call(() -> listWorkspace(folder));
        }
    }

    private synchronized Map<String, Lakehouse> listWorkspace(Location folder) {
        if (!storage.isFolder(folder)) {
            // An outage must not look as if every lakehouse had been dropped.
            return inWorkspace;
        }
        Map<String, Lakehouse> found = new TreeMap<>();
        for (Entry entry : storage.list(folder, name -> !Discovery.isHidden(name))) {
            // OneLake's folders are called NAME.Lakehouse, beside NAME.Notebook and the like.
            String name = entry.name().replaceFirst("(?i)\\.lakehouse$", "");
            boolean isOtherItem =
                    folder.store().endsWith(".fabric.microsoft.com") && name.equals(entry.name()) && name.contains(".");
            if (entry.type() != Entry.Type.FILE && !isOtherItem && !named.containsKey(name)) {
                Location location = folder.child(entry.name());
                Lakehouse known = inWorkspace.get(name);

                found.putIfAbsent(
                        name,
                        known != null && known.location().equals(location)
                                ? known
                                : new Lakehouse(name, location, storage, threads));
            }
        }
        inWorkspace = found;
        return found;
    }

    /** A place in an object store has no links to resolve, so it can be served before the store has answered. */
    private Location folderOrAway(Storage store, String role, String text, Map<Location, LakehouseException> away) {
        try {
            return folder(store, role, text);
        } catch (LakehouseException failure) {
            if (!failure.isPassingOutage()) {
                throw failure;
            }
            LOG.warn("{}. It is served as soon as the store answers.", failure.getMessage());
            Location spelled = new Sandbox(store, List.of()).spelled(Location.of(text));
            away.put(spelled, failure);
            return spelled;
        }
    }

    private Location folder(Storage store, String role, String text) {
        Location location = Location.of(text);
        try {
            return threads.call(() -> realFolder(store, location));
        } catch (LakehouseException failure) {
            // A URL as it was given can hold a signature.
            throw Kind.UNAVAILABLE.because(
                    "Cannot open " + role + " at " + (location.isLocal() ? text : location) + ": " + failure.reason(),
                    failure);
        }
    }

    private static Location realFolder(Storage store, Location location) {
        try {
            if (!location.isLocal()) {
                Location spelled = store.real(location);
                if (!store.isFolder(spelled)) {
                    throw Kind.UNAVAILABLE.because("the folder does not exist, or is empty");
                }
                return spelled;
            }
            Status status =
                    store.status(location).orElseThrow(() -> Kind.UNAVAILABLE.because("the folder does not exist"));
            if (!status.folder()) {
                throw Kind.UNAVAILABLE.because("it is a file, not a folder");
            }
            return store.real(location);
        } catch (IOException failure) {
            throw LakehouseException.reading(location, failure);
        }
    }

    /** Whoever names a lakehouse means its {@code Tables} too, even if that is a link. */
    private static List<Location> withTables(Storage store, Location folder) {
        if (!folder.isLocal()) {
            return List.of(folder);
        }
        Location tables = new Discovery(new Sandbox(store, List.of(folder)), folder).tablesFolder();
        Location real = realFolder(store, tables);
        return real.isWithin(folder) ? List.of(folder) : List.of(folder, real);
    }
}
