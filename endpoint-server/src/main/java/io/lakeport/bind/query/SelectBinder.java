package io.lakeport.bind.query;

import io.lakeport.bind.scope.Aggregation;
import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Calculations;
import io.lakeport.bind.scope.Clause;
import io.lakeport.bind.scope.GroupingSets;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Windows;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Grouping;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** Binds one {@code SELECT} over its tables, clause by clause in the order in which they apply. */
record SelectBinder(BindContext context, Query query, QueryBody.Select select) {
    Relation bind(From from, Scope around) {
        Scope rows = around.over(from.ranges());
        Condition where = select.where();
        Expr chosen = where == null ? Expr.TRUE : context.expressions(rows).bind(where);
        Optional<Grouping.All> all = select.groupBy().stream()
                .filter(Grouping.All.class::isInstance)
                .map(Grouping.All.class::cast)
                .findFirst();
        boolean groupsBySelected =
                all.isPresent() && all.get().keys().expressions().isEmpty();
        Aggregation aggregation = new Aggregation(
                context::nextId,
                GroupingSets.bind(
                        groupsBySelected ? List.of() : select.groupBy(),
                        context.expressions(rows.in(Clause.GROUP_BY))::bind));
        RelNode plan = from.plan();
        if (all.isPresent() && !groupsBySelected) {
            aggregation.countOnly(chosen);
        } else if (where != null) {
            plan = Plans.filter(plan, chosen);
        }

        Windows windows =
                new Windows(context::nextId, stepCount(from, false).stream().toList());
        Scope scope = rows.collecting(new Calculations(aggregation, windows, select.windows(), name -> List.of()));
        Condition written = select.having();
        Expr having = written == null
                ? null
                : context.expressions(scope.in(Clause.HAVING)).bind(written);
        SelectList list = SelectList.bind(select.items(), context, scope.in(Clause.SELECT));
        if (groupsBySelected) {
            aggregation.groupBySelected(list.values());
        }
        Condition qualify = select.qualify();
        Scope named = rows.collecting(new Calculations(aggregation, windows, select.windows(), list::called));
        Expr qualified = qualify == null
                ? null
                : context.expressions(named.in(Clause.QUALIFY)).bind(qualify);
        Ordering ordering = new Ordering(context, query, select.top(), around);
        List<Expr> values = new ArrayList<>(list.values());
        List<Ordering.Key> order = ordering.keys(list, scope.in(Clause.ORDER_BY), values);
        if (select.distinct() && values.size() > list.values().size()) {
            throw QueryError.ORDER_NOT_SELECTED_DISTINCT.with();
        }

        boolean isGrouped = aggregation.isNeeded() || having != null;
        Optional<Expr> steps = stepCount(from, isGrouped);
        UnaryOperator<Expr> regroup = UnaryOperator.identity();
        if (isGrouped) {
            plan = aggregation.build(plan);
            if (having != null) {
                plan = Plans.filter(plan, aggregation.rewrite(having, scope, QueryError.NOT_GROUPED_IN_HAVING));
            }
            regroup = value -> aggregation.rewrite(value, scope, QueryError.NOT_GROUPED_IN_SELECT);
            for (int i = 0; i < values.size(); i++) {
                boolean selected = i < list.values().size();
                Expr value = values.get(i);
                values.set(
                        i,
                        selected
                                ? regroup.apply(value)
                                : aggregation.rewrite(value, scope, QueryError.NOT_GROUPED_IN_ORDER));
            }
        }
        plan = windows.build(plan, regroup);
        if (qualified != null) {
            plan = Plans.filter(plan, windows.rewrite(regroup.apply(qualified)));
        }
        values.replaceAll(windows::rewrite);
        steps.ifPresent(values::add);
        plan = Plans.project(plan, values);

        int width = list.values().size();
        if (select.distinct()) {
            plan = Aggregation.distinct(plan, width, context::nextId);
        }
        return new Relation(
                steps.isPresent() ? plan : ordering.apply(plan, order, width),
                new SelectList(list.names(), values.subList(0, width)).columns());
    }

    /** In the recursive part of a CTE, the column that counts its steps. Each row must keep its own. */
    private Optional<Expr> stepCount(From from, boolean isGrouped) {
        List<Range> recursive = from.ranges().stream()
                .filter(range -> range.relation().countsSteps())
                .toList();
        if (recursive.isEmpty()) {
            return Optional.empty();
        }
        Range range = recursive.get(0);
        String name = range.name().last();
        if (recursive.size() > 1) {
            throw QueryError.RECURSION_TWICE.with(name);
        } else if (isGrouped) {
            throw QueryError.RECURSION_GROUPED.with(name);
        } else if (select.distinct()) {
            throw QueryError.RECURSION_DISTINCT.with(name);
        } else if (select.top() != null || query.offset() != null) {
            throw QueryError.RECURSION_TOP.with(name);
        } else if (range.optional()) {
            throw QueryError.RECURSION_OUTER_JOIN.with(name);
        }
        return Optional.of(Expr.column(range.offset() + range.columns().size(), TsqlType.BIGINT, false));
    }
}
