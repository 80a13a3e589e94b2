package io.lakeport.delta.log;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.Metadata;
import io.lakeport.delta.action.Protocol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one commit, compaction or checkpoint says. */
public final class Actions {
    @Nullable
    Protocol protocol;

    @Nullable
    Metadata metadata;

    final List<FileAction> files = new ArrayList<>();
    final List<DataFile> changeFiles = new ArrayList<>();
    final List<String> sidecars = new ArrayList<>();

    /** An add or a remove. One that only rearranges rows, as OPTIMIZE does, is no data change. */
    public record FileAction(DataFile file, boolean added, boolean dataChange) {}

    public boolean hasMetadata() {
        return metadata != null;
    }

    public List<FileAction> files() {
        return files;
    }

    /** The files of the change data feed. */
    public List<DataFile> changeFiles() {
        return changeFiles;
    }
}
