package io.lakeport.plan.functions;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.RowFunction;
import io.lakeport.plan.operators.Casts;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One use of a built-in function, as its declaration sees it.
 *
 * @param keyword the leading bare word in lower case, or empty
 * @param ignoreNulls {@code IGNORE NULLS}, or JSON's {@code ABSENT ON NULL}
 * @param rows what an aggregate or window function works on
 */
public record Call(
        String name,
        String keyword,
        List<Expr> arguments,
        boolean distinct,
        boolean ignoreNulls,
        List<Ordered> withinGroup,
        Rows rows,
        Casts casts,
        SessionFacts session) {

    public record Ordered(Expr value, boolean descending) {}

    /** The rows of a group or a window. */
    public interface Rows {
        /** Applies an aggregate or window function, and casts its result. */
        Expr accumulate(TsqlType type, AggregateFunction function, List<Expr> arguments);
    }

    public int size() {
        return arguments.size();
    }

    public Expr argument(int index) {
        return arguments.get(index);
    }

    public TsqlType type(int index) {
        return argument(index).type();
    }

    public List<TsqlType> types() {
        return arguments.stream().map(Expr::type).toList();
    }

    /** An argument, converted implicitly. */
    public Expr as(int index, TsqlType type) {
        return casts.implicit(argument(index), type);
    }

    /** An argument's value, if it is a constant that is not null. */
    public Optional<Object> constant(int index) {
        return argument(index).value().map(Value::content);
    }

    /** Applies a function to the rows, with the {@code DISTINCT} or {@code IGNORE NULLS} that the user wrote. */
    public Expr accumulate(TsqlType type, AggregateKind kind, Expr... operands) {
        AggregateFunction function = AggregateFunction.of(kind)
                .withDistinct(distinct && !kind.ignoresRepeats())
                .withIgnoreNulls(ignoreNulls && kind.canIgnoreNulls());
        return rows.accumulate(type, function, List.of(operands));
    }

    /** Joins the rows' texts, in the order of {@code WITHIN GROUP}. */
    public Expr join(TsqlType type, Expr text, Expr separator) {
        List<Expr> operands = new ArrayList<>(List.of(text, separator));
        withinGroup.forEach(key -> operands.add(Keys.order(key.value())));
        AggregateFunction joining = AggregateFunction.of(AggregateKind.STRING_AGG)
                .withOrder(withinGroup.stream().map(Ordered::descending).toList());
        return rows.accumulate(type, joining, operands);
    }

    /**
     * Computes the function in Java; it is null when any operand is. It must not refer to this call, or a stored plan
     * would keep the whole session alive.
     */
    public Expr java(TsqlType type, List<Expr> operands, RowFunction function) {
        return Expr.java(identity(), type, operands, function);
    }

    /** As {@link #java}, behind a template that computes the common rows natively. */
    public Expr java(TsqlType type, List<Expr> operands, String shortcut, RowFunction function) {
        return Expr.java(identity(), type, operands, shortcut, function);
    }

    public Expr javaOnNulls(TsqlType type, List<Expr> operands, RowFunction function) {
        return Expr.javaOnNulls(identity(), type, operands, function);
    }

    public SqlException invalidArgument(int index) {
        int position = index + (keyword.isEmpty() ? 1 : 2);
        return TypeError.INVALID_ARGUMENT.with(type(index).kind().sqlName(), position, name.toLowerCase(Locale.ROOT));
    }

    /** All that a declaration's Java function can have captured from this call. */
    private String identity() {
        StringBuilder identity = new StringBuilder(name + " " + keyword + " " + ignoreNulls);
        for (Expr argument : arguments) {
            identity.append(' ').append(argument.value().isPresent() ? argument.node() : argument.type());
            identity.append(
                    argument.type().isString() ? argument.type().collation().name() : "");
        }
        return identity.toString();
    }
}
