package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.Stars;
import io.lakeport.catalog.state.Module.StarColumn;
import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A select list with its stars spelled out. */
record SelectList(List<String> names, List<Expr> values) {
    private static final int MAX_COLUMNS = 65_534;

    static SelectList bind(List<SelectItem> items, BindContext context, Scope scope) {
        SelectList list = new SelectList(new ArrayList<>(), new ArrayList<>());
        for (SelectItem item : items) {
            if (item instanceof SelectItem.Star star) {
                list.addAll(star, scope);
            } else if (item instanceof SelectItem.Single single) {
                list.add(nameOf(single), context.expressions(scope).bind(single.expression()));
            } else if (item instanceof SelectItem.Assignment assignment) {
                list.add("", context.expressions(scope).bind(assignment.value()));
            }
        }
        return list;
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

    private void addAll(SelectItem.Star star, Scope scope) {
        Stars stars = scope.environment().stars();
        Optional<List<StarColumn>> known = stars.known(star);
        if (known.isPresent()) {
            known.get()
                    .forEach(column ->
                            add(column.column(), scope.column(new Name(List.of(column.table(), column.column()), 0))));
        } else {
            stars.note(star, addPresent(star.qualifier(), scope));
        }
    }

    /** Adds the columns that the tables have now, and returns their names. */
    private List<StarColumn> addPresent(Name qualifier, Scope scope) {
        List<StarColumn> added = new ArrayList<>();
        List<Range> ranges = scope.rangesCalled(qualifier);
        Correlation edge = null;
        for (Scope at = scope; ranges.isEmpty() && qualifier.size() > 0; at = edge.outside()) {
            edge = at.outer();
            if (edge == null) {
                throw QueryError.UNKNOWN_PREFIX.with(qualifier).atLine(qualifier.line());
            }
            ranges = edge.outside().rangesCalled(qualifier);
        }
        if (ranges.isEmpty()) {
            throw QueryError.STAR_WITHOUT_TABLE.with();
        }
        for (Range range : ranges) {
            for (int i = 0; i < range.columns().size(); i++) {
                add(range.columns().get(i).name(), edge == null ? range.read(i) : edge.capture(range.read(i)));
                added.add(new StarColumn(
                        range.name().last(), range.columns().get(i).name()));
            }
        }
        return added;
    }

    private void add(String name, Expr value) {
        if (names.size() == MAX_COLUMNS) {
            throw QueryError.TOO_MANY_COLUMNS.with(MAX_COLUMNS);
        }
        names.add(name);
        values.add(value);
    }
}
