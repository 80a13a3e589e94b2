package io.lakeport.execution.duckdb;

import io.lakeport.execution.duckdb.scan.SqlText;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** DuckDB's floats overflow to infinity, where T-SQL raises an error. An infinity that was in the data passes through. */
final class FloatOverflow {
    private static final int MOST_LEVELS = 8;

    private final List<RexNode> operands = new ArrayList<>();
    private final String template;

    /** Infinity survives every step but being a divisor, so a whole formula is checked once, at its end. */
    FloatOverflow(RexCall arithmetic) {
        String result = formula(arithmetic, MOST_LEVELS);
        String finite = IntStream.range(0, operands.size())
                .mapToObj(i -> "isfinite({" + i + "})")
                .collect(Collectors.joining(" AND "));
        String error = raise(PlanTypes.tsql(arithmetic.getType()));
        template = "CASE WHEN NOT isfinite(" + result + ") THEN CASE WHEN " + finite + " THEN " + error + " ELSE "
                + result + " END ELSE " + result + " END";
    }

    static boolean canHappenIn(RexNode node) {
        return switch (PlanOperator.kindOf(node)) {
            case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
                PlanTypes.tsql(node.getType()).family() == Family.FLOAT;
            default -> false;
        };
    }

    /** @param hasInfiniteTerm an aggregate over the same rows as the sum */
    static String checkedSum(String sum, String hasInfiniteTerm) {
        return "CASE WHEN isinf(" + sum + ") AND NOT " + hasInfiniteTerm + " THEN " + raise(TsqlType.FLOAT) + " ELSE "
                + sum + " END";
    }

    String template() {
        return template;
    }

    List<RexNode> operands() {
        return operands;
    }

    private String formula(RexNode node, int levels) {
        if (levels == 0
                || !canHappenIn(node)
                || !(PlanOperator.of(node).orElse(null) instanceof Operation.Native call)) {
            operands.add(node);
            return "{" + (operands.size() - 1) + "}";
        }
        List<RexNode> sides = ((RexCall) node).getOperands();
        String left = formula(sides.get(0), levels - 1);
        String right = formula(sides.get(1), call.kind() == OperationKind.DIVIDE ? 0 : levels - 1);
        return Templates.fill(call.template().sql(), List.of(left, right));
    }

    private static String raise(TsqlType type) {
        return SqlText.raise(DataError.ARITHMETIC_OVERFLOW.with("expression", type));
    }
}
