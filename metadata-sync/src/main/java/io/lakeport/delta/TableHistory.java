package io.lakeport.delta;

import io.lakeport.delta.ChangeFeed.Change;
import io.lakeport.delta.action.CommitInfo;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.Metadata;
import io.lakeport.delta.log.Actions;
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

/** A table's versions up to one snapshot. */
public final class TableHistory {
    private final Snapshot latest;
    private final LogReader reader;
    private final LogListing listing;

    TableHistory(Snapshot latest, LogReader reader, LogListing listing) {
        this.latest = latest;
        this.reader = reader;
        this.listing = listing;
    }

    /** The newest commits, newest first. */
    public List<CommitInfo> commits(int limit) {
        return read(newestFirst().stream().limit(limit).toList(), reader::commitInfo);
    }

    public OptionalLong newestCheckpoint() {
        return listing.checkpointsUpTo(latest.version()).stream()
                .mapToLong(LogListing.Checkpoint::version)
                .max();
    }

    public Snapshot at(long version) {
        Snapshot snapshot = fromLog(version);
        Set<DataFile.Key> current = latest.files().stream().map(DataFile::key).collect(Collectors.toSet());
        List<DataFile> removed = snapshot.files().stream()
                .filter(file -> !current.contains(file.key()))
                .toList();
        checkNotVacuumed(removed, file -> file, file -> version);
        return snapshot;
    }

    /** The newest version that was committed at or before the time. */
    public Snapshot at(Instant time) {
        String earliest = "";
        List<Long> versions = List.copyOf(newestFirst());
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
            earliest = "; its earliest commit, version " + version + ", is of " + committed;
        }
        String reason = "it has no version at " + time + earliest;
        throw listing.commits().contains(0L) ? Kind.NO_SUCH_VERSION.because(reason) : gone(reason);
    }

    public Optional<Snapshot> newestWithColumn(String column) {
        return newestFirst().stream()
                .filter(version -> version > listing.oldest()
                        && reader.read(listing.commit(version)).hasMetadata())
                .map(version -> fromLog(version - 1))
                .filter(then ->
                        then.schema().stream().anyMatch(field -> field.name().equalsIgnoreCase(column)))
                .findFirst();
    }

    /** The change data feed of the commits from one version to another, both included. */
    public ChangeFeed changes(long first, long last) {
        checkExists(first);
        checkExists(last);
        if (first > last) {
            throw Kind.NO_SUCH_VERSION.because("version " + first + " comes after version " + last);
        }
        if (!listing.commits().contains(first) || (first > 0 && first <= listing.oldest() && removesFiles(first))) {
            throw gone("log clean-up has removed the changes of version " + first);
        }
        Snapshot end = fromLog(last);
        TableState state = fromLog(first).state();
        List<DataFile> before = first > listing.oldest() ? fromLog(first - 1).files() : List.of();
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
        Actions commit = reader.read(listing.commit(version));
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
            // The file is not named: its path tells of values that a row filter may hide.
            throw gone("version " + version.applyAsLong(items.get(first)) + " needs files that VACUUM has removed");
        }
    }

    private <T, R> List<R> read(List<T> items, Function<T, R> call) {
        return latest.location().isLocal() ? items.stream().map(call).toList() : Fanout.map(items, call);
    }

    /** The oldest version from which on every one has its log and its files. */
    public long oldestReadableVersion() {
        long oldest = Math.min(listing.oldest(), latest.version());
        for (long version = latest.version(); version > oldest; version--) {
            if (reader.read(listing.commit(version)).files().stream()
                    .anyMatch(action -> !action.added()
                            && latest.store().missingPart(action.file()).isPresent())) {
                return version;
            }
        }
        return oldest;
    }

    private Snapshot fromLog(long version) {
        if (version == latest.version()) {
            return latest;
        }
        checkExists(version);
        try {
            return new Snapshot(latest.store(), Replay.load(reader, listing, version));
        } catch (LakehouseException failure) {
            throw failure.kind() == Kind.MISSING_FILE && version < listing.oldest()
                    ? gone("log clean-up has removed version " + version)
                    : failure;
        }
    }

    private void checkExists(long version) {
        if (version < 0 || version > latest.version()) {
            throw Kind.NO_SUCH_VERSION.because("it has no version " + version + "; the newest is " + latest.version());
        }
    }

    private NavigableSet<Long> newestFirst() {
        return listing.commits().headSet(latest.version(), true).descendingSet();
    }

    private LakehouseException gone(String reason) {
        return Kind.VERSION_GONE.because(reason + ". The oldest readable version is " + oldestReadableVersion());
    }
}
