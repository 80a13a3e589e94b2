package io.lakeport.bind.query;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.types.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** {@code ORDER BY}, with the {@code TOP} or {@code OFFSET} that goes with it. */
record Ordering(BindContext context, Query query, QueryBody.@Nullable Top top, Scope around) {
    /** @param position a column of the select list, or one that was added for the order's sake */
    record Key(int position, boolean descending) {}

    /** Binds the keys; those that are not selected are added to {@code values}. */
    List<Key> keys(SelectList list, Scope scope, List<Expr> values) {
        refuseRepeats();
        List<Key> keys = new ArrayList<>();
        for (SortKey key : query.orderBy()) {
            int position = selected(key.expression(), list, keys.size() + 1);
            if (position < 0) {
                if (isConstant(key.expression())) {
                    throw QueryError.CONSTANT_ORDER.with(keys.size() + 1);
                }
                Expr value = context.expressions(scope).bind(key.expression());
                position = Expr.nodes(values).indexOf(value.node());
                if (position < 0) {
                    position = values.size();
                    values.add(value);
                }
            }
            keys.add(new Key(position, key.descending()));
        }
        return keys;
    }

    /** Orders a set operation, which can only be done by its own columns. */
    Relation applyToColumns(Relation rows) {
        if (query.orderBy().isEmpty()) {
            return rows;
        }
        refuseRepeats();
        SelectList list =
                new SelectList(rows.columns().stream().map(Column::name).toList(), Plans.columns(rows.plan()));
        List<Key> keys = new ArrayList<>();
        for (SortKey key : query.orderBy()) {
            int position = selected(key.expression(), list, keys.size() + 1);
            if (position < 0) {
                position = asFirstWritten(query.body(), key.expression());
            }
            if (position < 0 && key.expression() instanceof Expression.ColumnReference column) {
                Name bare = Name.of(column.name().last(), column.name().line());
                position = selected(new Expression.ColumnReference(bare), list, keys.size() + 1);
            }
            if (position < 0) {
                throw QueryError.ORDER_NOT_SELECTED_UNION.with();
            }
            keys.add(new Key(position, key.descending()));
        }
        return new Relation(apply(rows.plan(), keys, rows.columns().size()), rows.columns());
    }

    /** Orders and limits the rows, and keeps their first {@code width} columns. */
    RelNode apply(RelNode input, List<Key> keys, int width) {
        if (keys.isEmpty() && top == null) {
            return input;
        }
        RowLimit limit = new RowLimit(context, around);
        RowLimit.Slice slice = top == null ? limit.page(input, keys, query) : limit.top(input, keys, top, query);
        List<Expr> columns = Plans.columns(slice.rows());

        List<Expr> sorted = new ArrayList<>(columns.subList(0, width));
        List<RelFieldCollation> order = new ArrayList<>();
        for (Key key : keys) {
            order.add(new RelFieldCollation(
                    sorted.size(), key.descending() ? Direction.DESCENDING : Direction.ASCENDING));
            sorted.add(Keys.order(columns.get(key.position())));
        }
        OptionalLong count = slice.count();
        RelNode plan = Plans.sort(Plans.project(slice.rows(), sorted), order, slice.offset(), count);
        return Plans.project(plan, columns.subList(0, width));
    }

    private void refuseRepeats() {
        Set<List<String>> seen = new HashSet<>();
        for (SortKey key : query.orderBy()) {
            if (key.expression() instanceof Expression.ColumnReference column
                    && !seen.add(column.name().parts())) {
                throw QueryError.REPEATED_ORDER.with();
            }
        }
    }

    /** The position at which the first branch selects exactly this, or -1. */
    private static int asFirstWritten(QueryBody body, Expression key) {
        if (body instanceof QueryBody.SetOperation operation) {
            return asFirstWritten(operation.operands().get(0), key);
        } else if (body instanceof QueryBody.Select select
                && select.items().stream().allMatch(SelectItem.Single.class::isInstance)) {
            return select.items().stream()
                    .map(item -> ((SelectItem.Single) item).expression())
                    .toList()
                    .indexOf(key);
        }
        return -1;
    }

    private static boolean isConstant(Expression key) {
        return key.findAll(Expression.class).stream()
                .allMatch(part -> part instanceof Expression.Literal
                        || part instanceof Expression.Binary
                        || part instanceof Expression.Unary);
    }

    /** The position that a number or an alias stands for, or -1. */
    private static int selected(Expression written, SelectList list, int ordinal) {
        if (written instanceof Expression.Variable) {
            throw QueryError.VARIABLE_ORDER.with(ordinal);
        } else if (written instanceof Expression.Literal literal) {
            if (literal.value().content() instanceof String alias) {
                int position = selected(new Expression.ColumnReference(Name.of(alias, 0)), list, ordinal);
                if (position >= 0 && !alias.isEmpty()) {
                    return position;
                }
            }
            if (!(literal.value().content() instanceof Long number)) {
                throw QueryError.CONSTANT_ORDER.with(ordinal);
            } else if (number < 1 || number > list.names().size()) {
                throw QueryError.ORDER_POSITION.with(number);
            }
            return number.intValue() - 1;
        } else if (written instanceof Expression.ColumnReference column
                && column.name().size() == 1) {
            List<Integer> all = IntStream.range(0, list.names().size()).boxed().toList();
            List<Integer> found = Names.match(column.name().last(), all, list.names()::get);
            if (found.size() > 1) {
                throw QueryError.AMBIGUOUS_COLUMN
                        .with(column.name())
                        .atLine(column.name().line());
            }
            return found.isEmpty() ? -1 : found.get(0);
        }
        return -1;
    }
}
