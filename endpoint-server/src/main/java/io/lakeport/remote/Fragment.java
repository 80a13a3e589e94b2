package io.lakeport.remote;

import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * A sub-tree over one source: the query that is sent, and the projections and filters that finish its rows locally.
 *
 * @param steps from the lowest up; their own inputs do not count
 * @param columns for each column of the top, the source's term for the same value, if it has one
 * @param products how many of its joins still lack a condition, and would multiply the rows
 */
record Fragment(
        RelOptCluster cluster, RemoteQuery query, List<RelNode> steps, List<Optional<Term>> columns, int products) {
    /** Sources limit the size of a statement. Conditions past this are checked locally. */
    private static final int MOST_CONDITION_TEXT = 50_000;

    static Fragment of(RelOptCluster cluster, RemoteQuery query, int products) {
        return new Fragment(
                cluster,
                query,
                List.of(),
                query.columns().stream()
                        .map(term -> Optional.of(term).filter(Term::faithful))
                        .toList(),
                products);
    }

    Dialect dialect() {
        return query.source().dialect();
    }

    /** Whether the source gives just the sub-tree's rows, and none that a local filter removes. */
    boolean hasExactRows() {
        return steps.stream().noneMatch(Filter.class::isInstance);
    }

    /** The term of a column of the top, unless it can fail. */
    Optional<Term> safe(int column) {
        return columns.get(column).filter(term -> !term.mayFail());
    }

    Fragment project(Project project, Terms terms) {
        return new Fragment(
                cluster,
                query,
                with(project),
                project.getProjects().stream().map(terms::any).toList(),
                products);
    }

    /** What the source is sent cannot fail, so it may pass the local steps below this filter. */
    Fragment filter(Filter filter, Terms terms, SubQueries subQueries) {
        Conditions conditions = new Conditions(dialect(), terms);
        RemoteQuery narrowed = query;
        int room = MOST_CONDITION_TEXT
                - query.conditions().stream().mapToInt(String::length).sum();
        List<RexNode> local = new ArrayList<>();
        for (RexNode part : parts(filter.getCondition())) {
            Conditions.Sent sent = room > 0 ? conditions.translate(part).orElse(null) : null;
            if (sent != null && sent.sql().length() <= room) {
                narrowed = narrowed.where(sent.sql(), List.of());
                room -= sent.sql().length();
                if (sent.exact()) {
                    continue;
                }
            }
            Optional<RemoteQuery> tested = subQueries.narrow(narrowed, part, terms);
            if (tested.isPresent()) {
                narrowed = tested.get();
            } else {
                local.add(part);
            }
        }
        List<RelNode> rest = local.isEmpty()
                ? steps
                : with(filter.copy(
                        filter.getTraitSet(), filter.getInput(), RexUtil.composeConjunction(PlanTypes.REX, local)));
        return new Fragment(cluster, narrowed, rest, columns, products);
    }

    static List<RexNode> parts(RexNode condition) {
        return condition.isA(SqlKind.AND) ? ((RexCall) condition).getOperands() : List.of(condition);
    }

    RelNode plan() {
        return over(query);
    }

    /** The local steps over another query. Any columns that it has beyond this one's come out last. */
    RelNode over(RemoteQuery sent) {
        int added = sent.columns().size() - query.columns().size();
        return Plans.replay(steps, new Leaf(cluster, new RowSource.Remote(sent), sent.types()), added);
    }

    /** The projections and filters over a plan's leaf, from the lowest up. */
    static List<RelNode> stepsOf(RelNode plan) {
        Deque<RelNode> steps = new ArrayDeque<>();
        for (RelNode node = plan; !(node instanceof Leaf); node = node.getInput(0)) {
            steps.push(node);
        }
        return List.copyOf(steps);
    }

    private List<RelNode> with(RelNode step) {
        return Stream.concat(steps.stream(), Stream.of(step)).toList();
    }
}
