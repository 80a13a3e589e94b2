package io.lakeport.delta;

import io.lakeport.delta.log.LogFile;
import io.lakeport.delta.log.LogListing;
import io.lakeport.delta.log.Replay;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows one table's log. For one thread at a time. */
public final class DeltaLog {
    public static final String FOLDER = "_delta_log";
    private static final int ATTEMPTS = 4;
    /** The coarsest that file times get. */
    private static final Duration CLOCK_TICK = Duration.ofSeconds(2);

    private final Sandbox storage;
    private final Location root;
    private final Location log;
    private final String tableName;
    private final BorrowedFiles borrowedFiles;
    private @Nullable Known known;
    /** Whether the folder was last changed so long ago that the next change must alter its time. */
    private boolean settled;

    /** A snapshot, with how the log's folder and the file of its version looked before it was read. */
    private record Known(Snapshot snapshot, Optional<Status> folder, LogFile file, Status status) {}

    public DeltaLog(Sandbox storage, Location root, String tableName) {
        this.storage = storage;
        this.root = root;
        this.log = root.child(FOLDER);
        this.tableName = tableName;
        borrowedFiles = new BorrowedFiles(storage, root);
    }

    /** Unlike the log, it is for any thread. */
    public BorrowedFiles borrowedFiles() {
        return borrowedFiles;
    }

    public Location root() {
        return root;
    }

    /** A snapshot with every commit that finished before this call. For an unchanged table it reads no file. */
    public Snapshot latest() {
        settled = false;
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Optional<Status> folder = folderStatus();
            if (known != null && isCurrent(known, folder)) {
                settled = folder.filter(status ->
                                status.modified().isBefore(Instant.now().minus(CLOCK_TICK)))
                        .isPresent();
                return known.snapshot();
            }
            try {
                Known loaded = load(folder);
                if (loaded != null) {
                    known = loaded;
                    return loaded.snapshot();
                }
            } catch (LakehouseException failure) {
                // A listing made while files come and go can show a gap that never was.
                boolean mayHaveChanged = log.isLocal()
                        ? !folderStatus().equals(folder)
                        : attempt == 1 && failure.kind() == Kind.MISSING_FILE;
                if (attempt == ATTEMPTS || !mayHaveChanged) {
                    throw failure;
                }
            }
        }
        throw Kind.UNAVAILABLE.because("it was replaced again and again while its log was read");
    }

    /**
     * A check at the cost of one call, good enough for listings. It misses a file that is edited in place.
     *
     * @param table the way to the table with its links unresolved, so that a repointed one counts as a change
     */
    public boolean looksIdle(Location table) {
        return settled && known != null && storage.status(table.child(FOLDER)).equals(known.folder());
    }

    /** Answers a question about the table's past, all of it from one incarnation of the table. */
    public <T> T history(Function<TableHistory, T> question) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Snapshot latest = latest();
            T answer = question.apply(new TableHistory(latest, storage, log));
            if (known != null && isUnchanged(known.file(), known.status())) {
                return answer;
            }
        }
        throw Kind.UNAVAILABLE.because("it was replaced again and again while its log was read");
    }

    private boolean isCurrent(Known last, Optional<Status> folder) {
        if (!log.isLocal()) {
            // One request shows both that the table is the same, and that it has no later version.
            long version = last.snapshot().version();
            LogListing listing = LogListing.between(storage, log, version, version + 1);
            return listing.latest() == version && listing.status(last.file()).equals(Optional.of(last.status()));
        }
        // The folder's time alone is too coarse.
        return folder.equals(last.folder())
                && status(LogFile.commit(last.snapshot().version() + 1)).isEmpty()
                && isUnchanged(last.file(), last.status());
    }

    /** Null if the table was replaced meanwhile, so that what was read may mix two tables. */
    private @Nullable Known load(Optional<Status> folder) {
        Known base = known != null && isUnchanged(known.file(), known.status()) ? known : null;
        LogListing listing = base == null
                ? LogListing.newest(storage, log)
                : listAfter(base.snapshot().version());
        long version = listing.latest();
        if (version < 0) {
            known = null;
            throw Kind.TABLE_GONE.because(root + " holds no Delta log");
        }
        LogFile file = listing.fileOf(version);
        Optional<Status> status = listing.status(file).or(() -> status(file));
        if (status.isEmpty()) {
            return null;
        }
        Snapshot snapshot = base == null
                ? rebuild(new TableFiles(storage, root, tableName), listing, version)
                : advance(base.snapshot(), listing, version);
        boolean intact = isUnchanged(file, status.get()) && (base == null || isUnchanged(base.file(), base.status()));
        return intact ? new Known(snapshot, folder, file, status.get()) : null;
    }

    private LogListing listAfter(long version) {
        LogListing listing = LogListing.between(storage, log, version, version + farBehind());
        return listing.latest() < version + farBehind() ? listing : LogListing.newest(storage, log);
    }

    /** From so many commits behind, a newer checkpoint is the shorter way. */
    private int farBehind() {
        return log.isLocal() ? 1000 : 50;
    }

    private Snapshot advance(Snapshot base, LogListing listing, long version) {
        if (version == base.version()) {
            return base;
        }
        boolean hasNewerCheckpoint =
                listing.checkpointsUpTo(version).stream().anyMatch(found -> found.version() > base.version());
        if (hasNewerCheckpoint && version - base.version() >= farBehind()) {
            return rebuild(base.store(), listing, version);
        }
        try {
            return base.followedBy(
                    Replay.after(base.state()).advance(base.store().logReader(), listing, version));
        } catch (LakehouseException badCommit) {
            if (!hasNewerCheckpoint) {
                throw badCommit;
            }
            return rebuild(base.store(), listing, version);
        }
    }

    private static Snapshot rebuild(TableFiles table, LogListing listing, long version) {
        return new Snapshot(table, Replay.load(table.logReader(), listing, version));
    }

    private boolean isUnchanged(LogFile file, Status before) {
        return status(file).filter(before::equals).isPresent();
    }

    private Optional<Status> folderStatus() {
        return log.isLocal() ? storage.status(log) : Optional.empty();
    }

    /** A store's listings and its headers give times in different precision, so only listings are compared. */
    private Optional<Status> status(LogFile file) {
        return log.isLocal()
                ? storage.status(log.child(file.name()))
                : LogListing.between(storage, log, file.version(), file.version())
                        .status(file);
    }
}
