package io.lakeport.sync;

import io.lakeport.delta.DeltaLog;
import io.lakeport.delta.parquet.FooterReader;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One search for the files that fit a pattern. It never leaves {@code Files}, and enters no Delta table in there. */
final class FileSearch {
    private static final int MOST_VISITS = 100_000;

    private final Sandbox storage;
    private final Location root;
    private final List<String> names;
    private final Map<String, RawFile> found = new TreeMap<>();
    private final Map<Location, Boolean> inTable = new HashMap<>();
    private final FooterReader footers = new FooterReader();
    private int visits;

    /** @param real where the path leads, with links resolved */
    private record Place(String path, Location real, List<String> wildcards) {
        Place with(List<String> more) {
            return new Place(
                    path, real, Stream.concat(wildcards.stream(), more.stream()).toList());
        }
    }

    /** @param lakehouse its real location */
    FileSearch(Sandbox storage, Location lakehouse, FilePattern pattern) {
        this.storage = storage;
        root = lakehouse.child(Discovery.FILES);
        names = pattern.names();
    }

    /** In the order of their paths. */
    List<RawFile> run() {
        follow(new Place("", root.parent(), List.of()), Discovery.FILES).ifPresent(files -> visit(files, 0));
        return List.copyOf(found.values());
    }

    private void visit(Place place, int depth) {
        if (depth == names.size()) {
            Optional<Status> file = storage.status(place.real()).filter(status -> !status.folder());
            if (file.isPresent()) {
                add(place, file.get());
            } else if (depth == 0 || !names.get(depth - 1).contains("*")) {
                entries(place).forEach(entry -> addIfFile(place, entry, List.of()));
            }
            return;
        }
        String name = names.get(depth);
        if (name.equals(FilePattern.ANY_DEPTH)) {
            descend(place, depth, "", List.of());
        } else if (name.contains("*")) {
            for (Entry entry : entries(place)) {
                FilePattern.match(name, entry.name()).ifPresent(wildcards -> {
                    if (depth + 1 == names.size()) {
                        addIfFile(place, entry, wildcards);
                    } else if (entry.type() != Entry.Type.FILE) {
                        follow(place, entry.name()).ifPresent(inner -> visit(inner.with(wildcards), depth + 1));
                    }
                });
            }
        } else {
            follow(place, name).ifPresent(inner -> visit(inner, depth + 1));
        }
    }

    /** @param above the folders on the way here, to which a link may lead back */
    private void descend(Place folder, int depth, String below, List<Location> above) {
        boolean isLast = depth + 1 == names.size();
        if (!isLast) {
            visit(folder.with(List.of(below)), depth + 1);
        }
        List<Location> way =
                Stream.concat(above.stream(), Stream.of(folder.real())).toList();
        for (Entry entry : entries(folder)) {
            String path = below.isEmpty() ? entry.name() : below + "/" + entry.name();
            if (isLast) {
                addIfFile(folder, entry, List.of(path));
            }
            if (entry.type() != Entry.Type.FILE) {
                follow(folder, entry.name())
                        .filter(inner -> !way.contains(inner.real()))
                        .ifPresent(inner -> descend(inner, depth, path, way));
            }
        }
    }

    private void addIfFile(Place folder, Entry entry, List<String> wildcards) {
        if (entry.type() != Entry.Type.FOLDER) {
            follow(folder, entry.name())
                    .ifPresent(file -> Optional.ofNullable(entry.status())
                            .filter(listed -> !listed.tag().isEmpty())
                            .or(() -> storage.status(file.real()))
                            .filter(status -> !status.folder())
                            .ifPresent(status -> add(file.with(wildcards), status)));
        }
    }

    private void add(Place file, Status status) {
        if (!isInTable(file.real().parent())) {
            found.put(file.path(), new RawFile(storage, footers, file.path(), file.wildcards(), file.real(), status));
        } else if (file.wildcards().isEmpty()) {
            throw Kind.OUTSIDE_ALLOWED_LOCATIONS.because("it belongs to a Delta table");
        }
    }

    private boolean isInTable(Location folder) {
        Boolean known = inTable.get(folder);
        if (known == null) {
            known = folder.isWithin(root)
                    && (isInTable(folder.parent()) || storage.isFolder(folder.child(DeltaLog.FOLDER)));
            inTable.put(folder, known);
        }
        return known;
    }

    /** As in Spark, a name that starts with a dot or an underscore is a writer's own. */
    private List<Entry> entries(Place folder) {
        return storage.list(folder.real(), name -> !name.startsWith(".") && !name.startsWith("_"));
    }

    /** Empty if nothing is there. What a link outside leads to, and whether that exists, is not told. */
    private Optional<Place> follow(Place folder, String name) {
        if (++visits > MOST_VISITS) {
            throw Kind.UNSUPPORTED_FEATURE.because("it leads to more than 100,000 files and folders");
        }
        Location named = folder.real().child(name);
        String path = folder.path() + "/" + name;
        try {
            // A store may resolve the dots in a key that it has listed.
            Location real = storage.real(named).resolve(".");
            if (real.isWithin(root)) {
                return Optional.of(new Place(path, real, folder.wildcards()));
            }
        } catch (LakehouseException failure) {
            if (storage.list(folder.real(), name::equals).stream()
                    .noneMatch(entry -> entry.type() == Entry.Type.LINK)) {
                if (failure.kind() == Kind.MISSING_FILE || !storage.isFolder(folder.real())) {
                    return Optional.empty();
                }
                throw failure;
            }
        }
        throw Kind.OUTSIDE_ALLOWED_LOCATIONS.because("the link '" + path + "' leads to nothing inside /Files");
    }
}
