package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** The edge of a subquery or an {@code APPLY}. It turns each outer value that is used inside into a parameter. */
public final class Correlation {
    private final Scope outside;
    private final IntSupplier ids;

    private final Map<Expr, Integer> parameters = new LinkedHashMap<>();

    Correlation(Scope outside, IntSupplier ids) {
        this.outside = outside;
        this.ids = ids;
    }

    public Scope outside() {
        return outside;
    }

    public Scope inside() {
        return new Scope(outside.environment(), outside.commonTables(), this, List.of(), Clause.ROW, null);
    }

    public Expr capture(Expr outer) {
        return Expr.parameter(parameters.computeIfAbsent(outer, unused -> ids.getAsInt()), outer);
    }

    /** The expression that runs the plan for each outer row. */
    public Expr subQuery(TsqlType type, Operation.SubQuery.Form form, RelNode plan, List<Expr> operands) {
        List<Expr> all = new ArrayList<>(operands);
        all.addAll(parameters.keySet());
        Optional<List<RexNode>> inlined =
                form.equals(Operation.SubQuery.Form.SCALAR) ? Plans.inlined(plan, bindings()) : Optional.empty();

        Expr result = Expr.call(new Operation.SubQuery(form, plan, List.copyOf(parameters.values())), type, all);
        // A constant stays a subquery, as the rules for literals do not apply to it.
        return inlined.filter(values -> !parameters.isEmpty())
                .map(values -> result.withNode(values.get(0)))
                .orElse(result);
    }

    public Map<Integer, RexNode> bindings() {
        Map<Integer, RexNode> bindings = new LinkedHashMap<>();
        parameters.forEach((value, id) -> bindings.put(id, value.node()));
        return bindings;
    }
}
