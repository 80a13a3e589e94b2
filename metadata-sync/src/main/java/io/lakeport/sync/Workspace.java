package io.lakeport.sync;

import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.Entry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder in which each folder is a lakehouse. */
final class Workspace {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

    private final Location folder;
    private final Set<String> takenNames;
    private final Roots roots;
    private final Sandbox storage;
    private final StorageThreads threads;
    private final Pace pace;
    private volatile Map<String, Lakehouse> lakehouses = Map.of();
    private volatile boolean listed;

    Workspace(Location folder, Set<String> takenNames, Roots roots, Sandbox storage, StorageThreads threads) {
        this.folder = folder;
        this.takenNames = takenNames;
        this.roots = roots;
        this.storage = storage;
        this.threads = threads;
        pace = threads.newPace();
    }

    /** By name, as last seen. */
    Map<String, Lakehouse> lakehouses() {
        return lakehouses;
    }

    boolean isLocal() {
        return folder.isLocal();
    }

    /** The watcher's visit. */
    void poll() {
        if (folder.isLocal() || pace.isDue(System.nanoTime())) {
            list();
        }
    }

    /** For someone who wants to see the lakehouses. The watcher keeps a local folder's fresh. During an outage they stay as last seen. */
    void freshen() {
        try {
            if (!folder.isLocal() && pace.ask(System.nanoTime())) {
                refresh();
            }
        } catch (LakehouseException away) {
            if (away.kind() == Kind.CANCELLED) {
                throw away;
            }
            LOG.debug("The workspace could not be listed", away);
        }
    }

    void addFilesTo(CurrentFiles current) {
        if (!listed) {
            current.addUnknown(folder);
        }
    }

    void refresh() {
        threads.call(this::list);
    }

    /** Whether the folder is there. If not, its lakehouses stay: a mount that has gone has not dropped them. */
    boolean list() {
        Pace.Outcome outcome = Pace.Outcome.FAILED;
        try {
            boolean exists = storage.isFolder(folder);
            outcome = exists && relist() ? Pace.Outcome.CHANGED : Pace.Outcome.UNCHANGED;
            return exists;
        } finally {
            pace.looked(System.nanoTime(), outcome);
            if (!listed) {
                pace.watch();
            }
        }
    }

    /** Returns whether anything has changed. */
    private synchronized boolean relist() {
        Map<String, Lakehouse> before = lakehouses;
        Map<String, Lakehouse> found = new TreeMap<>();
        List<Entry> entries = storage.list(folder, name -> !Discovery.isHidden(name)).stream()
                .sorted(Comparator.comparing(Entry::name))
                .toList();
        for (Entry entry : entries) {
            // OneLake's folders are called NAME.Lakehouse, beside NAME.Notebook and the like.
            String name = entry.name().replaceFirst("(?i)\\.lakehouse$", "");
            boolean isOtherItem =
                    folder.store().endsWith(".fabric.microsoft.com") && name.equals(entry.name()) && name.contains(".");
            if (entry.type() != Entry.Type.FILE && !isOtherItem && !takenNames.contains(name)) {
                Location location = folder.child(entry.name());
                Lakehouse known = before.get(name);
                found.putIfAbsent(
                        name,
                        known != null && known.isAt(location)
                                ? known
                                : new Lakehouse(name, location, roots, storage, threads));
            }
        }
        lakehouses = found;
        // No shortcut may lead in here before it is known whose tables these are.
        roots.add(folder, false);
        listed = true;
        return !found.equals(before);
    }
}
