package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.types.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A select list with its stars spelled out. */
record SelectList(List<String> names, List<Expr> values) {
    private static final int MAX_COLUMNS = 65_534;

    static SelectList bind(List<SelectItem> items, BindContext context, Scope scope) {
        SelectList list = new SelectList(new ArrayList<>(), new ArrayList<>());
        for (SelectItem item : items) {
            if (item instanceof SelectItem.Star star) {
                scope.environment().stars().expand(star, star.qualifier(), scope, list::add);
            } else if (item instanceof SelectItem.Single single) {
                list.add(nameOf(single), context.expressions(scope).bind(single.expression()));
            } else if (item instanceof SelectItem.Assignment assignment) {
                list.add("", context.expressions(scope).bind(assignment.value()));
            }
        }
        return list;
    }

    List<Expr> called(String name) {
        return Names.match(name, IntStream.range(0, names.size()).boxed().toList(), names::get).stream()
                .map(values::get)
                .toList();
    }

    List<Column> columns() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Column(
                        names.get(i), values.get(i).type(), values.get(i).nullable()))
                .toList();
    }

    private static String nameOf(SelectItem.Single item) {
        String alias = item.alias();
        if (alias != null) {
            return alias;
        }
        return item.expression() instanceof Expression.ColumnReference column
                ? column.name().last()
                : "";
    }

    private void add(String name, Expr value) {
        if (names.size() == MAX_COLUMNS) {
            throw QueryError.TOO_MANY_COLUMNS.with(MAX_COLUMNS);
        }
        names.add(name);
        values.add(value);
    }
}
