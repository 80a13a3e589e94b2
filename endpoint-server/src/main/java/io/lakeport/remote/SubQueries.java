package io.lakeport.remote;

import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Writes {@code EXISTS}, {@code IN} and their negations, where they stand as conditions of their own.
 *
 * @param planner gives the fragment of a subquery's plan, from the terms of its parameters
 */
record SubQueries(BiFunction<RelNode, Map<Integer, Term>, Optional<Fragment>> planner) {

    /** The query with the condition, if its source can run all of the subquery. */
    Optional<RemoteQuery> narrow(RemoteQuery outer, RexNode condition, Terms terms) {
        boolean isNegated = condition.isA(SqlKind.NOT);
        RexNode test = isNegated ? ((RexCall) condition).getOperands().get(0) : condition;
        if (!(terms.dialect() instanceof ComputingDialect)
                || !terms.parameters().isEmpty()
                || !(PlanOperator.of(test).orElse(null) instanceof Operation.SubQuery query)) {
            return Optional.empty();
        }
        List<RexNode> nodes = ((RexCall) test).getOperands();
        List<Term> operands =
                nodes.stream().flatMap(node -> terms.of(node).stream()).toList();
        boolean isIn = query.isPlainIn();
        if (operands.size() < nodes.size() || !(isIn || query.form().equals(Operation.SubQuery.Form.EXISTS))) {
            return Optional.empty();
        }
        Map<Integer, Term> parameters = new HashMap<>();
        for (int i = 0; i < query.parameters().size(); i++) {
            parameters.put(query.parameters().get(i), operands.get(i));
        }
        return planner.apply(query.plan(), parameters)
                .filter(rows -> rows.hasExactRows() && rows.products() == 0)
                .flatMap(rows -> (isIn ? among(operands.get(0), rows) : exists(rows))
                        .map(sql -> outer.where(
                                (isNegated ? "NOT " : "") + sql, rows.query().tables())));
    }

    private static Optional<String> among(Term operand, Fragment rows) {
        return rows.safe(0)
                .map(item -> "(" + operand.sql() + " IN (" + rows.query().select(List.of(item.sql())) + "))");
    }

    private static Optional<String> exists(Fragment rows) {
        return Optional.of("EXISTS (" + rows.query().select(List.of()) + ")");
    }
}
