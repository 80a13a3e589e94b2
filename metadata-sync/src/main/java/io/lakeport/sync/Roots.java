package io.lakeport.sync;

import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage;
import io.lakeport.storage.Storage.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folders that the configuration names, and where each really is. A link among them can be repointed at any time. */
final class Roots implements Sandbox.Roots {
    private static final Logger LOG = LoggerFactory.getLogger(Roots.class);

    private final Storage storage;
    private volatile Map<Location, Root> byName = Map.of();
    private volatile List<Location> all = List.of();
    private Consumer<List<Path>> listener = paths -> {};

    /** @param tables differs from the real folder only for a lakehouse whose {@code Tables} leads out of it */
    private record Root(boolean isLakehouse, Location real, Location tables) {}

    Roots(Storage storage) {
        this.storage = storage;
    }

    /** @throws LakehouseException if it is local, and no folder */
    void add(Location named, boolean isLakehouse) {
        Root known = byName.get(named);
        if (known == null || (isLakehouse && !known.isLakehouse())) {
            put(named, named.isLocal() ? resolve(named, isLakehouse) : new Root(isLakehouse, named, named));
        }
    }

    /** With the names themselves, so that a link that dangles is reported as missing and not as outside. */
    @Override
    public List<Location> all() {
        return all;
    }

    @Override
    public void followLinks() {
        localNames().forEach(this::follow);
    }

    List<Location> localNames() {
        return byName.keySet().stream().filter(Location::isLocal).toList();
    }

    void follow(Location named) {
        Root known = byName.get(named);
        try {
            if (known != null && !storage.real(named).equals(known.real())) {
                Root moved = resolve(named, known.isLakehouse());
                LOG.info("{} now leads to {}", named, moved.real());
                put(named, moved);
            }
        } catch (IOException | LakehouseException dangling) {
            LOG.debug("{} leads to no folder", named, dangling);
        }
    }

    /** Where a named folder, or one right inside it, was last seen to be. */
    Location real(Location named) {
        Root own = byName.get(named);
        if (own != null) {
            return own.real();
        }
        Root parent = byName.get(named.parent());
        return parent == null ? named : parent.real().child(named.name());
    }

    List<Path> localPaths() {
        return localPaths(byName);
    }

    /** It hears of the local folders at once, and of each change before any table is read there. */
    synchronized void onChange(Consumer<List<Path>> newListener) {
        listener = newListener;
        listener.accept(localPaths());
    }

    private synchronized void put(Location named, Root root) {
        Map<Location, Root> next = new LinkedHashMap<>(byName);
        next.put(named, root);
        listener.accept(localPaths(next));
        List<Location> folders = new ArrayList<>(realFolders(next).toList());
        folders.addAll(next.keySet());
        all = folders.stream().distinct().toList();
        byName = next;
    }

    private static List<Path> localPaths(Map<Location, Root> roots) {
        return realFolders(roots)
                .filter(Location::isLocal)
                .map(folder -> Path.of(folder.toString()))
                .toList();
    }

    private static Stream<Location> realFolders(Map<Location, Root> roots) {
        return roots.values().stream()
                .flatMap(root -> Stream.of(root.real(), root.tables()))
                .distinct();
    }

    /** Whoever names a lakehouse means its {@code Tables} too, even if that is a link. */
    private Root resolve(Location named, boolean isLakehouse) {
        Location real = realFolder(named);
        Location tables = isLakehouse
                ? realFolder(new Discovery(new Sandbox(storage, List.of(real)), real).tablesFolder())
                : real;
        return new Root(isLakehouse, real, tables.isWithin(real) ? real : tables);
    }

    private Location realFolder(Location location) {
        try {
            Status status =
                    storage.status(location).orElseThrow(() -> Kind.UNAVAILABLE.because("the folder does not exist"));
            if (!status.folder()) {
                throw Kind.UNAVAILABLE.because("it is a file, not a folder");
            }
            return storage.real(location);
        } catch (IOException failure) {
            throw LakehouseException.reading(location, failure);
        }
    }
}
