package io.lakeport.remote;

import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;

/**
 * The dialect of a source that reads the very same values as Lakeport, and computes on them as the plan says. It is
 * also given joins, security predicates, subqueries, whole aggregates, windows and limits, in standard SQL. Its terms compare
 * and sort as they do here, NULL lowest.
 */
public interface ComputingDialect extends Dialect {
    /** A value of its exact type, which may be null. */
    Optional<Term> constant(Value value);

    /** One call of a plan, a window function too. It {@link Term#mayFail may fail} only with T-SQL's own error. */
    Optional<Term> compute(RexCall call, List<Term> operands);

    /** One aggregate function, in its final type. */
    Optional<String> total(AggregateCall call, List<Term> arguments);
}
