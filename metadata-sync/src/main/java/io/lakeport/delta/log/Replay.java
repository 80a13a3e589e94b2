package io.lakeport.delta.log;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.Metadata;
import io.lakeport.delta.action.Protocol;
import io.lakeport.delta.log.Actions.FileAction;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies commits to an earlier state of a table (Delta protocol, Action Reconciliation). */
public final class Replay {
    private static final Logger LOG = LoggerFactory.getLogger(Replay.class);

    private long version = -1;
    private @Nullable Protocol protocol;
    private @Nullable Metadata metadata;
    private List<DataFile> earlier = List.of();
    private final Map<DataFile.Key, FileAction> changes = new LinkedHashMap<>();

    private Replay() {}

    public static Replay after(TableState state) {
        Replay replay = new Replay();
        replay.version = state.version();
        replay.protocol = state.protocol();
        replay.metadata = state.metadata();
        replay.earlier = state.files();
        return replay;
    }

    /** Builds a version from the newest checkpoint that can be read, or else from the first commit. */
    public static TableState load(LogReader reader, LogListing listing, long version) {
        List<LakehouseException> badCheckpoints = new ArrayList<>();
        Replay replay = new Replay();
        listing.checkpointUpTo(version, checkpoint -> {
            try {
                replay.startFrom(checkpoint.version(), reader.read(checkpoint));
                return true;
            } catch (LakehouseException failure) {
                if (failure.isOutage()) {
                    throw failure;
                }
                LOG.warn("Looking for an earlier checkpoint: {}", failure.getMessage());
                badCheckpoints.add(failure);
                return false;
            }
        });
        try {
            return replay.advance(reader, listing, version);
        } catch (LakehouseException failure) {
            // A gap before a checkpoint is ordinary clean-up: the checkpoint is what needs mending.
            throw !badCheckpoints.isEmpty() && failure.kind() == Kind.MISSING_FILE ? badCheckpoints.get(0) : failure;
        }
    }

    private void startFrom(long checkpointVersion, Actions checkpoint) {
        version = checkpointVersion;
        protocol = checkpoint.protocol;
        metadata = checkpoint.metadata;
        earlier = checkpoint.files.stream()
                .filter(FileAction::added)
                .map(FileAction::file)
                .toList();
    }

    public TableState advance(LogReader reader, LogListing listing, long target) {
        while (version < target) {
            Optional<LogFile> compaction = listing.compaction(version + 1, target);
            if (compaction.isEmpty() || !applyCompaction(reader, compaction.get())) {
                apply(version + 1, reader.readCommit(listing, version + 1, target));
            }
        }
        return state();
    }

    private boolean applyCompaction(LogReader reader, LogFile compaction) {
        try {
            apply(compaction.last(), reader.read(compaction));
            return true;
        } catch (LakehouseException failure) {
            LOG.warn("Reading single commits in place of a compaction: {}", failure.getMessage());
            return false;
        }
    }

    public Replay apply(long newVersion, Actions actions) {
        version = newVersion;
        protocol = actions.protocol == null ? protocol : actions.protocol;
        metadata = actions.metadata == null ? metadata : actions.metadata;
        actions.files.forEach(action -> changes.put(action.file().key(), action));
        return this;
    }

    public TableState state() {
        if (protocol == null || metadata == null) {
            throw Kind.CORRUPT_LOG.because(
                    "its log has no " + (protocol == null ? "protocol" : "metadata") + " up to version " + version);
        }
        // A string remembers its hash, which makes this pass over a large table cheap.
        Set<String> changedPaths = new HashSet<>();
        changes.keySet().forEach(key -> changedPaths.add(key.path()));
        List<DataFile> files = new ArrayList<>(earlier.size() + changes.size());
        for (DataFile file : earlier) {
            if (!changedPaths.contains(file.path()) || !changes.containsKey(file.key())) {
                files.add(file);
            }
        }
        changes.values().stream().filter(FileAction::added).forEach(action -> files.add(action.file()));
        return new TableState(version, protocol, metadata, Collections.unmodifiableList(files));
    }
}
