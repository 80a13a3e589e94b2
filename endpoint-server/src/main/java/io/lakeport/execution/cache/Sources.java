package io.lakeport.execution.cache;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.TableFiles;
import io.lakeport.delta.action.DataFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The data that a cached item was made from.
 *
 * @param versions the identities of snapshots of which it used the whole
 * @param parts snapshots that hold only those files that it used
 */
public record Sources(List<Long> versions, List<Snapshot> parts) {
    /** Whether all of an item's data is still in these snapshots. A dropped column counts as deleted data. */
    static Predicate<Sources> among(Collection<Snapshot> current) {
        Set<Long> identities = current.stream().map(Snapshot::identity).collect(Collectors.toSet());
        Map<TableFiles, Snapshot> byTable = new HashMap<>();
        current.forEach(snapshot -> byTable.put(snapshot.store(), snapshot));
        Map<TableFiles, Set<DataFile>> files = new HashMap<>();
        Predicate<Snapshot> isHeld = part -> {
            Snapshot table = byTable.get(part.store());
            return table != null
                    && table.schema().containsAll(part.schema())
                    && files.computeIfAbsent(part.store(), absent -> Cover.setOf(table.files()))
                            .containsAll(part.files());
        };
        return sources -> identities.containsAll(sources.versions)
                && sources.parts.stream().allMatch(isHeld);
    }
}
