package io.lakeport.tsql.syntax.tree;

import org.jspecify.annotations.Nullable;

/** An entry of a select list. */
public sealed interface SelectItem extends Node {
    /** {@code *} or {@code t.*}; the qualifier of the first has no parts. */
    record Star(Name qualifier) implements SelectItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Single(Expression expression, @Nullable String alias) implements SelectItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code @v = x}, in a statement's outermost list, where all items then are. {@code @v += x} is {@code @v = @v + x}. */
    record Assignment(Expression.Variable variable, Expression value) implements SelectItem {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Star node);

        R visit(Single node);

        R visit(Assignment node);
    }
}
