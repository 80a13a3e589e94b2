package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What makes a query's rows. */
public sealed interface QueryBody extends Node {
    /** Its {@code TOP} follows the {@code ORDER BY} of the {@link Query} whose body it directly is. */
    record Select(
            boolean distinct,
            @Nullable Top top,
            List<SelectItem> items,
            List<TableSource> from,
            @Nullable Condition where,
            List<Grouping> groupBy,
            @Nullable Condition having,
            List<NamedWindow> windows,
            @Nullable Condition qualify)
            implements QueryBody {
        /** One that does nothing but choose rows, and compute the items. */
        public static Select plain(
                @Nullable Top top, List<SelectItem> items, List<TableSource> from, @Nullable Condition where) {
            return new Select(false, top, items, from, where, List.of(), null, List.of(), null);
        }

        public Select withItems(List<SelectItem> others) {
            return new Select(distinct, top, others, from, where, groupBy, having, windows, qualify);
        }

        /** Whether it has {@code GROUP BY}, {@code HAVING} or {@code QUALIFY}. */
        public boolean hasClauseAfterWhere() {
            return !groupBy.isEmpty() || having != null || qualify != null;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Two or more operands, joined from left to right by one operator. */
    record SetOperation(SetOperator operator, List<QueryBody> operands) implements QueryBody {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Rows of equal length, in a derived table or an {@code INSERT}. */
    record Values(List<List<Expression>> rows) implements QueryBody {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** An operand in parentheses that has an {@code ORDER BY} of its own. */
    record Nested(Query query) implements QueryBody {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Top(Expression count, boolean percent, boolean withTies) implements Node {}

    record NamedWindow(String name, Window window) implements Node {}

    enum SetOperator {
        UNION,
        UNION_ALL,
        EXCEPT,
        INTERSECT
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Select node);

        R visit(SetOperation node);

        R visit(Values node);

        R visit(Nested node);
    }
}
