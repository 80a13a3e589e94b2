package io.lakeport.plan;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression of a plan. A condition is one of type {@code bit}.
 *
 * @param weight the number of nodes, counting a shared one each time that it is used
 */
public record Expr(RexNode node, TsqlType type, boolean nullable, int weight) {
    private static final int MAX_WEIGHT = 1_000_000;
    private static final int BYTES_PER_CALL = 128;
    private static final int COPIES_OF_OPERANDS = 2;

    public static final Expr TRUE = constant(TsqlType.BIT, true);
    public static final Expr FALSE = constant(TsqlType.BIT, false);

    public static Expr constant(Value value) {
        return constant(new Operation.Constant(value, false));
    }

    /** A constant as the user wrote it. Beside a decimal, an integer literal counts only the digits that it has. */
    public static Expr literal(Value value) {
        return constant(new Operation.Constant(value, true));
    }

    private static Expr constant(Operation.Constant constant) {
        return call(constant, constant.value().type(), List.of())
                .withNullable(constant.value().isNull());
    }

    public static Expr constant(TsqlType type, @Nullable Object content) {
        return constant(new Value(type, content));
    }

    public static Expr integer(long number) {
        return constant(Value.ofInt(number));
    }

    /** A part of a plan that is built already, to be used in another. */
    public static Expr of(RexNode node) {
        return new Expr(node, PlanTypes.tsql(node.getType()), true, 1);
    }

    /** A column of the input. */
    public static Expr column(int index, TsqlType type, boolean nullable) {
        return new Expr(new RexInputRef(index, PlanTypes.of(type)), type, nullable, 1);
    }

    /** Inside a subquery, a value of the query around it. */
    public static Expr parameter(int id, Expr outer) {
        return new Expr(new RexDynamicParam(PlanTypes.of(outer.type), id), outer.type, outer.nullable, 1);
    }

    /** The result of an aggregate or window function, until the binder has built the node that computes it. */
    public static Expr pending(int index, TsqlType type) {
        return new Expr(new RexLocalRef(index, PlanTypes.of(type)), type, true, 1);
    }

    /**
     * A DuckDB expression over the operands' {@link Carrier carriers}, cast to the type's. An operand may be named
     * more than once, and is still computed as one value.
     */
    public static Expr sql(TsqlType type, String template, Expr... operands) {
        return sql(type, template, List.of(operands));
    }

    public static Expr sql(TsqlType type, String template, List<Expr> operands) {
        return call(new Operation.Native(OperationKind.OPAQUE, Template.castTo(type, template)), type, operands);
    }

    /** A Java function that is null when any operand is. Over constants it is computed at once. */
    public static Expr java(String identity, TsqlType type, List<Expr> operands, RowFunction function) {
        return java(identity, type, operands, Operation.Java.CALL, function);
    }

    /** As above, with a template that computes the common rows natively and says <code>{java}</code> for the rest. */
    public static Expr java(String identity, TsqlType type, List<Expr> operands, String sql, RowFunction function) {
        RowFunction strict = row -> row.anyIsNull() ? null : function.apply(row);
        Template template = Template.castTo(type, sql);
        Operation operation = template.callsJava()
                ? new Operation.Java(OperationKind.OPAQUE, identity, template, strict)
                : new Operation.Native(OperationKind.OPAQUE, template);
        return fold(type, operands, strict).orElseGet(() -> call(operation, type, operands));
    }

    /** A Java function that sees null operands too. */
    public static Expr javaOnNulls(String identity, TsqlType type, List<Expr> operands, RowFunction function) {
        Operation operation =
                new Operation.Java(OperationKind.OPAQUE, identity, new Template(Operation.Java.CALL), function);
        return fold(type, operands, function).orElseGet(() -> call(operation, type, operands));
    }

    /** The function's value, if all operands are constants. An error waits until a row needs the value. */
    public static Optional<Expr> fold(TsqlType type, List<Expr> operands, RowFunction function) {
        @Nullable Object[] values = new Object[operands.size()];
        for (int i = 0; i < values.length; i++) {
            Optional<Value> value = operands.get(i).value();
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values[i] = value.get().content();
        }
        try {
            return Optional.of(constant(type, counted(function, values)));
        } catch (SqlException e) {
            if (e.is(LimitError.HEAP)) {
                throw e;
            }
            return Optional.of(failure(type, e));
        }
    }

    private static @Nullable Object counted(RowFunction function, @Nullable Object[] values) {
        MemoryContext memory = MemoryContext.current();
        memory.needWorkspace(COPIES_OF_OPERANDS * Sizes.of(Arrays.asList(values)));
        Object result = function.apply(new Arguments(values));
        // A cast often returns its operand.
        if (values.length == 0 || !Objects.equals(result, values[0])) {
            memory.add(Sizes.of(result));
        }
        return result;
    }

    /** Raises the error when it is evaluated, which a {@code CASE} around it can prevent. */
    public static Expr failure(TsqlType type, SqlException error) {
        return call(new Operation.Failure(error), type, List.of());
    }

    public static Expr call(Operation operation, TsqlType type, List<Expr> operands) {
        MemoryContext.current()
                .add(BYTES_PER_CALL + (operation instanceof Operation.Java java ? Sizes.of(java.identity()) : 0));
        RexNode node = PlanTypes.REX.makeCall(PlanTypes.of(type), new PlanOperator(operation), nodes(operands));
        return new Expr(node, type, true, weigh(operands));
    }

    public static List<RexNode> nodes(List<Expr> expressions) {
        return expressions.isEmpty()
                ? List.of()
                : expressions.stream().map(Expr::node).toList();
    }

    static int weigh(List<Expr> operands) {
        long weight = 1;
        for (Expr operand : operands) {
            weight += operand.weight;
        }
        if (weight > MAX_WEIGHT) {
            throw ServerError.TOO_COMPLEX.with("an expression expands to more than 1,000,000 parts");
        }
        return (int) weight;
    }

    /** Says what the call is that {@link #sql} or {@link #java} has just made. One that was folded stays as it is. */
    public Expr as(OperationKind kind) {
        Operation operation = PlanOperator.of(node).orElseThrow();
        if (operation.kind() != OperationKind.OPAQUE) {
            throw new IllegalStateException(operation.kind() + " is no " + kind);
        } else if (operation instanceof Operation.Native call) {
            operation = new Operation.Native(kind, call.template());
        } else if (operation instanceof Operation.Java java) {
            operation = new Operation.Java(kind, java.identity(), java.template(), java.function());
        }
        return withNode(
                PlanTypes.REX.makeCall(node.getType(), new PlanOperator(operation), ((RexCall) node).getOperands()));
    }

    /** The value, if this is a constant. */
    public Optional<Value> value() {
        return PlanOperator.of(node).orElse(null) instanceof Operation.Constant constant
                ? Optional.of(constant.value())
                : Optional.empty();
    }

    public boolean isLiteral() {
        return PlanOperator.of(node).orElse(null) instanceof Operation.Constant constant && constant.literal();
    }

    /** Whether it reads no column, of its own query or of one around it. */
    public boolean isClosed(boolean mayQuery) {
        return isClosed(node, mayQuery);
    }

    private static boolean isClosed(RexNode part, boolean mayQuery) {
        return part instanceof RexCall call
                && (mayQuery || !(PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery))
                && call.getOperands().stream().allMatch(operand -> isClosed(operand, mayQuery));
    }

    /** Whether this is the word {@code NULL}, with no type given to it. */
    public boolean isBareNull() {
        return type.is(TypeKind.NULL) && isNullConstant();
    }

    public boolean isNullConstant() {
        return value().filter(Value::isNull).isPresent();
    }

    /** The same values under another type with the same carrier. */
    public Expr retyped(TsqlType newType) {
        if (newType.equals(type)) {
            return this;
        }
        return value().map(value -> constant(newType, value.content()))
                .orElseGet(
                        () -> call(new Operation.Native(OperationKind.WIDEN, Template.OPERAND), newType, List.of(this))
                                .withNullable(nullable));
    }

    public Expr withNullable(boolean canBeNull) {
        return new Expr(node, type, canBeNull, weight);
    }

    public Expr withNode(RexNode rewritten) {
        return new Expr(rewritten, type, nullable, weight);
    }
}
