package io.lakeport.plan.rewrite;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.bulk.BulkScan;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Rules raw files out by running the conditions on {@code filepath} and {@code filename} over the list of files. */
record PathSkipping(BiConsumer<RelNode, Consumer<RowChunk>> runner) {
    BulkScan narrowed(Leaf leaf, BulkScan scan, List<RexNode> conditions) {
        int width = scan.factCount();
        List<Expr> onPaths = conditions.stream()
                .flatMap(condition -> RelOptUtil.conjunctions(condition).stream())
                .filter(condition -> RexUtil.isDeterministic(condition) && readsOnly(condition, width))
                .map(Expr::of)
                .toList();
        if (onPaths.isEmpty()) {
            return scan;
        }
        List<TsqlType> types = PlanTypes.columns(leaf.getRowType()).subList(0, width);
        List<List<Value>> rows = scan.chosen().stream()
                .map(scan::facts)
                .map(facts -> IntStream.range(0, width)
                        .mapToObj(i -> new Value(types.get(i), facts.get(i)))
                        .toList())
                .toList();
        RelNode kept = Plans.filter(new Leaf(leaf.getCluster(), new RowSource.Known(rows), types), Logic.and(onPaths));
        List<Integer> numbers = new ArrayList<>();
        try {
            runner.accept(
                    kept,
                    chunk -> IntStream.range(0, chunk.size())
                            .forEach(row -> numbers.add(((Number) Objects.requireNonNull(
                                            chunk.columns().get(0).valueAt(row)))
                                    .intValue())));
        } catch (SqlException failure) {
            // The query may never ask for a row of the file that a condition fails on.
            return scan;
        }
        return scan.choosing(numbers.stream().sorted().toList());
    }

    private static boolean readsOnly(RexNode node, int width) {
        if (node instanceof RexCall call) {
            return !Plans.hasSubQuery(call)
                    && call.getOperands().stream().allMatch(operand -> readsOnly(operand, width));
        }
        return node instanceof RexInputRef column && column.getIndex() < width;
    }
}
