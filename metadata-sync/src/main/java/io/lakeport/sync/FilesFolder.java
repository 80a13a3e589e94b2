package io.lakeport.sync;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The raw files of a lakehouse. They can be overwritten, so each statement looks for them anew. */
public final class FilesFolder {
    /** The fingerprint of files that cannot be listed. */
    public static final String UNREADABLE = "unreadable";

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    /** Each listing of a store is paid for. */
    private static final Duration BETWEEN_LOOKS_AT_STORE = Duration.ofSeconds(30);

    private final Location lakehouse;
    private final Sandbox storage;
    private final StorageThreads threads;
    private final Map<FilePattern, Look> watched = new ConcurrentHashMap<>();

    /** @param earlier what the look before it saw */
    private record Look(
            long started,
            CompletableFuture<String> fingerprint,
            @Nullable String earlier) {
        @Nullable
        String seen() {
            return fingerprint.isDone() ? fingerprint.join() : earlier;
        }
    }

    FilesFolder(Location lakehouse, Sandbox storage, StorageThreads threads) {
        this.lakehouse = lakehouse;
        this.storage = storage;
        this.threads = threads;
    }

    /** The files that fit the pattern now, in the order of their paths. */
    public List<RawFile> find(FilePattern pattern) {
        List<RawFile> files = threads.call(() -> search(pattern));
        watched.computeIfPresent(
                pattern,
                (key, old) -> new Look(System.nanoTime(), CompletableFuture.completedFuture(fingerprint(files)), null));
        return files;
    }

    /** Changes whenever one of the files is added, removed or overwritten. */
    public static String fingerprint(List<RawFile> files) {
        Hasher hash = Hashing.sha256().newHasher();
        files.forEach(file -> hash.putUnencodedChars(file.version()));
        return hash.hash().toString();
    }

    /** The fingerprint at the last look, if there was one. It never waits, and asking is what brings the next look. */
    public Optional<String> lastSeen(FilePattern pattern) {
        long pause = (lakehouse.isLocal() ? BETWEEN_LOOKS : BETWEEN_LOOKS_AT_STORE).toNanos();
        Look look = watched.compute(
                pattern,
                (key, last) ->
                        last != null && (!last.fingerprint().isDone() || System.nanoTime() - last.started() < pause)
                                ? last
                                : new Look(
                                        System.nanoTime(),
                                        threads.start(() -> fingerprint(search(pattern)))
                                                .exceptionally(failure -> UNREADABLE),
                                        last == null ? null : last.seen()));
        return Optional.ofNullable(look.seen());
    }

    private List<RawFile> search(FilePattern pattern) {
        return new FileSearch(storage, storage.real(lakehouse), pattern).run();
    }
}
