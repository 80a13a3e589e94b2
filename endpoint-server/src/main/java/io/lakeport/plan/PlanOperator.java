package io.lakeport.plan;

import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;

/** Carries an {@link Operation} through Calcite as a function that it knows nothing about. */
public final class PlanOperator extends SqlOperator {
    private final Operation operation;
    /** Calcite asks for both again and again, and an operation can hold a very long list. */
    private final int hash;

    private @Nullable String name;

    PlanOperator(Operation operation) {
        super(operation.getClass().getSimpleName(), SqlKind.OTHER_FUNCTION, 100, 100, null, null, null);
        this.operation = operation;
        hash = operation.hashCode();
    }

    /** The node's operation, unless it is a reference or one of Calcite's AND, OR and NOT. */
    public static Optional<Operation> of(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof PlanOperator operator
                ? Optional.of(operator.operation)
                : Optional.empty();
    }

    public static OperationKind kindOf(RexNode node) {
        return of(node).map(Operation::kind).orElse(OperationKind.OPAQUE);
    }

    /** Whether the node keeps how the values of its one operand compare. */
    public static boolean isLossless(RexNode node) {
        return kindOf(node).is(OperationKind.Property.LOSSLESS);
    }

    /** The value under any conversions that only widen its type. */
    public static RexNode unwidened(RexNode node) {
        return kindOf(node) == OperationKind.WIDEN
                ? unwidened(((RexCall) node).getOperands().get(0))
                : node;
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION;
    }

    @Override
    public boolean isDeterministic() {
        return !operation.kind().is(OperationKind.Property.VOLATILE);
    }

    /** Some rules compare expressions by their text, so the name has to tell operations apart. */
    @Override
    public String getName() {
        if (name == null) {
            name = operation.toString();
        }
        return name;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PlanOperator operator && operation.equals(operator.operation);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
