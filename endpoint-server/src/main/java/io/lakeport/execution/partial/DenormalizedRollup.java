package io.lakeport.execution.partial;

import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.cache.Sources;
import io.lakeport.plan.node.Leaf;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;

/**
 * A copy of a rollup's parts as one table, with the attributes of its dimensions in each row. DuckDB takes longer to plan the
 * unions and joins that this spares than to read the rows.
 */
record DenormalizedRollup(StoredPartials.Part part, List<TsqlType> types) implements Cache.Item {
    /** The copy that stands for exactly these files, if there is one. */
    static Optional<DenormalizedRollup> find(StoredPartials stored, List<DataFile> files) {
        Optional<DenormalizedRollup> found = stored.loan().items(DenormalizedRollup.class).stream()
                .filter(copy -> copy.part.files().size() == files.size()
                        && Cover.setOf(files).containsAll(copy.part.files()))
                .findAny();
        stored.loan().noteUse(found.stream().toList());
        return found;
    }

    Leaf rows(RelOptCluster cluster) {
        return new Leaf(cluster, part.table(), types, StoredPartials.label("Rollup", part));
    }

    @Override
    public long memory() {
        return part.memory();
    }

    @Override
    public Sources sources() {
        return part.sources();
    }

    @Override
    public void discard() {
        part.discard();
    }
}
