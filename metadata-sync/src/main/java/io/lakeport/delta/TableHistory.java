package io.lakeport.delta;

import io.lakeport.delta.ChangeFeed.Change;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.Metadata;
import io.lakeport.delta.log.Actions;
import io.lakeport.delta.log.LogFile;
import io.lakeport.delta.log.LogListing;
import io.lakeport.delta.log.LogReader;
import io.lakeport.delta.log.Replay;
import io.lakeport.delta.log.TableState;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.delta.type.TypeWidening;
import io.lakeport.storage.Fanout;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A table's versions up to one snapshot. */
public final class TableHistory {
    /** In an object store, the most commits that are read to find the oldest readable version, or a dropped column. */
    private static final int LONGEST_LOOK_BACK = 1000;

    private static final int EARLIER_SCHEMAS_TRIED = 8;

    private final Snapshot latest;
    private final Sandbox storage;
    private final Location log;
    private final LogReader reader;

    TableHistory(Snapshot latest, Sandbox storage, Location log) {
        this.latest = latest;
        this.storage = storage;
        this.log = log;
        reader = latest.store().logReader();
    }

    /** The newest commits, newest first. */
    public List<CommitInfo> commits(int limit) {
        long first = latest.version() - limit + 1;
        NavigableSet<Long> versions = newestFirst(LogListing.between(storage, log, first, latest.version()));
        if (first > 0 && versions.size() < limit) {
            versions = newestFirst(LogListing.whole(storage, log));
        }
        return read(versions.stream().limit(limit).toList(), reader::commitInfo);
    }

    public OptionalLong newestCheckpoint() {
        return toRebuild(latest.version(), latest.version()).checkpointsUpTo(latest.version()).stream()
                .mapToLong(LogListing.Checkpoint::version)
                .max();
    }

    public Snapshot at(long version) {
        checkExists(version);
        if (version == latest.version()) {
            return latest;
        }
        Snapshot snapshot = fromLog(toRebuild(version, version), version);
        Set<DataFile.Key> current = latest.files().stream().map(DataFile::key).collect(Collectors.toSet());
        List<DataFile> removed = snapshot.files().stream()
                .filter(file -> !current.contains(file.key()))
                .toList();
        checkNotVacuumed(removed, file -> file, file -> version);
        return snapshot;
    }

    /** The newest version that was committed at or before the time. */
    public Snapshot at(Instant time) {
        NavigableSet<Long> oldest = LogListing.between(storage, log, 0, 0).commits();
        OptionalLong found = oldest.isEmpty()
                ? OptionalLong.empty()
                : new CommitSearch(reader, time).between(oldest.first(), latest.version());
        if (found.isEmpty()) {
            return byEveryCommit(time);
        } else if (found.getAsLong() < oldest.first()) {
            throw noVersionAt(time, Optional.of(reader.commitInfo(oldest.first())));
        }
        return at(found.getAsLong());
    }

    /** For a log that is short, or has gaps. */
    private Snapshot byEveryCommit(Instant time) {
        LogListing listing = LogListing.whole(storage, log);
        List<Long> versions = List.copyOf(newestFirst(listing));
        int stride = latest.location().isLocal() ? 1 : Fanout.WIDTH;
        List<CommitInfo> ahead = List.of();
        for (int i = 0; i < versions.size(); i++) {
            if (i % stride == 0) {
                ahead = read(versions.subList(i, Math.min(i + stride, versions.size())), reader::commitInfo);
            }
            long version = versions.get(i);
            Instant committed = ahead.get(i % stride).timestamp();
            if (!committed.isAfter(time)) {
                if (version < latest.version() && !listing.commits().contains(version + 1)) {
                    throw gone("its log no longer tells which version was current at " + time);
                }
                return at(version);
            }
        }
        throw noVersionAt(time, ahead.stream().reduce((newer, older) -> older));
    }

    private LakehouseException noVersionAt(Instant time, Optional<CommitInfo> earliest) {
        String reason = "it has no version at " + time
                + earliest.map(commit ->
                                "; its earliest commit, version " + commit.version() + ", is of " + commit.timestamp())
                        .orElse("");
        return earliest.filter(commit -> commit.version() == 0).isPresent()
                ? Kind.NO_SUCH_VERSION.because(reason)
                : gone(reason);
    }

    /** A version with a column of this name. Beyond the look back in a store, only evenly spaced versions are tried. */
    public Optional<Snapshot> versionWithColumn(String column) {
        long horizon = horizon();
        LogListing recent = LogListing.between(storage, log, horizon, latest.version());
        long oldest = (horizon > 0 ? LogListing.between(storage, log, 0, 0) : recent).oldest();
        long start = Math.max(oldest, horizon);
        List<Long> commits = List.copyOf(newestFirst(recent).headSet(start, false));
        // A reader is for one thread.
        List<Boolean> hasMetadata = read(
                commits,
                version ->
                        latest.store().logReader().read(LogFile.commit(version)).hasMetadata());
        LongStream beforeChanges =
                IntStream.range(0, commits.size()).filter(hasMetadata::get).mapToLong(i -> commits.get(i) - 1);
        LongStream earlier = LongStream.rangeClosed(1, start > oldest ? EARLIER_SCHEMAS_TRIED : 0)
                .map(step -> start - (start - oldest) * step / EARLIER_SCHEMAS_TRIED);
        return LongStream.concat(beforeChanges, earlier)
                .mapToObj(version -> fromLog(toRebuild(version, version), version))
                .filter(then ->
                        then.schema().stream().anyMatch(field -> field.name().equalsIgnoreCase(column)))
                .findFirst();
    }

    private long horizon() {
        return log.isLocal() ? 0 : latest.version() - LONGEST_LOOK_BACK;
    }

    /** The change data feed of the commits from one version to another, both included. */
    public ChangeFeed changes(long first, long last) {
        checkExists(first);
        checkExists(last);
        if (first > last) {
            throw Kind.NO_SUCH_VERSION.because("version " + first + " comes after version " + last);
        }
        LogListing listing = toRebuild(first - 1, last);
        if (!listing.commits().contains(first) || (first > 0 && first <= listing.oldest() && removesFiles(first))) {
            throw gone("log clean-up has removed the changes of version " + first);
        }
        Snapshot end = fromLog(listing, last);
        TableState state = fromLog(listing, first).state();
        List<DataFile> before =
                first > listing.oldest() ? fromLog(listing, first - 1).files() : List.of();
        List<Change> changes = new ArrayList<>();
        for (long version = first; version <= last; version++) {
            Actions commit = reader.read(listing.commit(version));
            Metadata earlier = state.metadata();
            state = Replay.after(state).apply(version, commit).state();
            if (version == first || !state.metadata().equals(earlier)) {
                checkFeedIsReadable(new Snapshot(end.store(), state), end);
            }
            changes.addAll(ChangeFeed.ofCommit(
                    commit, before, version, reader.commitInfo(version).timestamp()));
            before = state.files();
        }
        checkNotVacuumed(changes, Change::file, Change::version);
        return new ChangeFeed(end, changes);
    }

    private boolean removesFiles(long version) {
        Actions commit = reader.read(LogFile.commit(version));
        return commit.changeFiles().isEmpty()
                && commit.files().stream().anyMatch(action -> !action.added() && action.dataChange());
    }

    private static void checkFeedIsReadable(Snapshot then, Snapshot end) {
        if (!then.metadata().recordsChanges()) {
            throw Kind.NO_CHANGE_FEED.because("its change data feed was not recorded at version " + then.version()
                    + ". Writers record it while delta.enableChangeDataFeed is true");
        }
        if (!TypeWidening.allows(new DeltaType.Struct(then.schema()), new DeltaType.Struct(end.schema()))
                || !physicalNames(then.partitionColumns()).equals(physicalNames(end.partitionColumns()))) {
            throw Kind.NO_CHANGE_FEED.because(
                    "its columns at version " + then.version() + " do not fit those at version " + end.version()
                            + ". Read the changes before and after the change of schema apart");
        }
    }

    private static List<String> physicalNames(List<Field> columns) {
        return columns.stream().map(Field::physicalName).toList();
    }

    private <T> void checkNotVacuumed(List<T> items, Function<T, DataFile> file, ToLongFunction<T> version) {
        int first = read(
                        items,
                        item -> latest.store().missingPart(file.apply(item)).isPresent())
                .indexOf(true);
        if (first >= 0) {
            // The file is not named: its path tells of values that a security predicate may hide.
            throw gone("version " + version.applyAsLong(items.get(first)) + " needs files that VACUUM has removed");
        }
    }

    private <T, R> List<R> read(List<T> items, Function<T, R> call) {
        return latest.location().isLocal() ? items.stream().map(call).toList() : Fanout.map(items, call);
    }

    /** The oldest version from which on every one has its log and its files, unless that is too far back to look. */
    public OptionalLong oldestReadableVersion() {
        long horizon = horizon();
        LogListing listing = LogListing.between(storage, log, horizon, latest.version());
        long oldest = Math.min(listing.oldest(), latest.version());
        int stride = log.isLocal() ? 1 : Fanout.WIDTH;
        for (long newest = latest.version(); newest > oldest; newest -= stride) {
            List<Long> versions = LongStream.iterate(newest, version -> version > oldest, version -> version - 1)
                    .limit(stride)
                    .boxed()
                    .toList();
            int vacuumed = read(versions, this::removedVacuumedFile).indexOf(true);
            if (vacuumed >= 0) {
                return OptionalLong.of(versions.get(vacuumed));
            }
        }
        boolean goesFurther = horizon > 0 && listing.commits().contains(horizon);
        return goesFurther ? OptionalLong.empty() : OptionalLong.of(oldest);
    }

    private boolean removedVacuumedFile(long version) {
        // Several of these run at once, and a reader is for one thread.
        return latest.store().logReader().read(LogFile.commit(version)).files().stream()
                .anyMatch(action -> !action.added()
                        && latest.store().missingPart(action.file()).isPresent());
    }

    private LogListing toRebuild(long first, long last) {
        return LogListing.toRebuild(storage, log, first, last);
    }

    private Snapshot fromLog(LogListing listing, long version) {
        if (version == latest.version()) {
            return latest;
        }
        try {
            return new Snapshot(latest.store(), Replay.load(reader, listing, version));
        } catch (LakehouseException failure) {
            throw failure.kind() == Kind.MISSING_FILE && (version < listing.oldest() || version > listing.latest())
                    ? gone("log clean-up has removed version " + version)
                    : failure;
        }
    }

    private void checkExists(long version) {
        if (version < 0 || version > latest.version()) {
            throw Kind.NO_SUCH_VERSION.because("it has no version " + version + "; the newest is " + latest.version());
        }
    }

    private NavigableSet<Long> newestFirst(LogListing listing) {
        return listing.commits().headSet(latest.version(), true).descendingSet();
    }

    private LakehouseException gone(String reason) {
        OptionalLong oldest = oldestReadableVersion();
        return Kind.VERSION_GONE.because(
                oldest.isEmpty() ? reason : reason + ". The oldest readable version is " + oldest.getAsLong());
    }
}
