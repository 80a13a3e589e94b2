package io.lakeport.execution;

import io.lakeport.execution.duckdb.Engine;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.job.Job;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB runs a subquery for all rows, even in an arm of {@code CASE} or {@code COALESCE} that they do not take. This
 * rewrites a plan that has failed, so that such a subquery can fail only the rows that ask for it. It costs too much
 * to be done beforehand.
 */
final class UntakenArms {
    private final Engine engine;
    private final Job job;
    private final IdentityHashMap<RelNode, RelNode> done = new IdentityHashMap<>();
    private boolean hasChanged;

    private UntakenArms(Engine engine, Job job) {
        this.engine = engine;
        this.job = job;
    }

    /** Empty if no such subquery can have raised the error. */
    static Optional<RelNode> spared(RelNode plan, SqlException error, Engine engine, Job job) {
        if (!isOfValues(error)) {
            return Optional.empty();
        }
        UntakenArms arms = new UntakenArms(engine, job);
        RelNode spared = arms.visit(plan);
        return arms.hasChanged ? Optional.of(spared) : Optional.empty();
    }

    private static boolean isOfValues(SqlException error) {
        return Stream.<ErrorCode[]>of(DataError.values(), FunctionError.values())
                .flatMap(Arrays::stream)
                .anyMatch(error::is);
    }

    /** Nothing is taken out of a security predicate, where the messages of errors are withheld. */
    private RelNode visit(RelNode node) {
        RelNode result = node instanceof Barrier ? node : done.get(node);
        if (result == null) {
            result = SubQueryPlans.replace(Plans.mapInputs(node, this::visit), query -> visit(query.plan()))
                    .accept(new Arm(null));
            done.put(node, result);
        }
        return result;
    }

    /** Rewrites an expression that only some rows reach. */
    private final class Arm extends RexShuttle {
        /** Makes a value NULL in the rows that do not; null outside of any arm. */
        private final @Nullable UnaryOperator<Expr> guard;

        Arm(@Nullable UnaryOperator<Expr> guard) {
            this.guard = guard;
        }

        @Override
        public RexNode visitCall(RexCall call) {
            OperationKind kind = PlanOperator.kindOf(call);
            if ((kind == OperationKind.CASE || kind == OperationKind.COALESCE) && Plans.hasSubQuery(call)) {
                return choice(call, kind);
            }
            RexCall inner = (RexCall) super.visitCall(call);
            return guard != null && PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query
                    ? subQuery(inner, query, guard)
                    : inner;
        }

        private RexNode choice(RexCall call, OperationKind kind) {
            List<RexNode> operands = new ArrayList<>();
            List<Expr> passed = new ArrayList<>();
            for (RexNode operand : call.getOperands()) {
                boolean isResult = kind == OperationKind.CASE && operands.size() % 2 == 1;
                RexNode rewritten = operand.accept(passed.isEmpty() ? this : after(List.copyOf(passed), isResult));
                operands.add(rewritten);
                if (!isResult) {
                    passed.add(
                            kind == OperationKind.CASE
                                    ? Expr.of(rewritten)
                                    : Logic.not(Logic.isNull(Expr.of(rewritten))));
                }
            }
            return call.clone(call.getType(), operands);
        }

        /** For the rows that meet none of the conditions, or only the last. */
        private Arm after(List<Expr> conditions, boolean meetsLast) {
            if (!conditions.stream().map(Expr::node).allMatch(RexUtil::isDeterministic)) {
                return new Arm(guard == null ? UnaryOperator.identity() : guard);
            }
            return new Arm(value -> {
                Expr none = Expr.constant(value.type(), null);
                List<Expr> results = new ArrayList<>(Collections.nCopies(conditions.size(), none));
                results.set(results.size() - 1, meetsLast ? value : none);
                Expr guarded = Logic.firstMatch(conditions, results, meetsLast ? none : value);
                return guard == null ? guarded : guard.apply(guarded);
            });
        }

        /** One that uses outer values gets NULL for them. Any other is tried alone, and gives way to its error. */
        private RexNode subQuery(RexCall call, Operation.SubQuery query, UnaryOperator<Expr> guarded) {
            if (!query.parameters().isEmpty()) {
                hasChanged = true;
                return call.clone(
                        call.getType(),
                        call.getOperands().stream()
                                .map(operand -> guarded.apply(Expr.of(operand)).node())
                                .toList());
            }
            try {
                engine.run(
                        call.getOperands().isEmpty()
                                ? Plans.project(new Plans().oneRow(), List.of(Expr.of(call)))
                                : query.plan(),
                        job,
                        rows -> {});
                return call;
            } catch (SqlException e) {
                if (!isOfValues(e)) {
                    throw e;
                }
                hasChanged = true;
                return Expr.failure(PlanTypes.tsql(call.getType()), e).node();
            }
        }
    }
}
