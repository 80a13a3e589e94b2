package io.lakeport.bind.scope;

import io.lakeport.catalog.system.CatalogRows;
import io.lakeport.catalog.system.Lookup;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Tells the catalog views of a plan which ids and names can matter, so that describing one table does not read all.
 * Each round carries values across one more equality. The plan keeps its conditions, and is right after any round.
 */
final class CatalogNarrowing {
    private static final int MOST_ROUNDS = 8;
    private static final int MOST_STEPS = 50_000;

    /** For some columns, the values without which a row does not matter. */
    private record Wanted(Map<Integer, Set<Object>> byColumn) {
        Wanted() {
            this(new HashMap<>());
        }

        void add(int column, Set<Object> values) {
            byColumn.computeIfAbsent(column, first -> new HashSet<>(values)).retainAll(values);
        }

        Wanted plus(Wanted other, int from, int to) {
            other.byColumn.forEach((column, values) -> {
                if (column >= from && column < to) {
                    add(column - from, values);
                }
            });
            return this;
        }
    }

    /** What is known of the columns of a row, and of the values that it takes from the query around it. */
    private record Known(IntFunction<Optional<Set<Object>>> columns, Map<Integer, Set<Object>> parameters) {
        Optional<Set<Object>> of(RexNode expression) {
            RexNode node = bare(expression);
            if (node instanceof RexInputRef column) {
                return columns.apply(column.getIndex());
            } else if (node instanceof RexDynamicParam parameter) {
                return Optional.ofNullable(parameters.get(parameter.getIndex()));
            }
            return operation(node) instanceof Operation.Constant constant
                    ? Lookup.keys(List.of(constant.value()))
                    : Optional.empty();
        }
    }

    private final Set<CatalogRows> narrowable;
    private final Map<CatalogRows, Set<Wanted>> uses = new HashMap<>();
    private int steps;

    private CatalogNarrowing(Set<CatalogRows> narrowable) {
        this.narrowable = narrowable;
    }

    static void apply(RelNode plan, Set<CatalogRows> views) {
        boolean changed = !views.isEmpty();
        for (int round = 0; changed && round < MOST_ROUNDS; round++) {
            CatalogNarrowing narrowing = new CatalogNarrowing(views);
            narrowing.visit(plan, new Wanted(), Map.of());
            changed = narrowing.steps <= MOST_STEPS && narrowing.narrow();
        }
    }

    /** A subquery can stand in several places, which must then agree. */
    private boolean narrow() {
        List<Boolean> changes = new ArrayList<>();
        uses.forEach((rows, wishes) -> {
            if (wishes.size() == 1) {
                wishes.iterator().next().byColumn().forEach((column, keys) -> changes.add(rows.narrow(column, keys)));
            }
        });
        return changes.contains(true);
    }

    private void visit(RelNode node, Wanted wanted, Map<Integer, Set<Object>> parameters) {
        if (++steps > MOST_STEPS) {
            return;
        }
        if (node instanceof Filter filter) {
            Known row = known(filter.getInput(), parameters);
            visit(filter.getInput(), wanted(filter.getCondition(), row).plus(wanted, 0, Plans.width(node)), parameters);
            visitSubQueries(filter.getCondition(), row);
        } else if (node instanceof Project project) {
            Wanted below = new Wanted();
            wanted.byColumn().forEach((column, values) -> {
                if (bare(project.getProjects().get(column)) instanceof RexInputRef input) {
                    below.add(input.getIndex(), values);
                }
            });
            visit(project.getInput(), below, parameters);
            project.getProjects().forEach(value -> visitSubQueries(value, known(project.getInput(), parameters)));
        } else if (node instanceof Join join) {
            visitJoin(join, wanted, parameters);
        } else {
            rows(node)
                    .ifPresent(rows ->
                            uses.computeIfAbsent(rows, first -> new HashSet<>()).add(wanted));
            node.getInputs().forEach(input -> visit(input, new Wanted(), parameters));
        }
    }

    /** A join's own condition says nothing of a side that it keeps whole. */
    private void visitJoin(Join join, Wanted wanted, Map<Integer, Set<Object>> parameters) {
        Known row = known(join, parameters);
        Wanted matching = wanted(join.getCondition(), row);
        JoinRelType type = join.getJoinType();
        int middle = Plans.width(join.getLeft());
        int end = Plans.width(join);
        Wanted left = new Wanted().plus(wanted, 0, middle);
        Wanted right = new Wanted().plus(wanted, middle, end);
        visit(join.getLeft(), type.generatesNullsOnRight() ? left : left.plus(matching, 0, middle), parameters);
        visit(join.getRight(), type.generatesNullsOnLeft() ? right : right.plus(matching, middle, end), parameters);
        visitSubQueries(join.getCondition(), row);
    }

    private void visitSubQueries(RexNode expression, Known row) {
        if (!(expression instanceof RexCall call) || ++steps > MOST_STEPS) {
            return;
        }
        List<RexNode> operands = call.getOperands();
        operands.forEach(operand -> visitSubQueries(operand, row));
        if (operation(call) instanceof Operation.SubQuery query) {
            Map<Integer, Set<Object>> parameters = new HashMap<>();
            int first = operands.size() - query.parameters().size();
            for (int i = first; i < operands.size(); i++) {
                int id = query.parameters().get(i - first);
                row.of(operands.get(i)).ifPresent(values -> parameters.put(id, values));
            }
            visit(query.plan(), new Wanted(), parameters);
        }
    }

    private static Wanted wanted(RexNode condition, Known row) {
        Wanted wanted = new Wanted();
        for (RexNode part : RelOptUtil.conjunctions(condition)) {
            List<RexNode> sides = part instanceof RexCall call ? call.getOperands() : List.of();
            if (new Operation.Comparison(Comparator.EQUAL).equals(operation(part))) {
                for (int side = 0; side < 2; side++) {
                    if (bare(sides.get(side)) instanceof RexInputRef column) {
                        row.of(sides.get(1 - side)).ifPresent(values -> wanted.add(column.getIndex(), values));
                    }
                }
            } else if (operation(part) instanceof Operation.InList list
                    && bare(sides.get(0)) instanceof RexInputRef column) {
                Lookup.keys(list.values()).ifPresent(values -> wanted.add(column.getIndex(), values));
            }
        }
        return wanted;
    }

    private Known known(RelNode node, Map<Integer, Set<Object>> parameters) {
        return new Known(column -> values(node, column), parameters);
    }

    private Optional<Set<Object>> values(RelNode node, int column) {
        if (node instanceof Filter filter) {
            return values(filter.getInput(), column);
        } else if (node instanceof Project project) {
            return known(project.getInput(), Map.of()).of(project.getProjects().get(column));
        } else if (node instanceof Join join) {
            int middle = Plans.width(join.getLeft());
            return column < middle ? values(join.getLeft(), column) : values(join.getRight(), column - middle);
        }
        return rows(node).flatMap(rows -> rows.values(column));
    }

    private Optional<CatalogRows> rows(RelNode node) {
        return node instanceof Leaf leaf
                        && leaf.source() instanceof RowSource.Known known
                        && known.rows() instanceof CatalogRows rows
                        && narrowable.contains(rows)
                ? Optional.of(rows)
                : Optional.empty();
    }

    /** Without the steps that leave a value's {@link Lookup} key as it is. */
    private static RexNode bare(RexNode node) {
        return PlanOperator.isLossless(node) || PlanOperator.kindOf(node) == OperationKind.FOLD_CASE
                ? bare(((RexCall) node).getOperands().get(0))
                : node;
    }

    private static @Nullable Operation operation(RexNode node) {
        return PlanOperator.of(node).orElse(null);
    }
}
