package io.lakeport.sync;

import io.lakeport.delta.BorrowedFiles;
import io.lakeport.delta.ChangeFeed;
import io.lakeport.delta.DeltaLog;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table of a lakehouse. Every method that looks at storage gives up after the timeout, and fails with a
 * {@link LakehouseException}; no failure is remembered, so a mended table works at once.
 */
public final class LakehouseTable {
    /** The watcher spends no more than one part in this many on a table that keeps failing. */
    private static final int RETRY_PAUSE_FACTOR = 10;

    private final TableName name;
    private final String fullName;
    private final Discovery discovery;
    private final Sandbox storage;
    private final StorageThreads threads;
    private final Runnable onComingOrGoing;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile TableSource source;
    private @Nullable DeltaLog log;
    private volatile @Nullable TableStatus status;
    private volatile long retryAt = System.nanoTime();
    private final Pace pace;
    private volatile boolean isInStore;
    private volatile @Nullable Check storeCheck;

    /**
     * The last check of a log in an object store, and where the log was if that is known.
     *
     * @param isByName whether it also made sure that no other folder has taken the table's name, as a statement needs
     */
    private record Check(
            long started,
            long ended,
            boolean isByName,
            TableStatus found,
            @Nullable Location root) {}

    LakehouseTable(
            String lakehouse,
            Discovery.Found found,
            Discovery discovery,
            Sandbox storage,
            StorageThreads threads,
            Runnable onComingOrGoing) {
        this.onComingOrGoing = onComingOrGoing;
        this.name = found.name();
        this.fullName = lakehouse + "." + name;
        this.source = found.source();
        this.storage = storage;
        this.threads = threads;
        this.discovery = discovery;
        pace = threads.newPace();
    }

    public String schema() {
        return name.schema();
    }

    public String name() {
        return name.table();
    }

    /** Whether the table, or its schema, is reached through a link or a shortcut file. */
    public boolean isShortcut() {
        TableSource way = source;
        return way.shortcut() || (way.parent() != null && way.parent().shortcut());
    }

    /** The table's folder, with links and shortcuts resolved. */
    public Location location() {
        return await(start(DeltaLog::root));
    }

    /** Checks the log, so the snapshot has every commit that finished before this call. */
    public Snapshot latest() {
        return await(startLatest());
    }

    public Snapshot at(long version) {
        return await(startAt(version));
    }

    /** The newest version committed at or before the time. */
    public Snapshot at(Instant time) {
        return await(startAt(time));
    }

    /** The newest commits, newest first. */
    public List<CommitInfo> history(int limit) {
        return await(start(delta -> delta.history(history -> history.commits(limit))));
    }

    /** The oldest version that neither VACUUM nor log clean-up has touched, unless it is too far back to look. */
    public OptionalLong oldestReadableVersion() {
        return await(start(delta -> delta.history(history -> history.oldestReadableVersion())));
    }

    /** The change data feed of the commits from one version to another, both included. */
    public ChangeFeed changes(long first, long last) {
        return await(start(delta -> delta.history(history -> history.changes(first, last))));
    }

    /** A version that the log still holds with a column of this name. Its files may be gone. */
    public Optional<Snapshot> versionWithColumn(String column) {
        return await(start(delta -> delta.history(history -> history.versionWithColumn(column))));
    }

    public OptionalLong newestCheckpoint() {
        return await(start(delta -> delta.history(history -> history.newestCheckpoint())));
    }

    /** Checks the log, and tells what it found. */
    public TableStatus refresh() {
        return statusAfter(() -> sync(System.nanoTime(), true));
    }

    /** The same, right after its folder has been listed. */
    TableStatus look() {
        return statusAfter(this::sync);
    }

    private TableStatus statusAfter(Supplier<Snapshot> check) {
        try {
            return new TableStatus(schema(), name(), await(threads.start(check)), null, Instant.now());
        } catch (LakehouseException failure) {
            return new TableStatus(schema(), name(), null, failure, Instant.now());
        }
    }

    /** What the last look found, without looking again. */
    public TableStatus status() {
        TableStatus last = status;
        return last != null
                ? last
                : new TableStatus(schema(), name(), null, threads.timedOut().inTable(fullName), Instant.now());
    }

    CompletableFuture<Snapshot> startLatest() {
        long since = System.nanoTime() - threads.maxStaleness().toNanos();
        Check last = storeCheck;
        if (last != null
                && last.isByName()
                && last.started() - since > 0
                && last.found().snapshot() != null) {
            return CompletableFuture.completedFuture(last.found().snapshot());
        }
        long arrived = System.nanoTime();
        return threads.start(() -> sync(arrived, true));
    }

    CompletableFuture<Snapshot> startAt(long version) {
        return start(delta -> delta.history(history -> history.at(version)));
    }

    CompletableFuture<Snapshot> startAt(Instant time) {
        return start(delta -> delta.history(history -> history.at(time)));
    }

    <T> T await(CompletableFuture<T> call) {
        try {
            return threads.await(call);
        } catch (LakehouseException failure) {
            throw failure.inTable(fullName);
        }
    }

    /** The data files outside the table's folder that its log names now, or has named. */
    Set<Location> borrowedFiles(boolean onlyIfLocal) {
        return await(threads.start(() -> {
            try {
                Snapshot latest = sync();
                return borrowed().upTo(latest);
            } catch (LakehouseException failure) {
                if (onlyIfLocal && isInStore) {
                    return Set.of();
                } else if (failure.isFailureOfStorage()) {
                    throw failure;
                }
                return borrowedByUnreadableLog();
            }
        }));
    }

    private Set<Location> borrowedByUnreadableLog() {
        try {
            return borrowed().readAnew();
        } catch (LakehouseException failure) {
            if (failure.isFailureOfStorage()) {
                throw failure;
            }
            // The name leads to no log that may be read.
            return Set.of();
        }
    }

    private BorrowedFiles borrowed() {
        acquire();
        try {
            return currentLog().borrowedFiles();
        } finally {
            lock.unlock();
        }
    }

    TableSource source() {
        return source;
    }

    boolean wasSynced() {
        return status != null;
    }

    boolean isGone() {
        TableStatus last = status;
        return last != null && last.error() != null && last.error().kind() == Kind.TABLE_GONE;
    }

    boolean isDue() {
        return System.nanoTime() - retryAt >= 0 && (!isInStore || pace.isDue(System.nanoTime()));
    }

    boolean isInStore() {
        return isInStore;
    }

    void watch() {
        pace.watch();
    }

    /** Whether someone who wants its status must wait for a check. */
    boolean askForLook() {
        return isInStore && pace.ask(System.nanoTime());
    }

    void addFilesTo(CurrentFiles current, Location lakehouse) {
        TableStatus last = status;
        Check check = storeCheck;
        if (last != null && last.snapshot() != null) {
            current.add(last.snapshot());
        } else if (last == null || (last.error() != null && last.error().isOutage())) {
            current.addUnknown(check == null || check.root() == null ? lakehouse : check.root());
        }
    }

    /** The watcher's visit, which must be cheap for each of thousands of idle tables. */
    void poll() {
        acquire();
        try {
            TableStatus last = status;
            if (!isDue()) {
                // A statement has checked it meanwhile.
                return;
            } else if (last != null
                    && last.error() == null
                    && !isShortcut()
                    && log != null
                    && log.looksIdle(source.path())) {
                status = new TableStatus(schema(), name(), last.snapshot(), null, Instant.now());
                return;
            }
        } catch (LakehouseException unreadable) {
            // The full check meets the same failure, and notes it.
        } finally {
            lock.unlock();
        }
        // A store's folders are not listed in each round.
        sync(System.nanoTime(), isInStore);
    }

    /** Checks the log in the folder where it was last found, on the calling thread, and notes the outcome for listings. */
    Snapshot sync() {
        return sync(System.nanoTime(), false);
    }

    /** Callers that queue up behind a check of a store share the next one, which starts after they have all arrived. */
    private Snapshot sync(long arrived, boolean byName) {
        acquire();
        try {
            Check last = storeCheck;
            if (last != null
                    && last.found().snapshot() != null
                    && (last.isByName() || !byName)
                    && last.started() - arrived > 0) {
                return last.found().snapshot();
            } else if (last != null
                    && last.found().error() != null
                    && last.found().error().isOutage()
                    && last.ended() - arrived > 0) {
                throw last.found().error();
            }
            return check(byName);
        } finally {
            lock.unlock();
        }
    }

    private Snapshot check(boolean byName) {
        TableStatus before = status;
        long started = System.nanoTime();
        boolean wasGone = isGone();
        try {
            Snapshot snapshot = byName ? byName(this::latestOf) : latestOf(currentLog());
            status = new TableStatus(schema(), name(), snapshot, null, Instant.now());
            retryAt = started;
            return snapshot;
        } catch (LakehouseException failure) {
            status = new TableStatus(schema(), name(), null, failure.inTable(fullName), Instant.now());
            // The time that an outage took was spent waiting, and its end should be noticed soon.
            retryAt = failure.isOutage() ? started : started + (System.nanoTime() - started) * RETRY_PAUSE_FACTOR;
            throw failure;
        } finally {
            if (wasGone != isGone()) {
                onComingOrGoing.run();
            }
            noteCheck(started, byName, before);
        }
    }

    private Snapshot latestOf(DeltaLog delta) {
        try {
            return delta.latest();
        } catch (LakehouseException failure) {
            if (failure.kind() == Kind.TABLE_GONE
                    && source.shortcut()
                    && !delta.root().isLocal()) {
                throw Kind.BAD_SHORTCUT.because(
                        "the shortcut's target " + delta.root() + " holds no Delta table", failure);
            }
            throw failure;
        }
    }

    private void noteCheck(long started, boolean byName, @Nullable TableStatus before) {
        // An unexpected exception leaves the status as it was, and must not pass for a check.
        TableStatus found = status();
        Location root = log == null ? null : log.root();
        isInStore = root == null ? !source.isLocal() : !root.isLocal();
        long now = System.nanoTime();
        storeCheck = isInStore && !found.equals(before) ? new Check(started, now, byName, found, root) : null;
        threads.logChecks().note(before, found, now - started);
        LakehouseException error = found.error();
        boolean isSame = before != null && Objects.equals(before.snapshot(), found.snapshot());
        Pace.Outcome outcome = isSame ? Pace.Outcome.UNCHANGED : Pace.Outcome.CHANGED;
        pace.looked(now, error != null && error.isOutage() ? Pace.Outcome.FAILED : outcome);
        if (error != null && error.isPassingOutage()) {
            // Or it would count as failing until someone asks for it.
            pace.watch();
        }
    }

    private <T> CompletableFuture<T> start(Function<DeltaLog, T> call) {
        return threads.start(() -> {
            acquire();
            try {
                return byName(call);
            } finally {
                lock.unlock();
            }
        });
    }

    /** Asks the log that the table's name stands for now: another folder can have taken the name, or been left with it. */
    private <T> T byName(Function<DeltaLog, T> call) {
        Discovery.Found assumed = new Discovery.Found(name, source);
        // In a store the two requests run side by side.
        CompletableFuture<Optional<TableSource>> rival = assumed.isUnrivalled() || source.isLocal()
                ? CompletableFuture.completedFuture(discovery.rivalOf(assumed))
                : threads.start(() -> discovery.rivalOf(assumed));
        T answer;
        try {
            answer = call.apply(currentLog());
        } catch (LakehouseException failure) {
            if (failure.isOutage() || failure.kind() == Kind.CANCELLED) {
                throw failure;
            }
            source = discovery.successorOf(assumed).orElseThrow(() -> failure);
            return call.apply(currentLog());
        }
        Optional<TableSource> winner = threads.await(rival);
        winner.ifPresent(found -> source = found);
        return winner.isEmpty() ? answer : call.apply(currentLog());
    }

    private DeltaLog currentLog() {
        Location root = source.resolve(storage);
        if (log == null || !log.root().equals(root)) {
            if (log != null && root.isLocal()) {
                // The lakehouse itself may have moved, to a place that was allowed already.
                storage.roots().followLinks();
            }
            log = new DeltaLog(storage, root, fullName);
        }
        return log;
    }

    /** Only the thread that holds the lock can hang; the others give up. */
    private void acquire() {
        try {
            if (!lock.tryLock(threads.timeout().toNanos(), TimeUnit.NANOSECONDS)) {
                throw threads.timedOut();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw Kind.CANCELLED.because("the server is stopping", interrupted);
        }
    }

    @Override
    public String toString() {
        return fullName;
    }
}
