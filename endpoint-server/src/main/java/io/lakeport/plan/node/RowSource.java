package io.lakeport.plan.node;

import io.lakeport.delta.ChangeFeed;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.plan.bulk.BulkScan;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Where the rows of a {@link Leaf} come from. */
public sealed interface RowSource {
    /**
     * A Delta table at one version.
     *
     * @param files those of the snapshot that the conditions above the scan do not rule out
     */
    record Delta(Snapshot snapshot, OptionalInt stringLength, List<DataFile> files) implements RowSource {
        public Delta(Snapshot snapshot, OptionalInt stringLength) {
            this(snapshot, stringLength, snapshot.files());
        }
    }

    /** A Delta table's columns, and then some fields of its structs. */
    record Fields(Delta table, List<FieldRead> paths) implements RowSource {}

    /** A Delta table's change data feed. */
    record Changes(ChangeFeed feed, OptionalInt stringLength) implements RowSource {}

    /** Raw files of a lakehouse. */
    record Bulk(BulkScan scan) implements RowSource {}

    /** What another system computes. */
    record Remote(RemoteScan scan) implements RowSource {}

    /**
     * A scratch table's columns. One more than its {@code width} is the id of each row.
     *
     * @param unpadded the columns in which no string ends in a space, as far as that is known
     */
    record Scratch(String storage, int width, ImmutableBitSet unpadded) implements RowSource {
        public Scratch(String storage, int width) {
            this(storage, width, ImmutableBitSet.of());
        }
    }

    /** Rows that are known already: constants, or those of a catalog view. */
    record Known(List<List<Value>> rows) implements RowSource {}

    /** Rows of expressions that read no column. */
    record Computed(List<List<RexNode>> rows) implements RowSource {}

    /** Expressions that give many rows each, by DuckDB's {@code unnest}, side by side. */
    record Generated(List<RexNode> columns) implements RowSource {}

    /** The integers from a start to a stop, by a step. */
    record Series(List<RexNode> bounds) implements RowSource {}

    /** A plan that is run once, for all the places where its one leaf stands. */
    record Shared(RelNode plan) implements RowSource {}

    /** The rows that the last step of the {@link Recursion} with this id gave. */
    record LastStep(int recursion) implements RowSource {}
}
