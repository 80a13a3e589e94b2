package io.lakeport.sync;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.delta.OutsideFiles;
import io.lakeport.delta.Snapshot;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that a server serves. Opening reads no table; a watcher then polls, so it needs no file events. */
public final class Lakehouses implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lakehouses.class);

    private final StorageThreads threads;
    private final Roots roots;
    private final Sandbox storage;
    private final Map<String, Lakehouse> named = new LinkedHashMap<>();
    private final Optional<Workspace> workspace;
    private @Nullable BackgroundJob watcher;
    private volatile List<Location> withheld = List.of();
    private final Sweep<Location> rootSweep;
    private final Sweep<Workspace> workspaceSweep;
    private final Sweep<Lakehouse> lakehouseSweep;

    private Lakehouses(
            Map<String, String> locations,
            @Nullable String workspaceFolder,
            List<String> allowed,
            SyncSettings settings) {
        threads = new StorageThreads(settings);
        roots = new Roots(settings.storage());
        storage = new Sandbox(settings.storage(), roots);
        Opening opening = new Opening(roots, storage, threads);
        locations.forEach((name, text) -> named.put(
                name, new Lakehouse(name, opening.folder("lakehouse " + name, text, true), roots, storage, threads)));
        workspace = Optional.ofNullable(workspaceFolder).map(text -> openWorkspace(text, opening));
        allowed.forEach(text -> opening.folder("an allowed location", text, false));
        opening.awaitProbes();
        rootSweep = new Sweep<>(threads, 1, roots::follow);
        workspaceSweep = new Sweep<>(threads, 1, Workspace::poll);
        lakehouseSweep = new Sweep<>(threads, 1, Lakehouse::poll);
    }

    private Workspace openWorkspace(String text, Opening opening) {
        Location folder = storage.spelled(Location.of(text));
        Workspace opened = new Workspace(folder, named.keySet(), roots, storage, threads);
        if (folder.isLocal()) {
            opening.folder("the workspace", text, false);
            opened.refresh();
        } else {
            opening.probe("the workspace", folder, opened::list);
        }
        return opened;
    }

    /**
     * Opens lakehouses by name and location, and those in a workspace folder. Shortcuts and clones may lead into any of
     * them and into the allowed locations.
     *
     * @throws LakehouseException with a one-line message, if a local folder is missing or a URL is wrong in itself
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
        opened.watcher = supervisor.every(settings.pollInterval(), "watcher", Duration.ofMinutes(5), opened::poll);
        return opened;
    }

    /** The named lakehouses in their order, then the workspace's by name. */
    public List<Lakehouse> all() {
        workspace.ifPresent(Workspace::freshen);
        return lastSeen();
    }

    /** The same without a request to an object store, for work in the background. */
    public List<Lakehouse> lastSeen() {
        List<Lakehouse> all = new ArrayList<>(named.values());
        workspace.ifPresent(folder -> all.addAll(folder.lakehouses().values()));
        return all;
    }

    /** The lakehouse of exactly this name, else the only one in another letter case. */
    public Optional<Lakehouse> find(String name) {
        if (!named.containsKey(name)) {
            workspace
                    .filter(folder -> !folder.lakehouses().containsKey(name))
                    .ifPresent(folder -> lookFor(name, folder));
        }
        List<Lakehouse> matches = lastSeen().stream()
                .filter(lakehouse -> lakehouse.name().equalsIgnoreCase(name))
                .toList();
        return matches.stream()
                .filter(lakehouse -> matches.size() == 1 || lakehouse.name().equals(name))
                .findFirst();
    }

    /** While the workspace is away, a name that is unknown is an error, and not a database that has been dropped. */
    private void lookFor(String name, Workspace folder) {
        if (lastSeen().stream().anyMatch(known -> known.name().equalsIgnoreCase(name))) {
            folder.freshen();
        } else {
            folder.refresh();
        }
    }

    /** The newest snapshot that is known of each readable table, without a look at storage. */
    public List<Snapshot> knownSnapshots() {
        return lastSeen().stream().flatMap(Lakehouse::knownSnapshots).toList();
    }

    /** Keeps the server's own folders from being read as raw files, should they lie among those. */
    public void withhold(List<Path> folders) {
        withheld = folders.stream().map(Location::of).toList();
    }

    /** The files that are only raw files. Another lakehouse can lie among them, and a table's log can name data files anywhere. */
    public List<RawFile> withoutOthers(Lakehouse own, List<RawFile> files) {

        List<Location> inner = Stream.concat(
                        lastSeen().stream().map(Lakehouse::location),
                        withheld.stream().map(OutsideFiles::real))
                .filter(other -> other.isWithin(own.location()) && !other.equals(own.location()))
                .toList();
        Set<Location> ofTables =
                files.stream().allMatch(RawFile::isNamedAsText) ? new HashSet<>() : new HashSet<>(borrowedFiles(own));
        // A data file can be swapped for a link without a commit.
        knownSnapshots()
                .forEach(snapshot -> snapshot.store().outside().files(snapshot).forEach(ofTables::add));
        return files.stream()
                .filter(file ->
                        !ofTables.contains(file.location()) && inner.stream().noneMatch(file.location()::isWithin))
                .toList();
    }

    /** Checks every log that can name a file of this lakehouse. A log in an object store names no local file. */
    private Set<Location> borrowedFiles(Lakehouse from) {
        boolean onlyLocal = from.location().isLocal();
        try {
            workspace.filter(folder -> folder.isLocal() || !onlyLocal).ifPresent(Workspace::refresh);
            List<LakehouseTable> tables = lastSeen().stream()
                    .flatMap(lakehouse -> lakehouse.currentTables(onlyLocal).stream())
                    .toList();
            return Fanout.map(tables, table -> table.borrowedFiles(onlyLocal)).stream()
                    .flatMap(Set::stream)
                    .collect(Collectors.toSet());
        } catch (LakehouseException failure) {
            if (failure.kind() == Kind.CANCELLED) {
                throw failure;
            }
            LOG.warn("Raw files are refused while a log that may name them cannot be read: {}", failure.getMessage());
            // The caller may have no right to know of that table.
            throw Kind.UNAVAILABLE.because(
                    "it may be a table's data file, and the tables' logs cannot all be read now. The server's log has the cause");
        }
    }

    /** Checks the log for whether the snapshot's table is still in its place, and not dropped or made anew. */
    public boolean stillHolds(Snapshot snapshot) {
        return lastSeen().stream()
                .flatMap(lakehouse -> lakehouse.tableNamed(snapshot.tableName()).stream())
                .flatMap(table -> Stream.ofNullable(table.refresh().snapshot()))
                .anyMatch(latest -> latest.store().equals(snapshot.store()));
    }

    /** The latest version of the table that has this {@link Snapshot#tableName}. */
    public Optional<Snapshot> latest(String tableName) {
        return all().stream()
                .filter(lakehouse -> tableName.startsWith(lakehouse.name() + "."))
                .flatMap(lakehouse -> lakehouse.tableNames().stream()
                        .filter(name -> tableName.equals(lakehouse.name() + "." + name))
                        .flatMap(name -> lakehouse.find(name.schema(), name.table()).stream()))
                .findAny()
                .map(LakehouseTable::latest);
    }

    /** Deletes from the local disk what was fetched of files that no table has any more. */
    public void purgeFetchedFiles() {
        if (!roots.all().stream().allMatch(Location::isLocal)) {
            CurrentFiles current = new CurrentFiles();
            lastSeen().forEach(lakehouse -> lakehouse.addFilesTo(current));
            workspace.ifPresent(folder -> folder.addFilesTo(current));
            storage.retainFetched(current::contains);
        }
    }

    /** The real paths of all local folders that a query may read. */
    public List<Path> readableRoots() {
        return roots.localPaths();
    }

    /** The listener hears of those folders now, and whenever a repointed link changes them. */
    public void followReadableRoots(Consumer<List<Path>> listener) {
        roots.onChange(listener);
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
        rootSweep.over(roots.localNames());
        workspaceSweep.over(workspace.stream().toList());
        lakehouseSweep.over(lastSeen());
    }
}
