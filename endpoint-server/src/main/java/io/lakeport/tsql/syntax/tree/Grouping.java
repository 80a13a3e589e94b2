package io.lakeport.tsql.syntax.tree;

import java.util.List;

/** An entry of {@code GROUP BY}. {@code a, b WITH ROLLUP} is {@code ROLLUP (a, b)}. */
public sealed interface Grouping extends Node {
    /** One key, several in parentheses, or none for {@code ()}. */
    record Keys(List<Expression> expressions) implements Grouping {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Rollup(List<Keys> levels) implements Grouping {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Cube(List<Keys> dimensions) implements Grouping {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Sets(List<Grouping> sets) implements Grouping {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * {@code GROUP BY ALL}, which is a clause's only entry. Without keys, it groups by what is selected and is no
     * aggregate. With keys, it keeps the groups of which {@code WHERE} leaves no row.
     */
    record All(Keys keys) implements Grouping {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(keys);
        }
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Keys node);

        R visit(Rollup node);

        R visit(Cube node);

        R visit(Sets node);
    }
}
