package io.lakeport.remote;

import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;

/**
 * Gives each source the largest sub-tree of a plan that it can compute. A {@link Fragment} starts at a leaf and takes
 * in the nodes above it, until one comes that {@link #grow} does not know.
 */
public final class RemotePlanner {
    private final Function<Expr, Value> evaluator;
    private final Placement placement;
    private final Map<Integer, Term> parameters;
    private final AtomicInteger aliases;
    private final IdentityHashMap<RelNode, Optional<Fragment>> fragments = new IdentityHashMap<>();

    /** @param evaluator computes an expression that reads no column */
    public RemotePlanner(Function<Expr, Value> evaluator) {
        this(evaluator, Placement.LINKS);
    }

    public RemotePlanner(Function<Expr, Value> evaluator, Placement placement) {
        this(evaluator, placement, Map.of(), new AtomicInteger());
    }

    private RemotePlanner(
            Function<Expr, Value> evaluator,
            Placement placement,
            Map<Integer, Term> parameters,
            AtomicInteger aliases) {
        this.evaluator = evaluator;
        this.placement = placement;
        this.parameters = parameters;
        this.aliases = aliases;
    }

    /** The plan with its remote parts. Subqueries that stay local are left as they are. */
    public RelNode apply(RelNode node) {
        return taken(node).orElseGet(() -> Plans.mapInputs(node, this::apply));
    }

    private Optional<RelNode> taken(RelNode node) {
        if (node instanceof Project || mergesGroups(node)) {
            return Optional.empty();
        }
        Optional<RelNode> plan = complete(node).map(Fragment::plan);
        if (plan.isEmpty() && node instanceof Aggregate aggregate) {
            plan = complete(aggregate.getInput()).flatMap(rows -> new PartialAggregation(aggregate, rows).plan());
        } else if (node instanceof Sort sort && !mergesGroups(below(sort))) {
            plan = complete(sort.getInput()).flatMap(WholeSteps::over).flatMap(steps -> steps.top(sort));
        }
        return plan.filter(local -> placement.sends(queryOf(local)));
    }

    /** Such a step has few rows left, and would cost the source another exchange between its machines. */
    private static boolean mergesGroups(RelNode node) {
        return node instanceof Aggregate aggregate
                && below(aggregate) instanceof Aggregate groups
                && groups.getGroupCount() == aggregate.getGroupCount();
    }

    private static RelNode below(RelNode node) {
        return node.getInput(0) instanceof Project project ? below(project) : node.getInput(0);
    }

    private static RemoteQuery queryOf(RelNode local) {
        return local instanceof Leaf leaf
                ? (RemoteQuery) ((RowSource.Remote) leaf.source()).scan()
                : queryOf(local.getInput(0));
    }

    private Optional<Fragment> complete(RelNode node) {
        return fragment(node).filter(rows -> rows.products() == 0);
    }

    private Optional<Fragment> fragment(RelNode node) {
        Optional<Fragment> fragment = fragments.get(node);
        if (fragment == null) {
            fragment = grow(node);
            fragments.put(node, fragment);
        }
        return fragment;
    }

    private Optional<Fragment> grow(RelNode node) {
        if (node instanceof Leaf leaf) {
            return placement.scan(leaf, alias()).map(query -> Fragment.of(leaf.getCluster(), query, 0));
        } else if (node instanceof Project project) {
            return fragment(project.getInput()).map(rows -> rows.project(project, terms(rows, Map.of())));
        } else if (node instanceof Filter filter) {
            SubQueries subQueries = new SubQueries((plan, outer) -> apart(outer).fragment(plan));
            return fragment(filter.getInput()).map(rows -> rows.filter(filter, terms(rows, parameters), subQueries));
        } else if (node instanceof Barrier) {
            // Where the source applies all of the security predicate, nothing that can fail meets a hidden row.
            return fragment(node.getInput(0)).flatMap(WholeSteps::over).map(WholeSteps::rows);
        } else if (node instanceof Join join && !(join instanceof LateralJoin)) {
            return fragment(join.getLeft())
                    .filter(left -> left.dialect() instanceof ComputingDialect)
                    .filter(left -> parameters.isEmpty() || join.getJoinType() == JoinRelType.INNER)
                    .flatMap(left -> join(join, left));
        } else if (node instanceof Aggregate aggregate) {
            return whole(aggregate).flatMap(steps -> steps.aggregate(aggregate, alias()));
        }
        return node instanceof Windowed windowed
                ? whole(windowed).flatMap(steps -> steps.window(windowed, terms(steps.rows(), Map.of()), alias()))
                : Optional.empty();
    }

    /** In a subquery, a source takes outer values only in the plain conditions of the outermost {@code WHERE}. */
    private Optional<WholeSteps> whole(SingleRel step) {
        return parameters.isEmpty() ? fragment(step.getInput()).flatMap(WholeSteps::over) : Optional.empty();
    }

    private Optional<Fragment> join(Join join, Fragment left) {
        // A CTE that stands on both sides needs other aliases on one of them.
        return fragment(join.getRight())
                .flatMap(right -> Collections.disjoint(
                                left.query().tables(), right.query().tables())
                        ? Optional.of(right)
                        : apart(parameters).fragment(join.getRight()))
                .flatMap(right -> {
                    List<Optional<Term>> columns = new ArrayList<>(left.columns());
                    columns.addAll(right.columns());
                    return Joins.of(join, left, right, new Terms(left.dialect(), columns, Map.of(), evaluator));
                });
    }

    private RemotePlanner apart(Map<Integer, Term> outer) {
        return new RemotePlanner(evaluator, placement, outer, aliases);
    }

    private Terms terms(Fragment rows, Map<Integer, Term> outer) {
        return new Terms(rows.dialect(), rows.columns(), outer, evaluator);
    }

    private String alias() {
        return "t" + aliases.incrementAndGet();
    }
}
