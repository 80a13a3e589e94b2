package io.lakeport.delta;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.DeletionVector;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the data that a table takes from outside its own folder: by a path in its log, as a shallow clone does, or
 * through a symbolic link inside the folder. Whoever owns that data has a say in who reads it.
 */
public final class OutsideFiles {
    private final TableFiles table;
    private final Map<Snapshot, Found> bySnapshot = Collections.synchronizedMap(new WeakHashMap<>());

    /** Where each file that lies outside was last seen. */
    private final Map<DataFile, Location> lastSeen = Collections.synchronizedMap(new WeakHashMap<>());

    /** @param arePresent by the other table's snapshot */
    private record Found(
            List<Map.Entry<Location, DataFile>> files, Set<Location> folders, Map<Snapshot, Boolean> arePresent) {}

    OutsideFiles(TableFiles table) {
        this.table = table;
    }

    /** The real folders, outside the table's own, that hold the snapshot's files or its log. */
    public Set<Location> folders(Snapshot snapshot) {
        return found(snapshot).folders();
    }

    /** Whether every row that the snapshot takes from the other table's folder is still a row of that table. */
    public boolean arePresentIn(Snapshot snapshot, Snapshot other) {
        Found found = found(snapshot);
        return found.arePresent().computeIfAbsent(other, unknown -> {
            Map<Location, DataFile> theirs = new HashMap<>();
            other.files().forEach(file -> theirs.put(other.store().location(file), file));
            return found.files().stream()
                    .filter(ours -> ours.getKey().isWithin(other.location()))
                    .allMatch(ours -> hidesAsMuch(ours.getValue(), other, theirs.get(ours.getKey())));
        });
    }

    /** A file can be swapped for a link without a commit, after the rights to the snapshot were worked out. */
    void checkUnmoved(List<DataFile> files) {
        Map<Location, Location> realFolders = new HashMap<>();
        for (DataFile file : files) {
            Location real = real(file, realFolders);
            if (!real.isWithin(table.root())
                    && !real.equals(Objects.requireNonNullElse(lastSeen.put(file, real), table.location(file)))) {
                bySnapshot.clear();
                throw LakehouseException.Kind.UNAVAILABLE.because(
                        "a data file has been replaced by a link. Run the statement again");
            }
        }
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
        if (found == null) {
            Map<Location, Location> realFolders = new HashMap<>();
            List<Map.Entry<Location, DataFile>> files = new ArrayList<>();
            for (DataFile file : snapshot.files()) {
                Location real = real(file, realFolders);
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
            found = new Found(files, folders, Collections.synchronizedMap(new WeakHashMap<>()));
            bySnapshot.put(snapshot, found);
        }
        return found;
    }

    private Location real(DataFile file, Map<Location, Location> realFolders) {
        Location named = table.location(file);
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
