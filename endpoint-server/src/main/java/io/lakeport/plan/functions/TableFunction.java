package io.lakeport.plan.functions;

import io.lakeport.plan.Expr;
import java.util.List;
import java.util.function.Function;

/** A built-in function that stands in {@code FROM}. It is declared like a {@link BuiltIn}. */
public record TableFunction(String name, int least, int most, Function<Call, List<Output>> body) {
    /** A column, as an expression that gives its rows through DuckDB's {@code unnest}. */
    public record Output(String name, Expr rows) {}
}
