package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Policy;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation.SubQuery;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;

/** Binds a security policy's filter as a condition on its table's rows. */
public record RowFilter(BindContext context, Environment reader, CatalogObject table) {
    public Expr condition(Policy.Filter filter, Relation rows, ColumnSet keys) {
        return context.asOfNow(() -> {
            Scope scope = Scope.root(reader.filtering(table.database())).over(ranges(filter, rows, keys));
            CatalogObject.Defined function = new CatalogObject.Defined(
                    table.database(),
                    Modules.byId(context.statement().access().state(), filter.function())
                            .orElseThrow());
            List<Expression> arguments = Parser.parseArguments(filter.arguments());
            Definition.InlineFunction syntax = (Definition.InlineFunction) Modules.syntax(function.module());
            if (syntax.query().with().isEmpty()
                    && syntax.query().body() instanceof QueryBody.Select select
                    && isPlainCondition(select)) {
                // The usual SELECT 1 WHERE …, which needs no subquery.
                Condition where = select.where();
                Scope inner = new ModuleBinder(context, scope).scopeOf(function, arguments);
                return where == null ? Expr.TRUE : context.expressions(inner).bind(where);
            }
            Correlation edge = context.enter(scope);
            Relation result = new ModuleBinder(context, edge.inside()).function(function, arguments);
            return edge.subQuery(
                    TsqlType.BIT, SubQuery.Form.EXISTS, Plans.project(result.plan(), List.of()), List.of());
        });
    }

    private boolean isPlainCondition(QueryBody.Select select) {
        return select.from().isEmpty()
                && select.top() == null
                && !select.hasClauseAfterWhere()
                && select.findAll(QueryBody.class).size() == 1
                && select.findAll(Expression.Call.class).stream().noneMatch(context::needsRows);
    }

    /** Only the columns that the filter names, under the names that they had when it was made. */
    private List<Range> ranges(Policy.Filter filter, Relation rows, ColumnSet keys) {
        List<Range> ranges = new ArrayList<>();
        for (ColumnKey key : filter.columns()) {
            int position =
                    keys.positionOf(key).orElseThrow(() -> AccessError.PROTECTED_COLUMN_GONE.with(table.fullName()));
            Column column = new Column(key.name(), rows.columns().get(position).type(), true);
            ranges.add(
                    new Range(Name.of(table.name(), 0), new Relation(rows.plan(), List.of(column)), position, false));
        }
        return ranges;
    }
}
