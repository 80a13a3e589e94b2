package io.lakeport.plan.operators;

import io.lakeport.plan.OperationKind;
import io.lakeport.tsql.error.DataError;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** An operator between two values. */
public enum Operator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    MODULO("%"),
    BITWISE_AND("&"),
    BITWISE_OR("|"),
    BITWISE_XOR("^");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    String symbol() {
        return symbol;
    }

    boolean isBitwise() {
        return compareTo(BITWISE_AND) >= 0;
    }

    /** As SQL Server's messages name it. */
    String description() {
        return isBitwise() ? "'" + symbol + "'" : name().toLowerCase(Locale.ROOT);
    }

    /** The result at a scale: a quotient is cut, anything else is rounded. */
    BigDecimal apply(BigDecimal left, BigDecimal right, int scale) {
        if ((this == DIVIDE || this == MODULO) && right.signum() == 0) {
            throw DataError.DIVIDE_BY_ZERO.with();
        }
        BigDecimal result = switch (this) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right, scale, RoundingMode.DOWN);
            case MODULO -> left.remainder(right);
            case BITWISE_AND, BITWISE_OR, BITWISE_XOR -> throw new IllegalStateException(name());
        };
        return result.setScale(scale, RoundingMode.HALF_UP);
    }

    double apply(double left, double right) {
        if (this == DIVIDE && right == 0) {
            throw DataError.DIVIDE_BY_ZERO.with();
        }
        return switch (this) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case MODULO, BITWISE_AND, BITWISE_OR, BITWISE_XOR -> throw new IllegalStateException(name());
        };
    }

    OperationKind kind() {
        return isBitwise() ? OperationKind.OPAQUE : OperationKind.valueOf(name());
    }
}
