package io.lakeport.plan.rewrite;

import com.google.common.base.Suppliers;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * Leaves out the trimming of strings that are known to have no trailing spaces. DuckDB can then filter, join and group
 * on Parquet's dictionaries, and a grouping by strings needs only one phase.
 */
public final class TrimRemoval {
    /** Past this many nodes the rest of a plan stays as it is. */
    private static final int MOST_VISITS = 5000;

    private static final Supplier<Boolean> UNKNOWN = Suppliers.ofInstance(false);

    private final BiPredicate<RowSource.Delta, Integer> isUnpadded;
    private final Map<Leaf, Visited> shared = new HashMap<>();
    private final Map<Integer, Supplier<Boolean>> parameters = new HashMap<>();
    private int visits;

    /** @param unpadded for each column, whether none of its values ends in a space. It is asked only if it matters. */
    private record Visited(RelNode node, List<Supplier<Boolean>> unpadded) {}

    private TrimRemoval(BiPredicate<RowSource.Delta, Integer> isUnpadded) {
        this.isUnpadded = isUnpadded;
    }

    /** @param isUnpadded whether no value of a scan's column ends in a space */
    public static RelNode apply(RelNode plan, BiPredicate<RowSource.Delta, Integer> isUnpadded) {
        return new TrimRemoval(isUnpadded).visit(plan).node();
    }

    private Visited visit(RelNode node) {
        if (node instanceof Leaf leaf) {
            return leaf(leaf);
        } else if (++visits > MOST_VISITS || node instanceof Recursion) {
            return unknown(node);
        }
        List<Visited> inputs = new ArrayList<>();
        for (RelNode input : node.getInputs()) {
            Map<Integer, RexNode> outer =
                    node instanceof LateralJoin join && !inputs.isEmpty() ? join.parameters() : Map.of();
            inputs.add(
                    outer.isEmpty()
                            ? visit(input)
                            : correlated(input, outer, inputs.get(0).unpadded()));
        }
        List<RelNode> nodes = inputs.stream().map(Visited::node).toList();
        RelNode rebuilt = nodes.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), nodes);
        List<Supplier<Boolean>> below =
                inputs.stream().flatMap(input -> input.unpadded().stream()).toList();
        if (rebuilt instanceof Aggregate aggregate) {
            // The emitter knows a correlated sum by its shape.
            return new Visited(
                    parameters.isEmpty() ? Regrouping.simplified(aggregate) : aggregate, ofGroups(aggregate, below));
        } else if (rebuilt instanceof Union) {
            return new Visited(
                    rebuilt,
                    IntStream.range(0, Plans.width(node))
                            .mapToObj(i -> all(inputs.stream()
                                    .map(input -> input.unpadded().get(i))
                                    .toList()))
                            .toList());
        } else if (rebuilt instanceof Windowed windowed) {
            return new Visited(
                    new Windowed(windowed.getInput(), new Untrimming(below).apply(windowed.calls())),
                    Stream.concat(below.stream(), windowed.calls().stream().map(call -> UNKNOWN))
                            .toList());
        }
        return new Visited(
                rebuilt.accept(new Untrimming(below)),
                node instanceof Project project
                        ? project.getProjects().stream()
                                .map(value -> of(value, below))
                                .toList()
                        : below);
    }

    private Visited leaf(Leaf leaf) {
        if (leaf.source() instanceof RowSource.Delta delta) {
            return new Visited(
                    leaf,
                    IntStream.range(0, Plans.width(leaf))
                            .<Supplier<Boolean>>mapToObj(i -> Suppliers.memoize(() -> isUnpadded.test(delta, i)))
                            .toList());
        } else if (leaf.source() instanceof RowSource.Scratch scratch) {
            return new Visited(
                    leaf,
                    IntStream.range(0, Plans.width(leaf))
                            .mapToObj(i ->
                                    (Supplier<Boolean>) () -> scratch.unpadded().get(i))
                            .toList());
        } else if (leaf.source() instanceof RowSource.Shared source) {
            if (!shared.containsKey(leaf)) {
                Visited rows = visit(source.plan());
                shared.put(leaf, new Visited(leaf.withSource(new RowSource.Shared(rows.node())), rows.unpadded()));
            }
            return Objects.requireNonNull(shared.get(leaf));
        }
        return unknown(leaf);
    }

    private Visited correlated(RelNode plan, Map<Integer, RexNode> values, List<Supplier<Boolean>> outer) {
        Map<Integer, Supplier<Boolean>> around = new HashMap<>(parameters);
        values.forEach((id, value) -> parameters.put(id, of(value, outer)));
        Visited visited = visit(plan);
        parameters.clear();
        parameters.putAll(around);
        return visited;
    }

    private static List<Supplier<Boolean>> ofGroups(Aggregate aggregate, List<Supplier<Boolean>> input) {
        List<Supplier<Boolean>> columns = new ArrayList<>();
        aggregate.getGroupSet().forEach(key -> columns.add(input.get(key)));
        for (AggregateCall call : aggregate.getAggCallList()) {
            columns.add(
                    switch (AggregateOperator.of(call).kind()) {
                        case FIRST, ANY_VALUE, MIN, MAX, ARG_MIN, ARG_MAX ->
                            input.get(call.getArgList().get(0));
                        default -> UNKNOWN;
                    });
        }
        return columns;
    }

    private Supplier<Boolean> of(RexNode value, List<Supplier<Boolean>> input) {
        if (value instanceof RexInputRef column) {
            return input.get(column.getIndex());
        } else if (value instanceof RexDynamicParam parameter) {
            return parameters.getOrDefault(parameter.getIndex(), UNKNOWN);
        } else if (PlanOperator.of(value).orElse(null) instanceof Operation.Constant constant) {
            return () -> !(constant.value().content() instanceof String text && text.endsWith(" "));
        }
        List<RexNode> operands = value instanceof RexCall call ? call.getOperands() : List.of();
        return switch (PlanOperator.kindOf(value)) {
            case TRIM -> () -> true;
            case WIDEN, COALESCE ->
                all(operands.stream().map(operand -> of(operand, input)).toList());
            case CASE ->
                all(IntStream.range(0, operands.size())
                        .filter(i -> i % 2 == 1 || i == operands.size() - 1)
                        .mapToObj(i -> of(operands.get(i), input))
                        .toList());
            default -> UNKNOWN;
        };
    }

    /** Asks them all, so that one statement is enough to learn of them all. */
    private static Supplier<Boolean> all(List<Supplier<Boolean>> parts) {
        return Suppliers.memoize(
                () -> !parts.stream().map(Supplier::get).toList().contains(false));
    }

    private static Visited unknown(RelNode node) {
        return new Visited(node, Collections.nCopies(Plans.width(node), UNKNOWN));
    }

    private final class Untrimming extends RexShuttle {
        private final List<Supplier<Boolean>> input;

        Untrimming(List<Supplier<Boolean>> input) {
            this.input = input;
        }

        @Override
        public RexNode visitCall(RexCall original) {
            RexCall call = (RexCall) super.visitCall(original);
            List<RexNode> operands = call.getOperands();
            TsqlType type = PlanTypes.tsql(call.getType());
            if (PlanOperator.kindOf(call) == OperationKind.TRIM
                    && of(original.getOperands().get(0), input).get()) {
                return Expr.of(operands.get(0)).retyped(type).node();
            } else if (PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query) {
                Map<Integer, RexNode> outer = new HashMap<>();
                int first = operands.size() - query.parameters().size();
                query.parameters()
                        .forEach(id -> outer.put(id, original.getOperands().get(first + outer.size())));
                RelNode plan = correlated(query.plan(), outer, input).node();
                return Expr.call(
                                new Operation.SubQuery(query.form(), plan, query.parameters()),
                                type,
                                operands.stream().map(Expr::of).toList())
                        .node();
            }
            return call;
        }
    }
}
