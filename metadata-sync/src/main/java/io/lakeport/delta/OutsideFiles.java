package io.lakeport.delta;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.DeletionVector;
import io.lakeport.delta.type.Field;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the data that a table takes from outside its own folder: by a path in its log, as a shallow clone does, or
 * through a symbolic link inside the folder. Whoever owns that data has a say in who reads it.
 */
public final class OutsideFiles {
    private final TableFiles table;
    private final Sandbox storage;

    /** Where the single files of the log lie that belong neither to the table's folder nor to its log's. */
    private final Set<Location> logFolders = ConcurrentHashMap.newKeySet();

    private final Map<Snapshot, Found> bySnapshot = Collections.synchronizedMap(new WeakHashMap<>());

    /** Where each file that lies outside was last seen. */
    private final Map<DataFile, Location> lastSeen = Collections.synchronizedMap(new WeakHashMap<>());

    /**
     * @param roots the served folders at the time, which change when a lakehouse's link is repointed
     * @param arePresent by the other table's snapshot
     */
    private record Found(
            List<Location> roots,
            List<Map.Entry<Location, DataFile>> files,
            Set<Location> folders,
            Map<Snapshot, Boolean> arePresent) {}

    OutsideFiles(TableFiles table, Sandbox storage) {
        this.storage = storage;
        this.table = table;
    }

    /** The real folders, outside the table's own, that hold the snapshot's files or its log. */
    public Set<Location> folders(Snapshot snapshot) {
        Set<Location> folders = new HashSet<>(found(snapshot).folders());
        folders.addAll(logFolders);
        return folders;
    }

    /** The real locations of the snapshot's data files that lie outside the table's folder. */
    public Stream<Location> files(Snapshot snapshot) {
        return found(snapshot).files().stream().map(Map.Entry::getKey);
    }

    /** Footers and results outlast the time when their folder was served, and then no owner guards them. */
    public void requireAllowed(Snapshot snapshot) {
        Found found = found(snapshot);
        if (!found.folders().stream().allMatch(storage::isUnderRoot)) {
            try {
                found.files().stream()
                        .map(Map.Entry::getKey)
                        .filter(file -> !storage.isUnderRoot(file))
                        .forEach(storage::real);
            } catch (LakehouseException refusal) {
                throw refusal.inTable(table.tableName());
            }
        }
    }

    /** The source of a clone can be vacuumed with no trace in the clone's log. */
    public boolean anyIsGone(Snapshot snapshot) {
        return found(snapshot).files().stream().anyMatch(file -> !storage.exists(file.getKey()));
    }

    void noteLogFile(Location file) {
        Location real = real(storage.spelled(file));
        if (!real.isWithin(table.root()) && !real.isWithin(real(table.root().child(DeltaLog.FOLDER)))) {
            logFolders.add(real.parent());
        }
    }

    /**
     * Whether the other table still has every row and column that the snapshot takes from its folder. Single files of
     * its log tell of the past.
     */
    public boolean arePresentIn(Snapshot snapshot, Snapshot other) {
        if (logFolders.stream().anyMatch(folder -> folder.isWithin(other.location()))) {
            return false;
        }
        Found found = found(snapshot);
        return found.arePresent().computeIfAbsent(other, unknown -> {
            Map<Location, DataFile> theirs = new HashMap<>();
            other.files().forEach(file -> theirs.put(other.store().location(file), file));
            List<Field> extra = snapshot.schema().stream()
                    .filter(column -> !column.isAmong(other.schema()))
                    .toList();
            return found.files().stream()
                    .filter(ours -> ours.getKey().isWithin(other.location()))
                    .allMatch(ours -> hidesAsMuch(ours.getValue(), other, theirs.get(ours.getKey()))
                            && extra.stream().noneMatch(column -> stores(ours.getValue(), column)));
        });
    }

    /** A file can be swapped for a link without a commit, after the rights to the snapshot were worked out. */
    void checkUnmoved(List<DataFile> files) {
        Map<Location, Location> realFolders = new HashMap<>();
        for (DataFile file : files) {
            Location real = real(table.location(file), realFolders);
            if (!real.isWithin(table.root())
                    && !real.equals(Objects.requireNonNullElse(lastSeen.put(file, real), table.location(file)))) {
                bySnapshot.clear();
                throw LakehouseException.Kind.UNAVAILABLE.because(
                        "a data file has been replaced by a link. Run the statement again");
            }
        }
    }

    /** A dropped column stays in the files, while one that only the clone has added is not in them. */
    private boolean stores(DataFile file, Field column) {
        return table.footer(file).layout().columns().members().stream()
                .anyMatch(stored -> stored.name().equalsIgnoreCase(column.physicalName())
                        || (column.id().isPresent() && column.id().equals(stored.id())));
    }

    private boolean hidesAsMuch(DataFile ours, Snapshot other, @Nullable DataFile theirs) {
        if (theirs == null) {
            return false;
        }
        DeletionVector ourVector = ours.deletionVector();
        DeletionVector theirVector = theirs.deletionVector();
        return theirVector == null
                || (ourVector != null
                        && table.rows(ours, ourVector).contains(other.store().rows(theirs, theirVector)));
    }

    private Found found(Snapshot snapshot) {
        Found found = bySnapshot.get(snapshot);
        List<Location> roots = storage.roots().all();
        if (found == null || !found.roots().equals(roots)) {
            Map<Location, Location> realFolders = new HashMap<>();
            List<Map.Entry<Location, DataFile>> files = new ArrayList<>();
            for (DataFile file : snapshot.files()) {
                Location real = real(table.location(file), realFolders);
                if (!real.isWithin(table.root())) {
                    files.add(Map.entry(real, file));
                    lastSeen.put(file, real);
                }
            }
            Set<Location> folders = Stream.concat(
                            files.stream().map(file -> file.getKey().parent()),
                            Stream.of(real(table.root().child(DeltaLog.FOLDER))))
                    .filter(folder -> !folder.isWithin(table.root()))
                    .collect(Collectors.toSet());
            found = new Found(roots, files, folders, Collections.synchronizedMap(new WeakHashMap<>()));
            bySnapshot.put(snapshot, found);
        }
        return found;
    }

    /** @param realFolders remembers the folders that have been resolved */
    static Location real(Location named, Map<Location, Location> realFolders) {
        if (!named.isLocal()) {
            return named;
        }
        try {
            return Files.isSymbolicLink(Path.of(named.toString()))
                    ? real(named)
                    : realFolders
                            .computeIfAbsent(named.parent(), OutsideFiles::real)
                            .child(named.name());
        } catch (InvalidPathException noFile) {
            return named;
        }
    }

    /** What is missing stays as it was named, and fails when it is read. */
    public static Location real(Location location) {
        try {
            return location.isLocal() ? Location.of(Path.of(location.toString()).toRealPath()) : location;
        } catch (IOException gone) {
            return location;
        }
    }
}
