package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.syntax.tree.QueryBody;
import java.util.List;
import java.util.function.Function;

/**
 * The aggregates and window functions of one {@code SELECT}, gathered while its expressions are bound.
 *
 * @param selected the select list's values that have a name, which {@code QUALIFY} can use
 */
public record Calculations(
        Aggregation aggregation,
        Windows windows,
        List<QueryBody.NamedWindow> namedWindows,
        Function<String, List<Expr>> selected) {}
