package io.lakeport.execution.duckdb;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Operation;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Writes aggregate and window functions as DuckDB SQL, over arguments that are SQL already. */
final class AggregateSql {
    private AggregateSql() {}

    /** @param over the {@code OVER} clause of a window function, or nothing */
    static String call(AggregateFunction function, TsqlType type, List<String> operands, String over) {
        String sql = plainCall(function, operands) + over;
        return function.kind() == AggregateKind.SUM && type.is(TypeKind.FLOAT)
                ? FloatOverflow.checkedSum(sql, "bool_or(isinf(" + operands.get(0) + "))" + over)
                : sql;
    }

    private static String plainCall(AggregateFunction function, List<String> operands) {
        int count = operands.size() - function.descending().size();
        String arguments = (function.distinct() ? "DISTINCT " : "")
                + String.join(", ", operands.subList(0, count))
                + order(operands.subList(count, operands.size()), function.descending())
                + (function.ignoresNulls() ? " IGNORE NULLS" : "");
        return switch (function.kind()) {
            case COUNT_ROWS -> "count(*)";
            case SUM_OR_ZERO -> "coalesce(sum(" + arguments + "), 0)";
            case PERCENTILE_CONT -> "quantile_cont(" + arguments + ")";
            case PERCENTILE_DISC -> "quantile_disc(" + arguments + ")";
            // The other kinds are named as DuckDB names them.
            default -> function.kind().name().toLowerCase(Locale.ROOT) + "(" + arguments + ")";
        };
    }

    static String window(Operation.Over over, TsqlType type, List<String> operands) {
        int orderKeys = operands.size() - over.descending().size();
        int partitionKeys = orderKeys - over.partitionKeys();
        String partition = String.join(", ", operands.subList(partitionKeys, orderKeys));
        Window.Frame frame = over.frame();
        String clause = " OVER ("
                + (partition.isEmpty() ? "" : "PARTITION BY " + partition)
                + order(operands.subList(orderKeys, operands.size()), over.descending())
                + (frame == null ? "" : frame(frame)) + ")";
        return call(over.function(), type, operands.subList(0, partitionKeys), clause);
    }

    private static String order(List<String> keys, List<Boolean> descending) {
        StringJoiner order = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        for (int i = 0; i < keys.size(); i++) {
            order.add(keys.get(i) + (descending.get(i) ? " DESC" : ""));
        }
        return order.toString();
    }

    private static String frame(Window.Frame frame) {
        return (frame.rows() ? " ROWS" : " RANGE") + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end());
    }

    private static String bound(Window.Bound bound) {
        return (bound.hasOffset() ? bound.offset() + " " : "")
                + bound.kind().name().replace('_', ' ');
    }
}
