package io.lakeport.delta;

import io.lakeport.delta.log.LogFile;
import io.lakeport.delta.log.LogListing;
import io.lakeport.delta.log.LogListing.Checkpoint;
import io.lakeport.delta.log.PathReader;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data files outside a table's folder that its log names, in the present version or an earlier one, whether the table can
 * be read or not.
 *
 * <p>Few tables have any, and a long log is slow to read. So the whole log is read only if such a file shows at its start, or from
 * its newest checkpoint on. A checkpoint has a tombstone for each removed file that Delta still counts as the table's.
 */
public final class BorrowedFiles {
    private final Sandbox storage;
    private final Location root;
    private final Location log;
    private final PathReader reader;
    private @Nullable Known known;

    private record Known(TableFiles table, long version, Set<Location> files) {}

    BorrowedFiles(Sandbox storage, Location root) {
        this.storage = storage;
        this.root = root;
        log = root.child(DeltaLog.FOLDER);
        reader = new PathReader(storage, log);
    }

    /** Their real locations. Only the commits since the last call are read. */
    public synchronized Set<Location> upTo(Snapshot latest) {
        Known last = known != null && known.table().equals(latest.store()) ? known : null;
        if (last == null || last.version() < latest.version()) {
            Set<Location> files = last == null ? readAnew() : readAfter(last, latest.version());
            last = new Known(latest.store(), latest.version(), Set.copyOf(files));
            known = last;
        }
        return last.files();
    }

    /** The same for a log that gives no snapshot. */
    public Set<Location> readAnew() {
        Set<Location> found = ConcurrentHashMap.newKeySet();
        LogListing end = LogListing.newest(storage, log);
        Optional<Checkpoint> newest = end.checkpointsUpTo(end.latest()).stream().findFirst();
        Stream<LogFile> recent = Stream.concat(
                newest.stream().flatMap(checkpoint -> checkpoint.parts().stream()),
                commits(end.commits().tailSet(newest.map(Checkpoint::version).orElse(-1L), false)));
        boolean isWhole = read(recent, found);
        if (newest.isPresent()) {
            LogListing all = LogListing.whole(storage, log);
            Stream<LogFile> start = Stream.concat(
                    commits(all.commits()).limit(1), checkpoints(all).filter(part -> part.version() == all.oldest()));
            if (!isWhole || !read(start, found) || !found.isEmpty()) {
                read(Stream.concat(commits(all.commits()), checkpoints(all)), found);
            }
        }
        return found;
    }

    private Set<Location> readAfter(Known last, long version) {
        Set<Location> found = ConcurrentHashMap.newKeySet();
        found.addAll(last.files());
        if (!read(LongStream.rangeClosed(last.version() + 1, version).mapToObj(LogFile::commit), found)) {
            // Log clean-up has removed some of them.
            found.addAll(readAnew());
        }
        return found;
    }

    private static Stream<LogFile> commits(Set<Long> versions) {
        return versions.stream().map(LogFile::commit);
    }

    private static Stream<LogFile> checkpoints(LogListing listing) {
        return listing.checkpointsUpTo(listing.latest()).stream().flatMap(checkpoint -> checkpoint.parts().stream());
    }

    private boolean read(Stream<LogFile> files, Set<Location> into) {
        Map<Location, Location> realFolders = new ConcurrentHashMap<>();
        Function<LogFile, Boolean> read = file -> reader.read(file, path -> {
            Location real = OutsideFiles.real(storage.spelled(root.resolve(path)), realFolders);
            if (!real.isWithin(root)) {
                into.add(real);
            }
        });
        return !(log.isLocal() ? files.map(read).toList() : Fanout.map(files.toList(), read)).contains(false);
    }
}
