package io.lakeport.benchmarks.soak;

import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.lakeport.app.demo.DeltaWriter;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows follow from its version. Each version adds the batch of its number, and every tenth overwrites the
 * table without its older batches. One thread writes it.
 */
final class Ledger {
    private static final int BATCH_ROWS = 500;
    private static final int CYCLE = 10;
    private static final int BATCHES_KEPT = 4;

    private final DeltaWriter writer;
    private final Engine kernel = DefaultEngine.create(new Configuration());
    private final @Nullable VectorCommits vectors;
    private volatile long begun = -1;
    private volatile long committed = -1;

    /** @param vectors null for a table without deletion vectors, which gets checkpoints */
    Ledger(DeltaWriter writer, @Nullable VectorCommits vectors) {
        this.vectors = vectors;
        this.writer = writer;
    }

    String name() {
        return writer.folder().getFileName().toString();
    }

    long committed() {
        return committed;
    }

    void commit() throws IOException {
        long version = committed + 1;
        begun = version;
        if (version % CYCLE == 0) {
            writer.overwrite(rows(firstBatch(version), version));
        } else {
            writer.append(rows(version, version));
        }
        if (vectors != null) {
            vectors.publish(version);
        }
        committed = version;
        if (vectors == null && version % CYCLE == CYCLE / 2) {
            Table.forPath(kernel, writer.folder().toString()).checkpoint(kernel, version);
        }
    }

    /**
     * @param totals the highest batch, the count, and the sum of the ids
     * @param oldest the version that was committed before the query was sent
     */
    void check(List<Long> totals, long oldest) {
        long version = totals.get(0);
        long firstId = firstBatch(version) * BATCH_ROWS;
        long count = (version + 1) * BATCH_ROWS - firstId;
        List<Long> expected = List.of(version, count, count * firstId + count * (count - 1) / 2);
        if (version < oldest) {
            throw new IllegalStateException(name() + " was read at version " + version + " after " + oldest);
        } else if (version > begun || !totals.equals(expected)) {
            throw new IllegalStateException(name() + " gave " + totals + " in place of " + expected);
        }
    }

    private static long firstBatch(long version) {
        return Math.max(0, version - version % CYCLE - BATCHES_KEPT);
    }

    private String rows(long firstBatch, long lastBatch) {
        return (vectors == null ? "" : VectorCommits.DELETED_ROWS + " UNION ALL ") + "SELECT id, id // " + BATCH_ROWS
                + " AS batch, 'entry ' || id AS note FROM range(" + firstBatch * BATCH_ROWS + ", "
                + (lastBatch + 1) * BATCH_ROWS + ") AS r(id)";
    }
}
