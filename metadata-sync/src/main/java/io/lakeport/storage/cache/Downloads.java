package io.lakeport.storage.cache;

import io.lakeport.storage.Demand;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Storage.LoggedFile;
import io.lakeport.storage.Storage.Status;
import io.lakeport.storage.objects.Bucket.Part;
import io.lakeport.storage.objects.StoreFailures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Brings the footer and the columns of one file into the cache, once however many ask. */
final class Downloads {
    /** Most footers fit in this. */
    private static final int TAIL = 16 << 10;

    /** A file up to this size costs less in one request than in several. */
    private static final int SMALL_FILE = 64 << 10;

    private static final long PAUSE_NANOS = 2_000_000;

    private final Path folder;
    private final Space space;
    private final FileCache.Buckets buckets;
    private final Set<Location> opening = ConcurrentHashMap.newKeySet();
    /** Each range is held in memory until it is known to be whole. A store that hangs holds up no other. */
    private final Map<String, Semaphore> buffersByStore = new ConcurrentHashMap<>();

    Downloads(Path folder, Space space, FileCache.Buckets buckets) {
        this.folder = folder;
        this.space = space;
        this.buckets = buckets;
    }

    /** The cached file, now in use, if that takes no request. */
    @Nullable
    CachedFile confirmed(LoggedFile file) {
        CachedFile cached = space.use(file.location());
        if (cached == null || (cached.isConfirmedFor(file) && Files.exists(cached.data()))) {
            return cached;
        }
        space.release(cached);
        return null;
    }

    /** The version that the store holds, now in use, with at least its footer. Null if there is no room. */
    @Nullable
    CachedFile open(LoggedFile file, Demand demand) {
        while (!opening.add(file.location())) {
            demand.throwIfCancelled();
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        try {
            CachedFile cached = space.use(file.location());
            return cached != null && keepIfCurrent(cached, file, demand) ? cached : create(file, demand);
        } finally {
            opening.remove(file.location());
        }
    }

    private boolean keepIfCurrent(CachedFile cached, LoggedFile file, Demand demand) {
        boolean isCurrent = false;
        try {
            if (Files.exists(cached.data())) {
                isCurrent = cached.isConfirmedFor(file) || isInStore(cached, demand);
            }
            if (!isCurrent) {
                space.retire(cached);
            } else if (!cached.isConfirmedFor(file)) {
                cached.confirmFor(file);
            }
            return isCurrent;
        } finally {
            if (!isCurrent) {
                space.release(cached);
            }
        }
    }

    private boolean isInStore(CachedFile cached, Demand demand) {
        try {
            Status status = buckets.of(cached.location())
                    .status(cached.location(), demand)
                    .orElse(null);
            return status != null
                    && status.tag().equals(cached.note().tag())
                    && status.size() == cached.note().size();
        } catch (IOException failure) {
            throw LakehouseException.reading(cached.location(), failure);
        }
    }

    private @Nullable CachedFile create(LoggedFile file, Demand demand) {
        Location location = file.location();
        Part tail = read(location, tailOf(Math.max(1, file.size())), null, demand);
        long size = tail.fileSize();
        if (size != file.size() && size > 0) {
            tail = read(location, tailOf(size), tail.tag(), demand);
        }
        long footerStart = Footer.start(tail.bytes(), size);
        if (footerStart < 0) {
            throw damaged(location, null);
        }
        byte[] bytes = tail.bytes();
        if (footerStart < size - bytes.length) {
            byte[] before = read(location, new ByteRange(footerStart, size - bytes.length), tail.tag(), demand)
                    .bytes();
            bytes = ByteBuffer.allocate(before.length + bytes.length)
                    .put(before)
                    .put(bytes)
                    .array();
        }
        CachedFile cached = CachedFile.named(
                folder,
                new CachedFile.Note(
                        location.store(),
                        location.path(),
                        file.time(),
                        tail.tag(),
                        size,
                        size - bytes.length,
                        footerStart,
                        Map.of()));
        if (!space.admit(cached)) {
            return null;
        }
        try {
            cached.create(bytes);
        } catch (IOException failure) {
            space.release(cached);
            throw unwritable(failure);
        }
        cached.confirmFor(file);
        space.publish(cached);
        return cached;
    }

    private static ByteRange tailOf(long size) {
        return new ByteRange(size <= SMALL_FILE ? 0 : size - TAIL, size);
    }

    /** For each of the columns that the file lacks, the ranges to fetch. */
    static Map<String, List<ByteRange>> missing(CachedFile file, Set<String> columns) {
        CachedFile.Note note = file.note();
        Map<String, List<ByteRange>> missing = new HashMap<>();
        if (note.columns().keySet().containsAll(columns) || note.tailStart() == 0) {
            return missing;
        }
        try {
            Footer footer = Footer.read(file.data(), note.footerStart());
            for (String column : columns) {
                if (!note.columns().containsKey(column)) {
                    missing.put(
                            column,
                            ByteRange.joined(footer.ranges(column).stream()
                                    .filter(range -> range.start() < note.tailStart())
                                    .map(range -> new ByteRange(range.start(), Math.min(range.end(), note.tailStart())))
                                    .toList()));
                }
            }
            return missing;
        } catch (IOException | RuntimeException malformed) {
            throw damaged(file.location(), malformed);
        }
    }

    static Map<String, Long> diskBytes(Map<String, List<ByteRange>> columns) {
        Map<String, Long> bytes = new HashMap<>();
        columns.forEach((column, ranges) -> bytes.put(
                column, ranges.stream().mapToLong(ByteRange::diskBytes).sum()));
        return bytes;
    }

    /** Fetches columns for which room has been claimed. */
    void fill(CachedFile file, Map<String, List<ByteRange>> columns, int width, Demand demand) {
        // The caller may give up and let go of the file while this still writes.
        if (!space.use(file)) {
            return;
        }
        file.filling().lock();
        try {
            Map<String, List<ByteRange>> left = new HashMap<>(columns);
            left.keySet().removeAll(file.note().columns().keySet());
            if (!left.isEmpty()) {
                List<ByteRange> requests = ByteRange.requests(
                        left.values().stream().flatMap(List::stream).toList());
                Fanout.each(requests, width, demand, range -> copy(file, range, demand));
                file.add(diskBytes(left));
            }
        } catch (IOException failure) {
            throw unwritable(failure);
        } catch (LakehouseException failure) {
            if (failure.kind() == Kind.MISSING_FILE || FileCache.isReplacement(failure)) {
                space.retire(file);
            }
            throw failure;
        } finally {
            file.filling().unlock();
            space.release(file);
        }
    }

    private void copy(CachedFile file, ByteRange range, Demand demand) {
        Semaphore buffers =
                buffersByStore.computeIfAbsent(file.note().store(), absent -> new Semaphore(Fanout.WIDTH, true));
        buffers.acquireUninterruptibly();
        try {
            file.write(
                    range.start(),
                    read(file.location(), range, file.note().tag(), demand).bytes());
        } catch (IOException failure) {
            throw unwritable(failure);
        } finally {
            buffers.release();
        }
    }

    private Part read(Location file, ByteRange range, @Nullable String tag, Demand demand) {
        try {
            Part part = buckets.of(file).read(file, range.start(), (int) range.length(), tag, demand);
            if (tag != null && part.bytes().length != range.length()) {
                throw StoreFailures.incomplete();
            }
            demand.addFetched(part.bytes().length);
            return part;
        } catch (IOException failure) {
            throw LakehouseException.reading(file, failure);
        }
    }

    private static LakehouseException damaged(Location file, @Nullable Exception cause) {
        return Kind.CORRUPT_DATA.because("the data file " + file + " is damaged or is not Parquet", cause);
    }

    /** The message leaves out the cached file's name, which must stay unknown. */
    private static LakehouseException unwritable(IOException failure) {
        String detail = failure instanceof NoSuchFileException
                ? "a file in it was deleted"
                : "is its disk full, or its folder gone?";
        return Kind.UNAVAILABLE.because("the server's file cache cannot be written: " + detail, failure);
    }
}
