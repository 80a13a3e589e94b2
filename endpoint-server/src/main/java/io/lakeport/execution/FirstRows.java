package io.lakeport.execution;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;

/** A tool's preview, {@code TOP} with no order and no condition, fetches only as many files as hold its rows. */
final class FirstRows {
    /** A scan first reads the footer of each of its files. */
    private static final int MANY_LOCAL_FILES = 256;

    private FirstRows() {}

    static RelNode apply(RelNode plan) {
        return limited(plan, -1);
    }

    /** @param rows how many are wanted, or -1 above the limit */
    @SuppressWarnings("ReferenceEquality")
    private static RelNode limited(RelNode node, long rows) {
        RelNode input;
        if (node instanceof Project project) {
            input = limited(project.getInput(), rows);
        } else if (node instanceof Sort sort
                && sort.getCollation().getKeys().isEmpty()
                && sort.offset == null
                && sort.fetch instanceof RexLiteral count) {
            input = limited(sort.getInput(), Objects.requireNonNull(count.getValueAs(Long.class)));
        } else if (rows >= 0
                && node instanceof Leaf leaf
                && leaf.source() instanceof RowSource.Delta delta
                && (!delta.snapshot().location().isLocal()
                        || delta.snapshot().files().size() > MANY_LOCAL_FILES)) {
            RowSource fewer = new RowSource.Delta(first(delta.snapshot(), rows), delta.stringLength());
            return leaf.withSource(fewer);
        } else {
            return node;
        }
        return input == node.getInput(0) ? node : node.copy(node.getTraitSet(), List.of(input));
    }

    private static Snapshot first(Snapshot table, long rows) {
        List<DataFile> files = table.files();
        int count = 0;
        for (long found = 0; found < rows && count < files.size(); count++) {
            found += files.get(count).rowCount().orElse(0);
        }
        return table.withFiles(files.subList(0, count));
    }
}
