package io.lakeport.plan.operators;

import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Tests a value against many constants of its own type in one step. */
final class InLists {
    private InLists() {}

    static Expr of(Expr operand, List<Expr> candidates) {
        Expr key = Keys.equality(operand);
        List<Expr> tests = new ArrayList<>();
        List<Value> keys = new ArrayList<>();
        List<List<Value>> unkeyed = new ArrayList<>();
        for (Expr candidate : candidates) {
            Expr candidateKey = Keys.equality(candidate);
            if (candidateKey.value().isPresent()) {
                keys.add(candidateKey.value().get());
            } else if (candidate.value().isPresent()) {
                unkeyed.add(List.of(candidate.value().get()));
            } else if (tests.isEmpty()) {
                // A constant that failed to convert. One error is all that can be raised.
                tests.add(Expr.call(
                        new Operation.Comparison(Comparator.EQUAL), TsqlType.BIT, List.of(key, candidateKey)));
            }
        }
        if (!keys.isEmpty()) {
            tests.add(Expr.call(new Operation.InList(keys), TsqlType.BIT, List.of(key)));
        }
        if (!unkeyed.isEmpty()) {
            // Only DuckDB can compute these keys.
            RelNode rows = new Plans().rows(unkeyed, List.of(operand.type()));
            RelNode plan = Plans.project(
                    rows, List.of(Keys.equality(Plans.columns(rows).get(0))));
            Operation in = new Operation.SubQuery(Operation.SubQuery.Form.IN, plan, List.of());
            tests.add(Expr.call(in, TsqlType.BIT, List.of(key)));
        }
        return Logic.or(tests);
    }
}
