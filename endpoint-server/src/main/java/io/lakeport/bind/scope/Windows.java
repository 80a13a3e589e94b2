package io.lakeport.bind.scope;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.functions.Call.Ordered;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Windowed;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** The window functions of one {@code SELECT}. Like aggregates, they are placeholders until their node is built. */
public final class Windows {
    public record Over(List<Expr> partition, List<Ordered> order, Window.@Nullable Frame frame) {}

    private final IntSupplier ids;
    private final List<Expr> apart;
    private final Map<Expr, Expr> placeholders = new LinkedHashMap<>();
    private final Map<RexNode, RexNode> results = new HashMap<>();

    public Windows(IntSupplier ids) {
        this(ids, List.of());
    }

    /** @param apart what every window is partitioned by, besides its own keys */
    public Windows(IntSupplier ids, List<Expr> apart) {
        this.ids = ids;
        this.apart = apart;
    }

    /** A rank, or a count, among all rows. */
    public Expr number(AggregateKind kind, List<Ordered> order) {
        return add(TsqlType.BIGINT, AggregateFunction.of(kind), List.of(), new Over(List.of(), order, null));
    }

    public Expr add(TsqlType type, AggregateFunction function, List<Expr> arguments, Over over) {
        List<Expr> operands = new ArrayList<>(arguments);
        Stream.concat(apart.stream(), over.partition().stream()).forEach(key -> operands.add(Keys.equality(key)));
        over.order().forEach(key -> operands.add(Keys.order(key.value())));
        List<Boolean> descending =
                over.order().stream().map(Ordered::descending).toList();
        Expr call = Expr.call(
                new Operation.Over(function, apart.size() + over.partition().size(), descending, over.frame()),
                type,
                operands);
        return placeholders.computeIfAbsent(call, unused -> Expr.pending(ids.getAsInt(), type));
    }

    /** @param regroup moves an expression above the aggregation, if there is one */
    public RelNode build(RelNode input, UnaryOperator<Expr> regroup) {
        if (placeholders.isEmpty()) {
            return input;
        }
        // DuckDB takes only some expressions in a window's definition, so operands are computed beforehand.
        Map<RexNode, RexNode> columns = new HashMap<>();
        List<Expr> operands = new ArrayList<>();
        List<RexNode> calls = new ArrayList<>();
        for (Expr written : placeholders.keySet()) {
            RexCall call = (RexCall) regroup.apply(written).node();
            for (RexNode operand : call.getOperands()) {
                Expr value = new Expr(operand, PlanTypes.tsql(operand.getType()), true, 1);
                if (operand instanceof RexCall && value.value().isEmpty() && !columns.containsKey(operand)) {
                    columns.put(operand, new RexInputRef(Plans.width(input) + operands.size(), operand.getType()));
                    operands.add(value);
                }
            }
            calls.add(call.clone(
                    call.getType(),
                    call.getOperands().stream()
                            .map(operand -> columns.getOrDefault(operand, operand))
                            .toList()));
        }
        RelNode rows = operands.isEmpty() ? input : Plans.extend(input, operands);
        for (Expr placeholder : placeholders.values()) {
            results.put(
                    placeholder.node(),
                    Expr.column(Plans.width(rows) + results.size(), placeholder.type(), true)
                            .node());
        }
        return new Windowed(rows, calls);
    }

    public Expr rewrite(Expr value) {
        return results.isEmpty()
                ? value
                : value.withNode(value.node().accept(new RexShuttle() {
                    @Override
                    public RexNode visitLocalRef(RexLocalRef placeholder) {
                        return results.getOrDefault(placeholder, placeholder);
                    }
                }));
    }
}
