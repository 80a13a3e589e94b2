package io.lakeport.plan.rewrite;

import io.lakeport.delta.skipping.FilePredicate;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.convert.Moment;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import io.lakeport.tsql.types.Value;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A column under conversions that move its values a little: the rounding of a time, or a GUID's change of letter case.
 *
 * @param slack how far a time can have moved
 */
record ConvertedColumn(int index, Duration slack) {
    private static final int MOST_VALUES = 100;

    static Optional<ConvertedColumn> of(RexNode node) {
        if (node instanceof RexInputRef column) {
            return Optional.of(new ConvertedColumn(column.getIndex(), Duration.ZERO));
        }
        OperationKind kind = PlanOperator.kindOf(node);
        if (kind != OperationKind.DECLARED && kind != OperationKind.CONVERT && kind != OperationKind.WIDEN) {
            return Optional.empty();
        }
        RexNode operand = ((RexCall) node).getOperands().get(0);
        TsqlType type = PlanTypes.tsql(node.getType());
        Family from = PlanTypes.tsql(operand.getType()).family();
        if (type.family() == Family.DATE_TIME && (from == Family.DATE_TIME || from == Family.DATE)) {
            return of(operand).map(column -> new ConvertedColumn(column.index, column.slack.plus(rounding(type))));
        }
        return kind == OperationKind.DECLARED && (type.is(TypeKind.DATE) || type.is(TypeKind.UNIQUEIDENTIFIER))
                ? of(operand)
                : Optional.empty();
    }

    FilePredicate compared(Comparator comparator, Object value) {
        if (value instanceof UUID guid && comparator == Comparator.EQUAL) {
            // Each way to write it sorts between these two.
            return between(guid.toString().toUpperCase(Locale.ROOT), guid.toString());
        }
        Object time = value instanceof LocalDate day ? day.atStartOfDay() : value;
        if (!(time instanceof LocalDateTime moment)) {
            return FilePredicate.ANY;
        }
        return switch (comparator) {
            case EQUAL -> between(moment.minus(slack), moment.plus(slack));
            case LESS, LESS_OR_EQUAL ->
                new FilePredicate.Comparison(index, FilePredicate.Operator.LESS_OR_EQUAL, moment.plus(slack));
            case GREATER, GREATER_OR_EQUAL ->
                new FilePredicate.Comparison(index, FilePredicate.Operator.GREATER_OR_EQUAL, moment.minus(slack));
            case NOT_EQUAL -> FilePredicate.ANY;
        };
    }

    FilePredicate among(List<Value> values) {
        return values.size() > MOST_VALUES
                ? FilePredicate.ANY
                : new FilePredicate.Or(values.stream()
                        .map(Value::content)
                        .filter(Objects::nonNull)
                        .map(value -> compared(Comparator.EQUAL, value))
                        .toList());
    }

    private FilePredicate between(Object low, Object high) {
        return new FilePredicate.And(List.of(
                new FilePredicate.Comparison(index, FilePredicate.Operator.GREATER_OR_EQUAL, low),
                new FilePredicate.Comparison(index, FilePredicate.Operator.LESS_OR_EQUAL, high)));
    }

    private static Duration rounding(TsqlType type) {
        return switch (type.kind()) {
            case DATETIME -> Duration.ofMillis(2);
            case SMALLDATETIME -> Duration.ofSeconds(31);
            default -> Duration.ofNanos(100 * Moment.unit(Math.min(type.scale(), 6)));
        };
    }
}
