package io.lakeport.bind.expression;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation.SubQuery;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/**
 * Binds {@code OR}. Tools write thousands of {@code a = 1 OR a = 2} or {@code (a = 1 AND b = 2) OR …}, which DuckDB
 * plans in quadratic time; those become one look-up in a list.
 */
record OrToInList(ConditionBinder conditions) {
    private static final int LONG = 32;

    Expr bind(List<Condition> alternatives) {
        List<Expr> tests = new ArrayList<>();
        Map<List<Expression>, List<Condition>> byColumns = new LinkedHashMap<>();
        for (Condition alternative : alternatives) {
            List<Condition.Comparison> parts = alternatives.size() < LONG ? List.of() : equalities(alternative);
            if (parts.isEmpty()) {
                tests.add(conditions.bind(alternative));
            } else {
                List<Expression> columns =
                        parts.stream().map(Condition.Comparison::left).toList();
                byColumns.computeIfAbsent(columns, unused -> new ArrayList<>()).add(alternative);
            }
        }
        byColumns.forEach((columns, group) -> tests.add(
                group.size() < LONG
                        ? Logic.or(group.stream().map(conditions::bind).toList())
                        : lookUp(columns, group)));
        return Logic.or(tests);
    }

    /** The parts of an alternative, each with its constant on the right, if all are equalities. */
    private static List<Condition.Comparison> equalities(Condition alternative) {
        List<Condition.Comparison> parts = new ArrayList<>();
        for (Condition part : alternative instanceof Condition.And and ? and.operands() : List.of(alternative)) {
            if (!(part instanceof Condition.Comparison comparison
                    && comparison.operator() == Condition.Comparator.EQUAL)) {
                return List.of();
            }
            boolean isReversed = comparison.left() instanceof Expression.Literal;
            Expression tested = isReversed ? comparison.right() : comparison.left();
            Expression wanted = isReversed ? comparison.left() : comparison.right();
            parts.add(new Condition.Comparison(comparison.operator(), tested, wanted));
        }
        return parts;
    }

    private Expr lookUp(List<Expression> written, List<Condition> group) {
        List<Expr> columns = written.stream().map(conditions::value).toList();
        if (columns.size() == 1) {
            List<Expr> values = group.stream()
                    .map(alternative ->
                            conditions.value(equalities(alternative).get(0).right()))
                    .toList();
            return conditions.comparisons().in(columns.get(0), values);
        }
        List<Expr> tests = new ArrayList<>();
        if (columns.stream().anyMatch(column -> column.type().is(TypeKind.NULL))) {
            return Logic.or(group.stream().map(conditions::bind).toList());
        }
        Map<List<Expr>, List<List<Value>>> rowsByOperands = new LinkedHashMap<>();
        for (Condition alternative : group) {
            List<Condition.Comparison> parts = equalities(alternative);
            List<Comparisons.Sides> sides = IntStream.range(0, columns.size())
                    .mapToObj(i -> conditions
                            .comparisons()
                            .converted(
                                    columns.get(i),
                                    conditions.value(parts.get(i).right())))
                    .toList();
            if (sides.stream().allMatch(side -> side.right().value().isPresent())) {
                rowsByOperands
                        .computeIfAbsent(
                                sides.stream().map(Comparisons.Sides::left).toList(), unused -> new ArrayList<>())
                        .add(sides.stream()
                                .map(side -> side.right().value().orElseThrow())
                                .toList());
            } else {
                tests.add(conditions.bind(alternative));
            }
        }
        rowsByOperands.forEach((operands, rows) -> tests.add(amongRows(operands, rows)));
        return Logic.or(tests);
    }

    /** As SQL's row comparison: true on a match, unknown where only the operands' NULLs stand in its way. */
    private Expr amongRows(List<Expr> operands, List<List<Value>> rows) {
        RelNode known = conditions
                .context()
                .plans()
                .rows(rows, operands.stream().map(Expr::type).toList());
        RelNode keys = Plans.project(
                known, Plans.columns(known).stream().map(Keys::equality).toList());

        return Expr.call(
                new SubQuery(SubQuery.Form.IN, keys, List.of()),
                TsqlType.BIT,
                operands.stream().map(Keys::equality).toList());
    }
}
