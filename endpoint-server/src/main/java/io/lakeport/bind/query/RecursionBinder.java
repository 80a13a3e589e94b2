package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Windows;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.QueryBody.SetOperation;
import io.lakeport.tsql.syntax.tree.QueryBody.SetOperator;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** Binds a CTE that refers to itself. */
record RecursionBinder(BindContext context, Query.CommonTable table, Scope scope) {
    /** More than any {@code MAXRECURSION}. */
    private static final int STEP_RANGE = 1 << 16;

    boolean isRecursive(Node node) {
        return node.findAll(TableSource.Table.class).stream()
                .anyMatch(source ->
                        source.name().size() == 1 && source.name().last().equalsIgnoreCase(name()));
    }

    Relation bind() {
        if (!(table.query().body() instanceof SetOperation union) || union.operator() != SetOperator.UNION_ALL) {
            throw QueryError.RECURSION_WITHOUT_UNION.with(name());
        }
        if (table.query().offset() != null) {
            throw QueryError.RECURSION_TOP.with(name());
        } else if (table.query().serialization() != null
                || !table.query().with().isEmpty()) {
            throw ServerError.UNSUPPORTED.with("WITH, FOR JSON or FOR XML in a recursive common table");
        }
        List<QueryBody> members = members(union).toList();
        List<QueryBody> anchors =
                members.stream().filter(member -> !isRecursive(member)).toList();
        if (anchors.isEmpty() || isRecursive(members.get(0))) {
            throw QueryError.RECURSION_WITHOUT_ANCHOR.with(name());
        }
        QueryBody first = anchors.size() == 1 ? anchors.get(0) : new SetOperation(SetOperator.UNION_ALL, anchors);
        Relation anchor = context.queries().body(first, scope).named(name(), table.columns());
        List<Column> columns = anchor.columns().stream()
                .map(column -> new Column(column.name(), column.type(), true))
                .toList();
        RelNode start = Plans.extend(anchor.plan(), List.of(Expr.constant(TsqlType.BIGINT, 0L)));

        int id = context.nextId();
        List<TsqlType> types = PlanTypes.columns(start.getRowType());
        Scope inner = scope.with(scope.commonTables()
                .plus(
                        name(),
                        user -> new Relation(numbered(user.plans().leaf(new RowSource.LastStep(id), types)), columns)));
        List<RelNode> steps = members.stream()
                .filter(this::isRecursive)
                .map(member -> step(context.queries().body(member, inner), columns))
                .toList();
        RelNode all = new Recursion(id, start, Plans.unionAll(steps));
        return new Relation(Plans.project(all, Plans.columns(all).subList(0, columns.size())), columns);
    }

    private static Stream<QueryBody> members(QueryBody body) {
        return body instanceof SetOperation union && union.operator() == SetOperator.UNION_ALL
                ? union.operands().stream().flatMap(RecursionBinder::members)
                : Stream.of(body);
    }

    /**
     * SQL Server runs the recursive part for one row at a time, so a window must not span two. Each row gets a number
     * above its count of steps, and {@link SelectBinder} partitions by that.
     */
    private RelNode numbered(RelNode lastStep) {
        if (table.findAll(Window.class).isEmpty()) {
            return lastStep;
        }
        List<Expr> values = Plans.columns(lastStep);
        Expr steps = values.remove(values.size() - 1);
        Windows windows = new Windows(context::nextId);
        Expr number = windows.number(AggregateKind.ROW_NUMBER, List.of());
        RelNode rows = windows.build(lastStep, UnaryOperator.identity());
        values.add(windows.rewrite(Expr.sql(TsqlType.BIGINT, "{0} * " + STEP_RANGE + " + {1}", number, steps)));
        return Plans.project(rows, values);
    }

    private RelNode step(Relation member, List<Column> columns) {
        if (member.columns().size() != columns.size()) {
            throw QueryError.UNEQUAL_BRANCHES.with();
        } else if (!member.countsSteps()) {
            throw QueryError.RECURSION_IN_SUBQUERY.with();
        }
        List<Expr> values = new ArrayList<>();
        for (Column column : columns) {
            Expr value = member.column(values.size());
            TsqlType type = value.type();
            if (!type.is(TypeKind.NULL) && !type.collatedLike(column.type()).equals(column.type())) {
                throw QueryError.RECURSION_TYPES.with(column.name(), name());
            }
            values.add(context.casts().implicit(value, column.type()));
        }
        Expr taken =
                Expr.sql(TsqlType.BIGINT, "{0} % " + STEP_RANGE, Expr.column(columns.size(), TsqlType.BIGINT, false));
        int limit = context.maxRecursion();
        Expr exhausted = Expr.failure(TsqlType.BIGINT, QueryError.RECURSION_EXHAUSTED.with(limit));
        values.add(
                limit == 0
                        ? taken
                        : Expr.sql(
                                TsqlType.BIGINT,
                                "CASE WHEN {0} < " + limit + " THEN {0} + 1 ELSE {1} END",
                                taken,
                                exhausted));
        return Plans.project(member.plan(), values);
    }

    private String name() {
        return table.name().last();
    }
}
