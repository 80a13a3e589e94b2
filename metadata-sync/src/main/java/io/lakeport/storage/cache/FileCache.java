package io.lakeport.storage.cache;

import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.storage.Storage.LoggedFile;
import io.lakeport.storage.objects.Bucket;
import io.lakeport.storage.objects.StoreFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the footers and the columns of Parquet files on the local disk, within a size, from one start to the next. A
 * cached file stands for one ETag, which is compared with the store's whenever a log names the file anew.
 */
public final class FileCache implements AutoCloseable {
    private static final int MOST_REPLACEMENTS = 3;
    private static final long PAUSE_NANOS = 100_000_000;

    private final CacheFolder folder;
    private final Space space;
    private final Downloads downloads;
    private final Duration patience;

    public interface Buckets {
        Bucket of(Location location) throws IOException;
    }

    /** @param patience how long to wait for room that other statements hold */
    public FileCache(Path parent, long capacity, Duration patience, Buckets buckets) throws IOException {
        this.patience = patience;
        folder = CacheFolder.in(parent);
        space = new Space(capacity);
        downloads = new Downloads(folder.path(), space, buckets);
        restore();
    }

    private void restore() throws IOException {
        Map<Path, Long> times = new HashMap<>();
        folder.files().forEach(file -> times.put(file, file.toFile().lastModified()));
        Set<Path> strays = new HashSet<>(times.keySet());
        for (Path note :
                times.keySet().stream().sorted(Comparator.comparing(times::get)).toList()) {
            CachedFile.restore(note).filter(space::admit).ifPresent(file -> {
                space.publish(file);
                space.release(file);
                strays.removeAll(List.of(file.data(), file.noteFile()));
            });
        }
        for (Path stray : strays) {
            Files.deleteIfExists(stray);
        }
    }

    public Path folder() {
        return folder.path();
    }

    /** Local files that have these columns, and are not evicted before they are released. */
    public LocalFiles fetch(List<LoggedFile> files, Set<String> columns, Demand demand) {
        Set<String> keys = columns.stream().map(Footer::key).collect(Collectors.toSet());
        long deadline = System.nanoTime() + patience.toNanos();
        int replacements = 0;
        for (int tries = 1; ; tries++) {
            Loan loan = new Loan(files, keys, demand);
            LocalFiles local = null;
            try {
                local = loan.take();
            } catch (LakehouseException failure) {
                if (!isReplacement(failure) || ++replacements == MOST_REPLACEMENTS) {
                    throw failure;
                }
                continue;
            } finally {
                if (local == null) {
                    loan.release();
                }
            }
            if (local != null) {
                return local;
            }
            // Waiting with empty hands lets one of two statements through that do not fit together.
            long needed = demand.held() + loan.neededBytes();
            if (needed > space.capacity() || (tries > 1 && System.nanoTime() - deadline > 0)) {
                throw tooSmall(needed);
            }
            loan.cached.values().forEach(file -> space.shed(file, keys));
            LockSupport.parkNanos(tries == 1 ? 0 : ThreadLocalRandom.current().nextLong(PAUSE_NANOS));
            demand.throwIfCancelled();
        }
    }

    static boolean isReplacement(LakehouseException failure) {
        return failure.getCause() instanceof StoreFailures.Replaced;
    }

    private LakehouseException tooSmall(long needed) {
        return Kind.CACHE_TOO_SMALL.because(String.format(
                Locale.ROOT,
                "the statement needs about %,.1f MB of the file cache at once, which holds %,.1f MB%s. Raise storage.cacheSize, or read fewer columns or partitions",
                needed / 1048576.0,
                space.capacity() / 1048576.0,
                needed > space.capacity() ? "" : " and is taken up by other statements"));
    }

    /** Deletes the files that fail the test, by location and logged time; one in use goes when it is released. */
    public void retain(BiPredicate<Location, Long> isCurrent) {
        space.retain(file -> isCurrent.test(file.location(), file.note().loggedTime()));
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }

    /** One try to have some files in the cache all at once. */
    private final class Loan {
        private final List<LoggedFile> files;
        private final Set<String> columns;
        private final Demand demand;
        private final Map<Location, CachedFile> cached = new ConcurrentHashMap<>();
        private final Map<CachedFile, Map<String, List<ByteRange>>> missing = new ConcurrentHashMap<>();
        private volatile boolean isFull;
        private boolean isReleased;
        private long held;

        Loan(List<LoggedFile> files, Set<String> columns, Demand demand) {
            this.files = files;
            this.columns = columns;
            this.demand = demand;
        }

        /** Null if there is no room. No column is fetched before there is room for all. */
        @Nullable
        LocalFiles take() {
            List<LoggedFile> unready = new ArrayList<>();
            for (LoggedFile file : files) {
                CachedFile found = downloads.confirmed(file);
                if (found != null) {
                    keep(found);
                }
                if (found == null || !found.has(columns)) {
                    unready.add(file);
                }
            }
            Fanout.each(unready, Fanout.WIDTH, demand, this::survey);
            Map<CachedFile, Map<String, Long>> room = new HashMap<>();
            missing.forEach((file, ranges) -> room.put(file, Downloads.diskBytes(ranges)));
            if (isFull || !space.claim(room)) {
                return null;
            }
            List<Map.Entry<CachedFile, Map<String, List<ByteRange>>>> work = List.copyOf(missing.entrySet());
            int width = Math.max(2, Fanout.WIDTH / Math.max(1, work.size()));
            Fanout.each(work, Fanout.WIDTH, demand, one -> downloads.fill(one.getKey(), one.getValue(), width, demand));
            held = cached.values().stream().mapToLong(this::neededBytes).sum();
            demand.addHeld(held);
            List<String> paths = files.stream()
                    .map(file -> Objects.requireNonNull(cached.get(file.location()))
                            .data()
                            .toString())
                    .toList();
            return new LocalFiles(paths, this::release);
        }

        private void survey(LoggedFile file) {
            CachedFile opened = isFull ? null : downloads.open(file, demand);
            if (opened == null) {
                isFull = true;
            } else if (keep(opened)) {
                CachedFile kept = Objects.requireNonNull(cached.get(file.location()));
                Map<String, List<ByteRange>> ranges = Downloads.missing(kept, columns);
                if (!ranges.isEmpty()) {
                    missing.put(kept, ranges);
                }
            }
        }

        /** A survey can end after the loan has been given up, and a change feed can name a file twice. */
        private synchronized boolean keep(CachedFile file) {
            if (isReleased || cached.putIfAbsent(file.location(), file) != null) {
                space.release(file);
            }
            return !isReleased;
        }

        /** Files whose footers found no room are taken to be like the others. */
        long neededBytes() {
            long known = cached.values().stream().mapToLong(this::neededBytes).sum();
            long all = files.stream().map(LoggedFile::location).distinct().count();
            return cached.isEmpty()
                    ? files.stream()
                            .mapToLong(file -> Math.min(file.size(), 64 << 10))
                            .sum()
                    : (long) ((double) known / cached.size() * all);
        }

        private long neededBytes(CachedFile file) {
            Map<String, Long> bytes = Downloads.diskBytes(missing.getOrDefault(file, Map.of()));
            Map<String, Long> whole = file.note().columns();
            return file.note().baseBytes()
                    + columns.stream()
                            .mapToLong(column -> whole.getOrDefault(column, bytes.getOrDefault(column, 0L)))
                            .sum();
        }

        synchronized void release() {
            if (!isReleased) {
                isReleased = true;
                cached.values().forEach(space::release);
                demand.addHeld(-held);
            }
        }
    }
}
