package io.lakeport.plan.rewrite;

import io.lakeport.delta.action.DataFile;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Stores on each scan of a Delta table or of raw files the files that the conditions right above it do not rule out. */
public final class FileSelection {
    private final FileSkipping skipping;
    private final PathSkipping paths;
    private final IdentityHashMap<RelNode, RelNode> done = new IdentityHashMap<>();

    private FileSelection(FileSkipping skipping, PathSkipping paths) {
        this.skipping = skipping;
        this.paths = paths;
    }

    /**
     * @param evaluator computes an expression that reads no column
     * @param runner runs a plan that reads no file
     */
    public static RelNode apply(
            RelNode plan, Function<Expr, Value> evaluator, BiConsumer<RelNode, Consumer<RowChunk>> runner) {
        return new FileSelection(new FileSkipping(evaluator), new PathSkipping(runner)).visit(plan);
    }

    private RelNode visit(RelNode node) {
        RelNode result = done.get(node);
        if (result == null) {
            result = visit(node, List.of());
            done.put(node, result);
        }
        return result;
    }

    /** Conditions skip files through a security predicate too, as they compute nothing on its rows by that. */
    private RelNode visit(RelNode node, List<RexNode> above) {
        if (node instanceof Leaf leaf && leaf.source() instanceof RowSource.Delta delta && !above.isEmpty()) {
            List<DataFile> files =
                    delta.snapshot().files(skipping.predicate(RexUtil.composeConjunction(PlanTypes.REX, above)));
            return leaf.withSource(new RowSource.Delta(delta.snapshot(), delta.stringLength(), files));
        } else if (node instanceof Leaf leaf && leaf.source() instanceof RowSource.Bulk bulk) {
            return leaf.withSource(new RowSource.Bulk(paths.narrowed(leaf, bulk.scan(), above)));
        }
        UnaryOperator<RelNode> below = this::visit;
        if (node instanceof Filter filter) {
            List<RexNode> conditions = Stream.concat(above.stream(), Stream.of(filter.getCondition()))
                    .toList();
            below = input -> isScan(input) ? visit(input, conditions) : visit(input);
        } else if (node instanceof Barrier) {
            below = input -> visit(input, above);
        }
        return SubQueryPlans.replace(Plans.mapInputs(node, below), query -> visit(query.plan()));
    }

    private static boolean isScan(RelNode node) {
        return (node instanceof Filter || node instanceof Barrier) ? isScan(node.getInput(0)) : node instanceof Leaf;
    }
}
