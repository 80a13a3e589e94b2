package io.lakeport.bind.expression;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation.SubQuery;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.plan.operators.Like;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Binds search conditions in one scope. */
record ConditionBinder(BindContext context, Scope scope) implements Condition.Visitor<Expr> {
    Expr bind(Condition condition) {
        return condition.accept(this);
    }

    @Override
    public Expr visit(Condition.And and) {
        return Logic.and(and.operands().stream().map(this::bind).toList());
    }

    @Override
    public Expr visit(Condition.Or or) {
        return context.ansi(scope).nulls()
                ? new OrToInList(this).bind(or.operands())
                : Logic.or(or.operands().stream().map(this::bind).toList());
    }

    @Override
    public Expr visit(Condition.Not not) {
        return Logic.not(bind(not.operand()));
    }

    @Override
    public Expr visit(Condition.Comparison comparison) {
        return new AnsiOperators(context.casts(), context.ansi(scope))
                .compare(
                        of(comparison.operator()),
                        comparison.left(),
                        value(comparison.left()),
                        comparison.right(),
                        value(comparison.right()));
    }

    @Override
    public Expr visit(Condition.Quantified test) {
        SubQuery.Kind kind = test.all() ? SubQuery.Kind.ALL : SubQuery.Kind.ANY;
        return againstRows(test.left(), new SubQuery.Form(kind, of(test.operator())), test.query());
    }

    @Override
    public Expr visit(Condition.Between between) {
        Expr operand = value(between.operand());
        return Logic.and(List.of(
                comparisons().compare(Comparator.GREATER_OR_EQUAL, operand, value(between.low())),
                comparisons().compare(Comparator.LESS_OR_EQUAL, operand, value(between.high()))));
    }

    @Override
    public Expr visit(Condition.InList in) {
        return new AnsiOperators(context.casts(), context.ansi(scope))
                .in(in, value(in.operand()), context.expressions(scope).bindAll(in.values()));
    }

    @Override
    public Expr visit(Condition.InQuery in) {
        return againstRows(in.operand(), SubQuery.Form.IN, in.query());
    }

    @Override
    public Expr visit(Condition.Like like) {
        Expression escape = like.escape();
        return new Like(context.casts())
                .matches(value(like.operand()), value(like.pattern()), escape == null ? null : value(escape));
    }

    @Override
    public Expr visit(Condition.IsNull test) {
        return Logic.isNull(value(test.operand()));
    }

    @Override
    public Expr visit(Condition.IsDistinct test) {
        return comparisons().isDistinct(value(test.left()), value(test.right()));
    }

    @Override
    public Expr visit(Condition.Exists exists) {
        Correlation edge = context.enter(scope);
        RelNode rows = Plans.project(
                context.queries().subQuery(withoutStar(exists.query()), edge).plan(), List.of());
        return edge.subQuery(TsqlType.BIT, SubQuery.Form.EXISTS, rows, List.of());
    }

    Expr value(Expression expression) {
        return context.expressions(scope).bind(expression);
    }

    Comparisons comparisons() {
        return new Comparisons(context.casts());
    }

    private Expr againstRows(Expression operand, SubQuery.Form form, Query query) {
        Expr left = value(operand);
        Correlation edge = context.enter(scope);
        Relation rows = context.queries().singleColumn(query, edge);
        Comparisons.Sides sides =
                comparisons().keys(left, rows.column(0), form.comparator().needsOrder());
        return edge.subQuery(
                TsqlType.BIT, form, Plans.project(rows.plan(), List.of(sides.right())), List.of(sides.left()));
    }

    /** In {@code EXISTS} a star stands for no column in particular, so it needs neither a table nor to be grouped. */
    private static Query withoutStar(Query query) {
        if (!(query.body() instanceof QueryBody.Select select)
                || select.distinct()
                || !(select.from().isEmpty() || !select.groupBy().isEmpty() || select.having() != null)) {
            return query;
        }
        SelectItem one = new SelectItem.Single(new Expression.Literal(Value.ofInt(1)), null);
        QueryBody body = select.withItems(select.items().stream()
                .map(item -> item instanceof SelectItem.Star ? one : item)
                .toList());
        return query.withBody(body);
    }

    private static Comparator of(Condition.Comparator written) {
        return Comparator.valueOf(written.name());
    }
}
