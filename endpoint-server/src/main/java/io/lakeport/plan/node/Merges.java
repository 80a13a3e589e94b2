package io.lakeport.plan.node;

import io.lakeport.plan.PlanTypes;
import io.lakeport.types.TsqlType;
import io.lakeport.types.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rel.core.AggregateCall;

/** How the results of an aggregate over parts of its rows combine to that over all of them. */
public final class Merges {
    public static final String ANY_VALUE = "first({0})";

    private static final String TOTAL_COUNT = "coalesce(sum({0}), 0)";
    private static final Map<String, String> TEMPLATES = Map.of(
            "count(*)",
            TOTAL_COUNT,
            "count({0})",
            TOTAL_COUNT,
            TOTAL_COUNT,
            TOTAL_COUNT,
            "sum({0})",
            "sum({0})",
            "min({0})",
            "min({0})",
            "max({0})",
            "max({0})",
            ANY_VALUE,
            ANY_VALUE);

    private static final Pattern OF_SETS =
            Pattern.compile("(min|max|arg_min|arg_max|first|grouping)\\([^()]*\\)|\\w+\\(DISTINCT \\{0}\\)");

    private Merges() {}

    public static boolean canMerge(String template) {
        return TEMPLATES.containsKey(template);
    }

    /** The call for a part of the rows. A part's sum may pass the range of the result although the total does not. */
    public static AggregateCall partial(AggregateCall call) {
        String template = call.getAggregation().getName();
        TsqlType type = PlanTypes.tsql(call.getType());
        if (isNarrowSum(call)) {
            type = type.is(TypeKind.INT) ? TsqlType.BIGINT : TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale());
        } else if (type.isInteger() && !ignoresRepeats(call)) {
            type = TsqlType.BIGINT;
        }
        return Plans.accumulate(template, type, call.getArgList());
    }

    /** Whether it is a sum that DuckDB computes in a wider type than the result's. */
    public static boolean isNarrowSum(AggregateCall call) {
        TsqlType type = PlanTypes.tsql(call.getType());
        return call.getAggregation().getName().startsWith("sum(") && (type.isInteger() || type.is(TypeKind.MONEY));
    }

    /** The call that merges the partial results in a column. */
    public static AggregateCall of(AggregateCall call, TsqlType type, int column) {
        return Plans.accumulate(
                Objects.requireNonNull(TEMPLATES.get(call.getAggregation().getName())), type, List.of(column));
    }

    /** Whether the result depends only on which values occur, and not on how often. */
    public static boolean ignoresRepeats(AggregateCall call) {
        return OF_SETS.matcher(call.getAggregation().getName()).matches();
    }
}
