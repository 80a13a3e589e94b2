package io.lakeport.delta.log;

import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files of {@code _delta_log} from some version on. A long log costs an object store hundreds of pages, so a listing
 * starts as late as it can, and reaches further back only for a checkpoint. For one thread.
 */
public final class LogListing {
    /** With their checksums and checkpoints, so many versions fit in a page of S3's. */
    private static final long FIRST_STEP = 400;

    private static final int STEP_GROWTH = 8;

    private final Sandbox storage;
    private final Location log;
    private final NavigableSet<Long> commits = new TreeSet<>();
    private final Map<Long, LogFile> compactions = new HashMap<>();
    private final Map<String, Status> statuses = new HashMap<>();
    private final List<Checkpoint> checkpoints = new ArrayList<>();
    private long first;
    private long step = FIRST_STEP;

    /** All parts of one checkpoint. */
    public record Checkpoint(long version, List<LogFile> parts) {}

    private LogListing(Sandbox storage, Location log, long first, @Nullable String until) {
        this.storage = storage;
        this.log = log;
        this.first = Math.max(first, 0);
        list(until, any -> true);
    }

    public static LogListing whole(Sandbox storage, Location log) {
        return new LogListing(storage, log, 0, null);
    }

    /** The files of these versions and those between, and perhaps of later ones. */
    public static LogListing between(Sandbox storage, Location log, long first, long last) {
        return new LogListing(storage, log, first, LogFile.prefix(last + 1));
    }

    /** The same, back to the checkpoint from which the first of them is built. */
    public static LogListing toRebuild(Sandbox storage, Location log, long first, long last) {
        return between(storage, log, first - FIRST_STEP, last).backToCheckpoint(first);
    }

    /**
     * The newest checkpoint and all after it. {@code _last_checkpoint} can be absent, damaged, behind or ahead, so it only
     * says where to start: the names alone tell what there is.
     */
    public static LogListing newest(Sandbox storage, Location log) {
        LogListing listing = new LogListing(storage, log, LastCheckpoint.version(storage, log), null);
        return listing.latest() < 0 && listing.first > 0
                ? whole(storage, log)
                : listing.backToCheckpoint(listing.latest());
    }

    private LogListing backToCheckpoint(long version) {
        checkpointUpTo(version, any -> true);
        return this;
    }

    /** The newest complete checkpoint up to a version that passes the test. It lists as far back as that takes. */
    Optional<Checkpoint> checkpointUpTo(long version, Predicate<Checkpoint> isUsable) {
        Optional<Checkpoint> found =
                checkpointsUpTo(version).stream().filter(isUsable).findFirst();
        while (found.isEmpty() && first > 0) {
            long end = first;
            first = Math.max(first - step, 0);
            step = Math.min(step, Long.MAX_VALUE / STEP_GROWTH) * STEP_GROWTH;
            list(LogFile.prefix(end), file -> file.version() < end);
            found = checkpointsUpTo(Math.min(version, end - 1)).stream()
                    .filter(isUsable)
                    .findFirst();
        }
        return found;
    }

    private void list(@Nullable String until, Predicate<LogFile> isNew) {
        Map<String, List<LogFile>> parts = new HashMap<>();
        for (Entry entry :
                storage.list(log, first == 0 ? "" : LogFile.prefix(first), until, name -> !name.endsWith(".crc"))) {
            LogFile.parse(entry.name()).filter(isNew).ifPresent(file -> add(file, parts));
            if (entry.status() != null) {
                statuses.putIfAbsent(entry.name(), entry.status());
            }
        }
        for (List<LogFile> found : parts.values()) {
            if (found.size() == found.get(0).parts()) {
                found.sort(Comparator.comparingInt(LogFile::part));
                checkpoints.add(new Checkpoint(found.get(0).version(), found));
            }
        }
        checkpoints.sort(Comparator.comparingLong(Checkpoint::version).reversed());
    }

    private void add(LogFile file, Map<String, List<LogFile>> parts) {
        switch (file.type()) {
            case COMMIT -> commits.add(file.version());
            case COMPACTION ->
                compactions.merge(file.version(), file, (one, other) -> one.last() < other.last() ? one : other);
            case CHECKPOINT ->
                parts.computeIfAbsent(
                                file.parts() == 1 ? file.name() : file.version() + "/" + file.parts(),
                                key -> new ArrayList<>())
                        .add(file);
        }
    }

    /** The newest version that is listed, or -1. */
    public long latest() {
        return Math.max(
                commits.isEmpty() ? -1 : commits.last(),
                checkpoints.isEmpty() ? -1 : checkpoints.get(0).version());
    }

    /** How a file looked, if it was there. Only the listings of object stores tell. */
    public Optional<Status> status(LogFile file) {
        return Optional.ofNullable(statuses.get(file.name()));
    }

    public NavigableSet<Long> commits() {
        return commits;
    }

    /** The complete checkpoints up to a version, newest first. */
    public List<Checkpoint> checkpointsUpTo(long version) {
        return checkpoints.stream().filter(found -> found.version() <= version).toList();
    }

    /** The file that stands for a version: its commit, or else its checkpoint. */
    public LogFile fileOf(long version) {
        return commits.contains(version)
                ? LogFile.commit(version)
                : checkpointsUpTo(version).stream()
                        .filter(found -> found.version() == version)
                        .map(found -> found.parts().get(0))
                        .findFirst()
                        .orElse(LogFile.commit(version));
    }

    /** The oldest version from which on the listed files can rebuild every one. */
    public long oldest() {
        long start = latest();
        while (commits.contains(start)) {
            start--;
        }
        long oldest = start < 0 ? 0 : latest();
        for (Checkpoint checkpoint : checkpoints) {
            if (checkpoint.version() >= start) {
                oldest = Math.min(oldest, checkpoint.version());
            }
        }
        return oldest;
    }

    /** A compaction that starts at one version and ends no later than the other: the shortest, as in Spark. */
    public Optional<LogFile> compaction(long first, long atMost) {
        return Optional.ofNullable(compactions.get(first))
                .filter(file -> file.last() >= first && file.last() <= atMost);
    }

    public LogFile commit(long version) {
        LogFile file = LogFile.commit(version);
        if (!commits.contains(version)) {
            throw Kind.MISSING_FILE.because("its log has a gap: _delta_log/" + file.name()
                    + " is missing, and no complete checkpoint covers that version");
        }
        return file;
    }
}
