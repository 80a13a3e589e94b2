package io.lakeport.execution;

import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.job.QueryStats;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.plan.rewrite.ColumnLineage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** A plan as a tree of steps, for people. It names steps and columns, and shows no value of a table. */
final class Explanation {
    private static final int MOST_STEPS = 1000;

    private final Map<Leaf, Reading> readings;
    private final boolean showsCounts;
    private int count;

    /** @param showsCounts false if a security predicate or a mask is in play, about whose data file counts would tell */
    Explanation(Map<Leaf, Reading> readings, boolean showsCounts) {
        this.readings = readings;
        this.showsCounts = showsCounts;
    }

    /** The step of a node, or those of its inputs if it only computes columns. */
    List<PlanStep> steps(RelNode node) {
        if (count >= MOST_STEPS) {
            return List.of();
        }
        String text = describe(node);
        count += text.isEmpty() ? 0 : 1;
        List<PlanStep> inputs = new ArrayList<>();
        // The condition of a security predicate is not for everyone who reads the table.
        RelNode shown = node instanceof Barrier && node.getInput(0) instanceof Filter filter ? filter : node;
        shown.getInputs().forEach(input -> inputs.addAll(steps(input)));
        if (node instanceof Leaf leaf && leaf.source() instanceof RowSource.Remote remote) {
            remote.scan().tables().forEach(table -> inputs.addAll(steps(table)));
        }
        expressions(node).forEach(expression -> addSubQueries(expression, inputs));
        if (text.isEmpty()) {
            return inputs;
        }
        Reading reading = node instanceof Leaf leaf ? readings.get(leaf) : null;
        QueryStats.Scan scan = reading == null ? null : reading.scan();
        String physical = scan == null ? physical(node) : "Table Scan";
        String logical = node instanceof Join join ? logical(join) : node instanceof Aggregate ? "Aggregate" : physical;
        return List.of(new PlanStep(
                physical, logical, text, scan == null ? "" : scan.table(), showsCounts ? scan : null, inputs));
    }

    private void addSubQueries(RexNode expression, List<PlanStep> steps) {
        if (PlanOperator.of(expression).orElse(null) instanceof Operation.SubQuery query) {
            count++;
            steps.add(PlanStep.result(
                    query.parameters().isEmpty() ? "Sub-query" : "Correlated sub-query", steps(query.plan())));
        }
        if (expression instanceof RexCall call && count < MOST_STEPS) {
            call.getOperands().forEach(operand -> addSubQueries(operand, steps));
        }
    }

    private static String physical(RelNode node) {
        if (node instanceof Leaf leaf) {
            return leaf.source() instanceof RowSource.Remote
                    ? "Remote Query"
                    : leaf.source() instanceof RowSource.Scratch || leaf.source() instanceof RowSource.Bulk
                            ? "Table Scan"
                            : "Constant Scan";
        } else if (node instanceof Join || node instanceof Aggregate) {
            return node instanceof LateralJoin ? "Nested Loops" : "Hash Match";
        } else if (node instanceof Sort sort) {
            return sort.getCollation().getKeys().isEmpty() ? "Top" : "Sort";
        } else if (node instanceof Filter || node instanceof Barrier) {
            return "Filter";
        }
        return node instanceof Windowed ? "Window Aggregate" : "Concatenation";
    }

    private static String logical(Join join) {
        return switch (join.getJoinType()) {
            case LEFT -> "Left Outer Join";
            case RIGHT -> "Right Outer Join";
            case FULL -> "Full Outer Join";
            case SEMI -> "Left Semi Join";
            case ANTI -> "Left Anti Semi Join";
            default -> "Inner Join";
        };
    }

    private static List<RexNode> expressions(RelNode node) {
        if (node instanceof Filter filter) {
            return List.of(filter.getCondition());
        } else if (node instanceof Join join) {
            return List.of(join.getCondition());
        }
        return node instanceof Project project ? project.getProjects() : List.of();
    }

    private String describe(RelNode node) {
        if (node instanceof Leaf leaf) {
            return source(leaf);
        } else if (node instanceof Filter filter) {
            return "Filter" + naming(" on ", filter.getInput(), RelOptUtil.InputFinder.bits(filter.getCondition()));
        } else if (node instanceof Join join) {
            String kind = join instanceof LateralJoin ? "Apply" : "Join (" + join.getJoinType().lowerName + ")";
            return kind + naming(" on ", join, RelOptUtil.InputFinder.bits(join.getCondition()));
        } else if (node instanceof Aggregate aggregate) {
            return "Aggregate" + naming(" by ", aggregate.getInput(), aggregate.getGroupSet());
        } else if (node instanceof Sort sort) {
            String order = sort.getCollation().getKeys().isEmpty()
                    ? ""
                    : "Sort"
                            + naming(
                                    " by ", sort.getInput(), sort.getCollation().getKeys());
            return sort.fetch == null && !order.isEmpty() ? order : order.isEmpty() ? "Top" : order + ", top";
        } else if (node instanceof Barrier) {
            return "Security predicate";
        } else if (node instanceof Union) {
            return "Concatenate";
        }
        return node instanceof Windowed ? "Window" : node instanceof Recursion ? "Recursion" : "";
    }

    private String source(Leaf leaf) {
        Reading reading = readings.get(leaf);
        QueryStats.Scan scan = reading == null ? null : reading.scan();
        if (reading == null || scan == null) {
            String label = reading == null ? leaf.label() : reading.detail();
            if (label.isEmpty()) {
                return leaf.source() instanceof RowSource.Scratch ? "Scan of a temporary table" : "Rows";
            }
            if (leaf.source() instanceof RowSource.Bulk && !showsCounts) {
                return "Scan of files";
            }
            // What a source is sent holds the conditions of security predicates.
            return showsCounts || !(leaf.source() instanceof RowSource.Remote) ? label : label.split(": SELECT ", 2)[0];
        }
        String text = "Scan " + scan.table() + " (" + reading.detail() + "), version " + scan.version();
        return showsCounts ? text + ": " + scan.counts() : text;
    }

    private static String naming(String preposition, RelNode node, Iterable<Integer> columns) {
        Set<String> names = new LinkedHashSet<>();
        columns.forEach(column -> collect(node, column, names));
        return names.isEmpty() ? "" : preposition + String.join(", ", names);
    }

    /** The columns of tables that a column is computed from. */
    private static void collect(RelNode node, int column, Set<String> names) {
        if (node instanceof Project project) {
            RelOptUtil.InputFinder.bits(project.getProjects().get(column)).asList().stream()
                    .limit(2)
                    .forEach(input -> ColumnLineage.of(project.getInput(), input)
                            .ifPresent(origin -> names.add(origin.field().name())));
        } else {
            ColumnLineage.of(node, column)
                    .ifPresent(origin -> names.add(origin.field().name()));
        }
    }
}
