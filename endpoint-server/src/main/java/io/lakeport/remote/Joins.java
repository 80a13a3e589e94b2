package io.lakeport.remote;

import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Joins two fragments at their source. The local steps of both sides then run on the joined rows. */
final class Joins {
    private Joins() {}

    /** @param terms over the columns of both sides */
    static Optional<Fragment> of(Join join, Fragment left, Fragment right, Terms terms) {
        JoinRelType type = join.getJoinType();
        boolean isFull = type == JoinRelType.FULL;
        if (!canJoin(left, type.generatesNullsOnLeft(), isFull)
                || !canJoin(right, type.generatesNullsOnRight(), isFull)) {
            return Optional.empty();
        }
        RexNode condition = join.getCondition();
        // A condition that is sent only in part could multiply the rows that have to be fetched.
        Optional<String> on = condition.isAlwaysTrue()
                ? Optional.of("TRUE")
                : terms.of(condition).map(Term::sql);
        int links = condition.isAlwaysTrue() || Expr.of(condition).isClosed(false)
                ? 0
                : Fragment.parts(condition).size();
        return on.map(sql -> left.query().join(right.query(), type, sql))
                .map(query -> new Fragment(
                        left.cluster(),
                        query,
                        steps(left, right, query),
                        terms.columns(),
                        Math.max(0, left.products() + right.products() + 1 - links)));
    }

    private static boolean canJoin(Fragment side, boolean mayBeMissing, boolean isFull) {
        Stream<RexNode> computed = side.steps().stream()
                .flatMap(step -> step instanceof Project project
                        ? project.getProjects().stream()
                        : Stream.of(((Filter) step).getCondition()));
        if (!mayBeMissing) {
            return computed.allMatch(PartialAggregation::isRepeatable);
        }
        // Only plain columns are NULL for a missing row wherever they are computed.
        return side.hasExactRows()
                && computed.allMatch(RexInputRef.class::isInstance)
                && (!isFull || side.query().conditions().isEmpty());
    }

    private static List<RelNode> steps(Fragment left, Fragment right, RemoteQuery joined) {
        int leftWidth = left.columns().size();
        RelNode rightFirst = rotated(left.over(joined), leftWidth);
        return Fragment.stepsOf(rotated(
                Plans.replay(right.steps(), rightFirst, leftWidth),
                right.columns().size()));
    }

    /** With its first columns moved to the end. */
    private static RelNode rotated(RelNode rows, int count) {
        List<Expr> columns = Plans.columns(rows);
        Collections.rotate(columns, -count);
        return Plans.project(rows, columns);
    }
}
