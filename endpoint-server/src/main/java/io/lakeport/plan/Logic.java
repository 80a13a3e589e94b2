package io.lakeport.plan;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Three-valued logic. AND, OR and NOT are Calcite's own, so that its rules can take conditions apart. */
public final class Logic {
    private Logic() {}

    public static Expr and(List<Expr> conditions) {
        return connect(SqlStdOperatorTable.AND, conditions, false);
    }

    public static Expr or(List<Expr> conditions) {
        return connect(SqlStdOperatorTable.OR, conditions, true);
    }

    public static Expr not(Expr condition) {
        return Expr.fold(TsqlType.BIT, List.of(condition), row -> row.isNull(0) ? null : !(Boolean) row.get(0))
                .orElseGet(() -> call(SqlStdOperatorTable.NOT, List.of(condition.node()), List.of(condition)));
    }

    public static Expr isNull(Expr operand) {
        return Expr.fold(TsqlType.BIT, List.of(operand), row -> row.isNull(0))
                .orElseGet(() -> Expr.call(new Operation.IsNull(), TsqlType.BIT, List.of(operand)));
    }

    /** {@code CASE}: the result beside the first condition that holds. The results have one type already. */
    public static Expr firstMatch(List<Expr> conditions, List<Expr> results, Expr otherwise) {
        StringBuilder template = new StringBuilder("CASE");
        List<Expr> operands = new ArrayList<>();
        Expr last = otherwise;
        for (int i = 0; i < conditions.size(); i++) {
            Optional<Value> known = conditions.get(i).value();
            if (known.isEmpty()) {
                template.append(" WHEN {" + operands.size() + "} THEN {" + (operands.size() + 1) + "}");
                operands.add(conditions.get(i));
                operands.add(results.get(i));
            } else if (Boolean.TRUE.equals(known.get().content())) {
                last = results.get(i);
                break;
            }
        }
        if (operands.isEmpty()) {
            return last;
        }
        template.append(" ELSE {" + operands.size() + "} END");
        operands.add(last);
        return Expr.sql(otherwise.type(), template.toString(), operands)
                .as(OperationKind.CASE)
                .withNullable(otherwise.nullable() || results.stream().anyMatch(Expr::nullable));
    }

    public static Expr choose(Expr condition, Expr then, Expr otherwise) {
        return firstMatch(List.of(condition), List.of(then), otherwise);
    }

    /** @param decisive the value of one operand that settles the whole */
    private static Expr connect(SqlOperator operator, List<Expr> conditions, boolean decisive) {
        List<Expr> open = new ArrayList<>();
        boolean hasUnknown = false;
        for (Expr condition : conditions) {
            Object known = condition.value().map(Value::content).orElse(null);
            if (condition.isNullConstant()) {
                if (!hasUnknown) {
                    open.add(condition);
                }
                hasUnknown = true;
            } else if (known == null) {
                open.add(condition);
            } else if (known.equals(decisive)) {
                return condition;
            }
        }
        if (open.size() <= 1) {
            return open.isEmpty() ? Expr.constant(TsqlType.BIT, !decisive) : open.get(0);
        }
        List<RexNode> flat = new ArrayList<>();
        for (Expr condition : open) {
            boolean nested = condition.node().isA(operator.getKind());
            flat.addAll(nested ? ((RexCall) condition.node()).getOperands() : List.of(condition.node()));
        }
        return call(operator, flat, open);
    }

    private static Expr call(SqlOperator operator, List<RexNode> nodes, List<Expr> operands) {
        RexNode node = PlanTypes.REX.makeCall(PlanTypes.of(TsqlType.BIT), operator, nodes);
        return new Expr(node, TsqlType.BIT, true, Expr.weigh(operands));
    }
}
