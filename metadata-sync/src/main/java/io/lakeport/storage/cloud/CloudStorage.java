package io.lakeport.storage.cloud;

import io.lakeport.storage.Demand;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Storage;
import io.lakeport.storage.cache.FileCache;
import io.lakeport.storage.objects.ObjectChannel;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Object stores, and the local disk beside them. Data files are fetched into a cache. */
public final class CloudStorage implements Storage, AutoCloseable {
    private final Storage local = new LocalStorage();
    private final Stores stores;
    private final FileCache cache;

    /** @param cacheParent the cache takes a folder of its own in there */
    public CloudStorage(StoreSettings settings, Path cacheParent) throws IOException {
        stores = new Stores(settings);
        cache = new FileCache(cacheParent, settings.cacheSize(), settings.retryFor(), stores::bucket);
    }

    /** Where the paths lie that {@link #fetch} gives for files of object stores. */
    public Path cacheFolder() {
        return cache.folder();
    }

    @Override
    public List<Entry> list(Location folder, String from, Predicate<String> wanted) throws IOException {
        return list(folder, from, null, wanted);
    }

    @Override
    public List<Entry> list(Location folder, String from, @Nullable String until, Predicate<String> wanted)
            throws IOException {
        return folder.isLocal()
                ? local.list(folder, from, wanted)
                : stores.bucket(folder).list(folder, from, until).stream()
                        .filter(entry -> entry.name().compareTo(from) >= 0 && wanted.test(entry.name()))
                        .toList();
    }

    @Override
    public Optional<Status> status(Location location) throws IOException {
        return location.isLocal()
                ? local.status(location)
                : stores.bucket(location).status(location, Demand.steady());
    }

    @Override
    public boolean isFolder(Location location) throws IOException {
        return location.isLocal()
                ? local.isFolder(location)
                : stores.bucket(location).isFolder(location);
    }

    @Override
    public SeekableByteChannel open(Location file) throws IOException {
        return file.isLocal() ? local.open(file) : new ObjectChannel(stores.bucket(file), file);
    }

    @Override
    public Location real(Location location) throws IOException {
        return location.isLocal() ? local.real(location) : stores.spelled(location);
    }

    @Override
    public LocalFiles fetch(List<LoggedFile> files, Set<String> columns, Demand demand) throws IOException {
        List<LoggedFile> remote =
                files.stream().filter(file -> !file.location().isLocal()).toList();
        if (remote.isEmpty()) {
            return local.fetch(files, columns, demand);
        }
        LocalFiles fetched = cache.fetch(remote, columns, demand);
        Iterator<String> cached = fetched.paths().iterator();
        List<String> paths = files.stream()
                .map(file -> file.location().isLocal() ? file.location().path() : cached.next())
                .toList();
        return new LocalFiles(paths, fetched.release());
    }

    @Override
    public void retainFetched(BiPredicate<Location, Long> isCurrent) {
        cache.retain(isCurrent);
    }

    @Override
    public void close() throws IOException {
        stores.close();
        cache.close();
    }
}
