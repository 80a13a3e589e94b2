package io.lakeport.storage;

import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.storage.Storage.LoggedFile;
import io.lakeport.storage.Storage.Status;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Storage as the rest of Lakeport uses it: only files under the roots open, and failures name their file. */
public final class Sandbox {
    private final Storage storage;
    private final Roots roots;

    /** The folders under which files may be opened. Only real locations, free of links, let a file through. */
    public interface Roots {
        List<Location> all();

        /** Looks for roots that are reached through a link, and have moved with it. */
        default void followLinks() {}
    }

    public Sandbox(Storage storage, List<Location> roots) {
        this(storage, () -> roots);
    }

    public Sandbox(Storage storage, Roots roots) {
        this.storage = storage;
        this.roots = roots;
    }

    public Roots roots() {
        return roots;
    }

    public List<Entry> list(Location folder, Predicate<String> wanted) {
        return attempt(folder, () -> storage.list(folder, "", wanted));
    }

    public List<Entry> list(Location folder, String from, @Nullable String until, Predicate<String> wanted) {
        return attempt(folder, () -> storage.list(folder, from, until, wanted));
    }

    public boolean isFolder(Location location) {
        return attempt(location, () -> storage.isFolder(location));
    }

    public Optional<Status> status(Location location) {
        return attempt(location, () -> storage.status(location));
    }

    /** Whether a file that a log names exists; the answer is given only for allowed ones. */
    public boolean exists(Location file) {
        return status(isUnderRoot(file) ? file : real(file)).isPresent();
    }

    /** The location with its links resolved; it must exist and lie under a root. */
    public Location real(Location location) {
        Location real;
        try {
            real = storage.real(location);
        } catch (IOException failure) {
            // Whether a file outside exists is nobody's business.
            throw isUnderRoot(location) ? LakehouseException.reading(location, failure) : outside(location);
        }
        if (real.isLocal() && !isUnderRoot(real)) {
            roots.followLinks();
        }
        if (!isUnderRoot(real)) {
            throw outside(real);
        }
        return real;
    }

    public SeekableByteChannel open(Location file) {
        Location real = real(file);
        return attempt(file, () -> storage.open(real));
    }

    /** At most {@code length} bytes from the offset on. */
    public byte[] read(Location file, long offset, int length) {
        return attempt(file, () -> {
            try (SeekableByteChannel channel = open(file)) {
                return Channels.newInputStream(channel.position(offset)).readNBytes(length);
            }
        });
    }

    /** Local paths for a query engine, which must itself refuse links that lead out of the roots. */
    public LocalFiles fetch(Location table, List<LoggedFile> files, Set<String> columns, Demand demand) {
        List<LoggedFile> allowed = files.stream()
                .map(file -> isUnderRoot(file.location())
                        ? file
                        : new LoggedFile(real(file.location()), file.size(), file.time(), file.action()))
                .toList();
        return attempt(table, () -> storage.fetch(allowed, columns, demand));
    }

    public void retainFetched(BiPredicate<Location, Long> isCurrent) {
        storage.retainFetched(isCurrent);
    }

    /** A location in an object store in its one spelling, whether it is allowed or not. */
    public Location spelled(Location location) {
        try {
            return location.isLocal() ? location : storage.real(location);
        } catch (IOException noStores) {
            return location;
        }
    }

    public boolean isUnderRoot(Location location) {
        for (Location root : roots.all()) {
            if (location.isWithin(root)) {
                return true;
            }
        }
        return false;
    }

    private static LakehouseException outside(Location location) {
        return Kind.OUTSIDE_ALLOWED_LOCATIONS.because(location
                + " lies outside the served lakehouses. To allow it, name its folder in allowedLocations or with"
                + " --allow-location");
    }

    private static <T> T attempt(Location location, Call<T> call) {
        try {
            return call.run();
        } catch (IOException failure) {
            throw LakehouseException.reading(location, failure);
        }
    }

    private interface Call<T> {
        T run() throws IOException;
    }
}
