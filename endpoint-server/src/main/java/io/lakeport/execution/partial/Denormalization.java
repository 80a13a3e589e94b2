package io.lakeport.execution.partial;

import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.result.Cancellation;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the {@link DenormalizedRollup} of a rollup, in the background. */
record Denormalization(Rollups rollups, ScratchStore scratch, Cancellation stop) {
    private static final Logger LOG = LoggerFactory.getLogger(Denormalization.class);

    /** Makes the copy for this version of the table, in place of any other. Returns false if a later try would fail too. */
    boolean now(Rollups.Built built, Leaf table) {
        Job job = Job.of(stop);
        List<DataFile> files = ((RowSource.Delta) table.source()).files();
        try (StoredPartials stored =
                rollups.open(built.rollup(), table, job, built.settings()).orElse(null)) {
            if (stored == null || DenormalizedRollup.find(stored, files).isPresent()) {
                return true;
            }
            Cover<StoredPartials.Part> cover = stored.cover(files);
            if (cover.pieces().isEmpty() || !cover.rest().isEmpty()) {
                return true;
            }
            RelNode plan = built.rollup().denormalized(stored.combined(cover.pieces(), List.of()), table);
            StoredPartials.Part copy = stored.part(files, scratch.createFrom(plan, job));
            if (rollups.isTooLarge(copy)) {
                copy.discard();
                return false;
            }
            stored.loan()
                    .add(
                            new DenormalizedRollup(copy, PlanTypes.columns(plan.getRowType())),
                            DenormalizedRollup.class::isInstance);
            return true;
        } catch (SqlException e) {
            // As when a dimension repeats a key, whose facts only a join can multiply.
            LOG.debug("A rollup keeps its joins: error {}", e.number());
            return e.is(LimitError.QUEUE_FULL);
        }
    }
}
