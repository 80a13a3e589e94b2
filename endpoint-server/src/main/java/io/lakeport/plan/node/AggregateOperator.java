package io.lakeport.plan.node;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/** Carries an {@link AggregateFunction} through Calcite as one that it knows nothing about. */
public final class AggregateOperator extends SqlAggFunction {
    private final AggregateFunction function;

    /** Calcite tells functions apart by their names. */
    AggregateOperator(AggregateFunction function, TsqlType type) {
        super(
                function.toString(),
                null,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(PlanTypes.of(type)),
                null,
                null,
                SqlFunctionCategory.USER_DEFINED_FUNCTION,
                false,
                false,
                Optionality.FORBIDDEN);
        this.function = function;
    }

    public static AggregateFunction of(AggregateCall call) {
        return ((AggregateOperator) call.getAggregation()).function;
    }

    /** Whether it is a sum that DuckDB computes in a wider type than the result's. */
    public static boolean isNarrowSum(AggregateCall call) {
        TsqlType type = PlanTypes.tsql(call.getType());
        return of(call).kind() == AggregateKind.SUM && (type.isInteger() || type.is(TypeKind.MONEY));
    }
}
