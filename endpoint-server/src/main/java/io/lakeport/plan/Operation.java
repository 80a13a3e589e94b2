package io.lakeport.plan;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.Value;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * What a call in a plan computes. Calcite sees none of this, so it can move a call but never evaluate or rewrite one
 * by its own semantics. Equal operations on equal operands give equal values.
 */
public sealed interface Operation {
    <R> R accept(Visitor<R> visitor);

    default OperationKind kind() {
        return OperationKind.OPAQUE;
    }

    /** A literal, a variable's value, or something computed from those. */
    record Constant(Value value, boolean literal) implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.constant(this);
        }
    }

    /** What DuckDB computes by itself. */
    record Native(OperationKind kind, Template template) implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.nativeCall(this);
        }
    }

    /** Compares two operands as DuckDB does; the binder has turned both into keys. */
    record Comparison(Comparator comparator) implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.comparison(this);
        }
    }

    /** Whether the one operand is null. */
    record IsNull() implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.isNull();
        }
    }

    /** Whether the one operand is among values of its type. */
    record InList(List<Value> values) implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.inList(this);
        }
    }

    /**
     * @param identity tells this function from every other that may give another value for the same operands
     * @param template in which {@link #CALL} calls the function; the rest can spare common rows that call
     */
    record Java(OperationKind kind, String identity, Template template, RowFunction function) implements Operation {
        public static final String CALL = "{java}";

        @Override
        public String toString() {
            return identity;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.java(this);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Java java && identity.equals(java.identity);
        }

        @Override
        public int hashCode() {
            return identity.hashCode();
        }
    }

    /** Raises the error, if a row ever reaches it. */
    record Failure(SqlException error) implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.failure(this);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Failure failure && error.getMessage().equals(failure.error.getMessage());
        }

        @Override
        public int hashCode() {
            return error.number();
        }
    }

    /**
     * A subquery, as a function of the outer values that it uses. Those are its last operands, one for each of the
     * parameters that stand for them in its plan; so a rule that moves it need not look inside.
     */
    record SubQuery(Form form, RelNode plan, List<Integer> parameters) implements Operation {
        public enum Kind {
            SCALAR,
            EXISTS,
            ANY,
            ALL
        }

        /** @param comparator how {@code ANY} and {@code ALL} compare the other operands with a row */
        public record Form(Kind kind, Comparator comparator) {
            public static final Form SCALAR = new Form(Kind.SCALAR, Comparator.EQUAL);
            public static final Form EXISTS = new Form(Kind.EXISTS, Comparator.EQUAL);
            public static final Form IN = new Form(Kind.ANY, Comparator.EQUAL);
        }

        public boolean isScalar() {
            return form.kind() == Kind.SCALAR;
        }

        /** Whether it tests one value against rows that no outer value decides. */
        public boolean isPlainIn() {
            return form.equals(Form.IN)
                    && parameters.isEmpty()
                    && plan.getRowType().getFieldCount() == 1;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.subQuery(this);
        }
    }

    /**
     * A window function. Its operands are its arguments, then the keys that partition the rows, then those that order
     * them.
     *
     * @param descending the direction of each key that orders
     */
    record Over(AggregateFunction function, int partitionKeys, List<Boolean> descending, Window.@Nullable Frame frame)
            implements Operation {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.over(this);
        }
    }

    interface Visitor<R> {
        R constant(Constant constant);

        R nativeCall(Native call);

        R comparison(Comparison comparison);

        R isNull();

        R over(Over over);

        R inList(InList list);

        R java(Java java);

        R failure(Failure failure);

        R subQuery(SubQuery subQuery);
    }
}
