package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Grouping;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;

/** Binds {@code PIVOT} and {@code UNPIVOT}. Columns that they do not name pass through. */
record Pivots(BindContext context, Scope around) {
    private static final Set<String> SEE_NULLS = Set.of("CHECKSUM_AGG", "JSON_ARRAYAGG");

    /** A grouping by the other columns, with one conditional aggregate for each value. */
    Relation pivot(TableSource.Pivot pivot, From source) {
        Expression.Call aggregate = pivot.aggregate();
        if (aggregate.name().size() == 1 && !context.needsRows(aggregate)) {
            throw QueryError.UNKNOWN_AGGREGATE.with(aggregate.name());
        } else if (aggregate.arguments().size() != 1
                || !context.needsRows(aggregate)
                || SEE_NULLS.contains(aggregate.name().last().toUpperCase(Locale.ROOT))) {
            throw QueryError.INVALID_PIVOT_AGGREGATE.with(aggregate.name());
        }
        Expression argument = aggregate.arguments().get(0);
        Expression selector = new Expression.ColumnReference(pivot.column());
        Scope scope = around.over(source.ranges());
        List<Expr> used =
                List.of(scope.column(((Expression.ColumnReference) argument).name()), scope.column(pivot.column()));
        List<Expression> others = new ArrayList<>();
        List<SelectItem> items = new ArrayList<>();
        for (Range range : source.ranges()) {
            for (int i = 0; i < range.columns().size(); i++) {
                if (!used.contains(range.read(i))) {
                    List<String> parts =
                            List.of(range.name().last(), range.columns().get(i).name());
                    others.add(new Expression.ColumnReference(
                            new Name(parts, pivot.column().line())));
                    items.add(new SelectItem.Single(others.get(others.size() - 1), null));
                }
            }
        }
        for (String value : pivot.values()) {
            checkConverts(value, used.get(1).type());
            Expression literal = new Expression.Literal(new Value(TsqlType.SYSNAME, value));
            Condition matches = new Condition.Comparison(Condition.Comparator.EQUAL, selector, literal);
            Expression chosen = new Expression.Case(List.of(new Expression.When(matches, argument)), null);
            items.add(new SelectItem.Single(
                    new Expression.Call(
                            aggregate.name(),
                            List.of(chosen),
                            aggregate.distinct(),
                            false,
                            aggregate.withinGroup(),
                            false,
                            aggregate.over()),
                    value));
        }
        QueryBody.Select select = new QueryBody.Select(
                false, null, items, List.of(), null, List.of(new Grouping.Keys(others)), null, List.of(), null);
        return new SelectBinder(context, Query.of(select), select)
                .bind(source, around)
                .named(pivot.alias(), List.of());
    }

    private void checkConverts(String heading, TsqlType type) {
        try {
            Conversions.convert(heading, TsqlType.SYSNAME, type, context.casts().options());
        } catch (SqlException e) {
            throw DataError.CANNOT_CONVERT
                    .with("nvarchar", type.kind().sqlName())
                    .causedBy(e);
        }
    }

    /** Each row joined to a list of its own values and their names, less the NULLs. */
    Relation unpivot(TableSource.Unpivot unpivot, From source) {
        Scope scope = around.over(source.ranges());
        Correlation edge = context.enter(scope);
        TsqlType nameType =
                TsqlType.SYSNAME.collated(around.environment().database().collation(), Strength.IMPLICIT);
        List<Expr> listed = unpivot.columns().stream()
                .map(name -> scope.column(Name.of(name, 0)))
                .toList();
        TsqlType type = listed.get(0).type();
        List<List<Expr>> pairs = new ArrayList<>();
        for (String name : unpivot.columns()) {
            Expr value = listed.get(pairs.size());
            if (!value.type().equals(type)) {
                throw QueryError.UNPIVOT_TYPES.with(name);
            }
            pairs.add(List.of(edge.capture(value), Expr.constant(nameType, name)));
        }
        RelNode values = context.plans().values(pairs, List.of(type, nameType));
        RelNode joined = Plans.lateral(source.plan(), values, JoinRelType.INNER, edge.bindings());

        List<Expr> outputs = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (Range range : source.ranges()) {
            for (int i = 0; i < range.columns().size(); i++) {
                Expr column = range.read(i);
                if (!listed.contains(column)) {
                    outputs.add(column);
                    columns.add(new Column(range.columns().get(i).name(), column.type(), column.nullable()));
                }
            }
        }
        Expr value = Expr.column(Plans.width(source.plan()), type, true);
        outputs.addAll(List.of(value, Expr.column(Plans.width(source.plan()) + 1, nameType, true)));
        columns.addAll(List.of(
                new Column(unpivot.valueColumn(), type, true), new Column(unpivot.nameColumn(), nameType, true)));
        RelNode present = Plans.filter(joined, Logic.not(Logic.isNull(value)));
        return new Relation(Plans.project(present, outputs), columns).named(unpivot.alias(), List.of());
    }
}
