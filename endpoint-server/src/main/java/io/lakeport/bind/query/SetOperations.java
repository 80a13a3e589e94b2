package io.lakeport.bind.query;

import io.lakeport.bind.scope.Aggregation;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.GroupingSets;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.QueryBody.SetOperator;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Binds {@code UNION}, {@code EXCEPT}, {@code INTERSECT} and {@code VALUES}. */
record SetOperations(BindContext context, Scope scope) {
    /** DuckDB plans a union in quadratic time. Branches that are single rows become one list, and do not count. */
    private static final int MAX_BRANCHES = 1000;

    /** @param plan what the values are computed from; none for a single row that reads no table */
    private record Branch(@Nullable RelNode plan, SelectList list) {}

    Relation bind(QueryBody.Values values) {
        List<Branch> rows = new ArrayList<>();
        for (List<Expression> row : values.rows()) {
            rows.add(new Branch(
                    null,
                    new SelectList(
                            Collections.nCopies(row.size(), ""),
                            context.expressions(scope).bindAll(row))));
        }
        return unionAll(rows);
    }

    Relation bind(QueryBody.SetOperation operation) {
        List<Branch> branches = operation.operands().stream().map(this::branch).toList();
        if (operation.operator() == SetOperator.UNION_ALL) {
            return unionAll(branches);
        } else if (operation.operator() == SetOperator.UNION) {
            Relation all = unionAll(branches);
            return new Relation(Aggregation.distinct(all.plan(), all.columns().size(), context::nextId), all.columns());
        }
        return filtered(branches, operation.operator() == SetOperator.INTERSECT);
    }

    /** Groups the rows of all branches, each marked with its own, and keeps the groups with the right marks. */
    private Relation filtered(List<Branch> branches, boolean intersect) {
        List<Branch> marked = new ArrayList<>();
        for (Branch branch : branches) {
            SelectList list = new SelectList(
                    new ArrayList<>(branch.list().names()),
                    new ArrayList<>(branch.list().values()));
            list.names().add("");
            list.values().add(Expr.integer(marked.size()));
            marked.add(new Branch(branch.plan(), list));
        }
        Relation all = unionAll(marked);
        int width = all.columns().size() - 1;
        List<Expr> keys = Plans.columns(all.plan()).subList(0, width);
        Aggregation aggregation = new Aggregation(context::nextId, GroupingSets.of(keys));
        List<Expr> mark = List.of(all.column(width));
        Expr keep = intersect
                ? Expr.sql(
                        TsqlType.BIT,
                        "{0} = " + branches.size(),
                        aggregation.add(
                                TsqlType.INT,
                                AggregateFunction.of(AggregateKind.COUNT).withDistinct(true),
                                mark))
                : Expr.sql(TsqlType.BIT, "{0} = 0", aggregation.add(TsqlType.INT, AggregateKind.MAX, mark));
        RelNode groups = aggregation.build(all.plan());
        RelNode kept = Plans.filter(groups, aggregation.rewrite(keep));
        return new Relation(
                Plans.project(kept, keys.stream().map(aggregation::rewrite).toList()),
                all.columns().subList(0, width));
    }

    private Branch branch(QueryBody body) {
        if (body instanceof QueryBody.Select select && isPlainRow(select)) {
            return new Branch(null, SelectList.bind(select.items(), context, scope));
        }
        Relation rows = context.queries().body(body, scope);
        if (rows.countsSteps()) {
            throw ServerError.UNSUPPORTED.with("A set operation inside the recursive part of a common table");
        }
        return new Branch(
                rows.plan(),
                new SelectList(
                        rows.columns().stream().map(Column::name).toList(),
                        IntStream.range(0, rows.columns().size())
                                .mapToObj(rows::column)
                                .toList()));
    }

    private boolean isPlainRow(QueryBody.Select select) {
        return select.from().isEmpty()
                && select.where() == null
                && select.top() == null
                && !select.hasClauseAfterWhere()
                && select.items().stream().allMatch(SelectItem.Single.class::isInstance)
                && select.findAll(Expression.Call.class).stream().noneMatch(context::needsRows);
    }

    private Relation unionAll(List<Branch> branches) {
        List<String> names = branches.get(0).list().names();
        if (branches.stream().anyMatch(branch -> branch.list().names().size() != names.size())) {
            throw QueryError.UNEQUAL_BRANCHES.with();
        }
        List<Column> columns = new ArrayList<>();
        for (String name : names) {
            List<Expr> cells = branches.stream()
                    .map(branch -> branch.list().values().get(columns.size()))
                    .toList();
            columns.add(new Column(name, CommonType.of(cells), cells.stream().anyMatch(Expr::nullable)));
        }
        List<TsqlType> types = columns.stream().map(Column::type).toList();
        List<RelNode> plans = new ArrayList<>();
        List<List<Expr>> rows = new ArrayList<>();
        for (Branch branch : branches) {
            List<Expr> values = IntStream.range(0, types.size())
                    .mapToObj(
                            i -> context.casts().implicit(branch.list().values().get(i), types.get(i)))
                    .toList();
            RelNode plan = branch.plan();
            if (plan == null) {
                rows.add(values);
            } else {
                flush(rows, types, plans);
                plans.add(Plans.project(plan, values));
            }
        }
        flush(rows, types, plans);
        if (plans.size() > MAX_BRANCHES) {
            throw ServerError.TOO_COMPLEX.with("a set operation has more than 1,000 branches that read tables");
        }
        return new Relation(Plans.unionAll(plans), columns);
    }

    private void flush(List<List<Expr>> rows, List<TsqlType> types, List<RelNode> plans) {
        if (!rows.isEmpty()) {
            plans.add(context.plans().values(List.copyOf(rows), types));
            rows.clear();
        }
    }
}
