package io.lakeport.plan.rewrite;

import io.lakeport.delta.skipping.FilePredicate;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Turns a condition on a Delta table into one on its files. The result may keep too many files, but never too few:
 * whatever it does not understand keeps them all.
 *
 * @param evaluator computes an expression that reads no column, such as {@code DATEADD(day, -7, GETDATE())}
 */
public record FileSkipping(Function<Expr, Value> evaluator) {
    /** Each one costs a test of every file. */
    private static final int MOST_EXCLUDED_VALUES = 100;

    public FilePredicate predicate(RexNode condition) {
        return translate(condition, false);
    }

    private FilePredicate translate(RexNode condition, boolean negated) {
        if (!(condition instanceof RexCall call)) {
            return FilePredicate.ANY;
        }
        List<RexNode> operands = call.getOperands();
        if (call.isA(SqlKind.NOT)) {
            return translate(operands.get(0), !negated);
        } else if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
            List<FilePredicate> parts =
                    operands.stream().map(part -> translate(part, negated)).toList();
            return call.isA(SqlKind.AND) != negated ? new FilePredicate.And(parts) : new FilePredicate.Or(parts);
        }
        Operation operation = PlanOperator.of(call).orElse(null);
        if (operation instanceof Operation.Comparison comparison) {
            Comparator comparator = negated ? comparison.comparator().negated() : comparison.comparator();
            return compare(operands.get(0), comparator, operands.get(1))
                    .or(() -> compare(operands.get(1), comparator.mirrored(), operands.get(0)))
                    .orElse(FilePredicate.ANY);
        }
        Optional<RexInputRef> column = operands.size() == 1 ? column(operands.get(0)) : Optional.empty();
        if (column.isPresent() && operation instanceof Operation.IsNull) {
            int index = column.get().getIndex();
            return negated ? new FilePredicate.IsNotNull(index) : new FilePredicate.IsNull(index);
        } else if (column.isPresent() && operation instanceof Operation.InList list) {
            List<Object> values = list.values().stream()
                    .map(Value::content)
                    .filter(Objects::nonNull)
                    .toList();
            return negated
                    ? notIn(column.get(), values)
                    : new FilePredicate.In(column.get().getIndex(), values);
        } else if (operation instanceof Operation.InList list && !negated) {
            return ConvertedColumn.of(operands.get(0))
                    .map(converted -> converted.among(list.values()))
                    .orElse(FilePredicate.ANY);
        } else if (operation instanceof Operation.IsNull
                && PlanOperator.kindOf(operands.get(0)) == OperationKind.DECLARED) {
            return translate(call.clone(call.getType(), ((RexCall) operands.get(0)).getOperands()), negated);
        }
        return FilePredicate.ANY;
    }

    private static FilePredicate notIn(RexInputRef column, List<Object> values) {
        return new FilePredicate.And(values.stream()
                .limit(MOST_EXCLUDED_VALUES)
                .map(value -> compare(column, Comparator.NOT_EQUAL, value))
                .toList());
    }

    private Optional<FilePredicate> compare(RexNode left, Comparator comparator, RexNode right) {
        return column(left)
                .flatMap(column -> constant(right).map(value -> compare(column, comparator, value)))
                .or(() -> ConvertedColumn.of(left)
                        .flatMap(column -> constant(right).map(value -> column.compared(comparator, value))));
    }

    private static FilePredicate compare(RexInputRef column, Comparator comparator, Object value) {
        TsqlType type = PlanTypes.tsql(column.getType());
        if (!(value instanceof LocalDateTime moment)) {
            return new FilePredicate.Comparison(
                    column.getIndex(), FilePredicate.Operator.valueOf(comparator.name()), value);
        }
        // The column may be coarser than the constant. Then cutting the constant and admitting ties loses no row.
        boolean isDate = type.is(TypeKind.DATE);
        LocalDateTime cut = moment.truncatedTo(isDate ? ChronoUnit.DAYS : ChronoUnit.MICROS);
        Comparator loosened =
                cut.equals(moment) || comparator != Comparator.LESS ? comparator : Comparator.LESS_OR_EQUAL;
        if (!cut.equals(moment) && comparator == Comparator.NOT_EQUAL) {
            return FilePredicate.ANY;
        }
        return new FilePredicate.Comparison(
                column.getIndex(), FilePredicate.Operator.valueOf(loosened.name()), isDate ? cut.toLocalDate() : cut);
    }

    private static Optional<RexInputRef> column(RexNode node) {
        if (node instanceof RexInputRef column) {
            return Optional.of(column);
        }
        TsqlType type = PlanTypes.tsql(node.getType());
        boolean isExactlyDeclared =
                PlanOperator.kindOf(node) == OperationKind.DECLARED && (type.isString() || type.isExactNumber());
        return isExactlyDeclared || PlanOperator.isLossless(node)
                ? column(((RexCall) node).getOperands().get(0))
                : Optional.empty();
    }

    private Optional<Object> constant(RexNode node) {
        Expr value = Expr.of(node);
        if (!value.isClosed(false) || !RexUtil.isDeterministic(node)) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(evaluator.apply(value).content());
        } catch (SqlException e) {
            // The query raises it again, if a row gets that far.
            return Optional.empty();
        }
    }
}
