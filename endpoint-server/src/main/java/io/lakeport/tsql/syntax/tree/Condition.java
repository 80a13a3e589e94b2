package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A search condition. {@code NOT IN}, {@code IS NOT NULL} and their like are a {@link Not} around the plain form. */
public sealed interface Condition extends Node {
    record And(List<Condition> operands) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Or(List<Condition> operands) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Not(Condition operand) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Comparison(Comparator operator, Expression left, Expression right) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A comparison with {@code ALL} rows of a query, or else with {@code ANY}. */
    record Quantified(Comparator operator, Expression left, boolean all, Query query) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Between(Expression operand, Expression low, Expression high) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record InList(Expression operand, List<Expression> values) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record InQuery(Expression operand, Query query) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Like(
            Expression operand,
            Expression pattern,
            @Nullable Expression escape) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record IsNull(Expression operand) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record IsDistinct(Expression left, Expression right) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Exists(Query query) implements Condition {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    enum Comparator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL
    }

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(And node);

        R visit(Or node);

        R visit(Not node);

        R visit(Comparison node);

        R visit(Quantified node);

        R visit(Between node);

        R visit(InList node);

        R visit(InQuery node);

        R visit(Like node);

        R visit(IsNull node);

        R visit(IsDistinct node);

        R visit(Exists node);
    }
}
