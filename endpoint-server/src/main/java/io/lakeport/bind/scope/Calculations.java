package io.lakeport.bind.scope;

import io.lakeport.tsql.syntax.tree.QueryBody;
import java.util.List;

/** The aggregates and window functions of one {@code SELECT}, gathered while its expressions are bound. */
public record Calculations(Aggregation aggregation, Windows windows, List<QueryBody.NamedWindow> namedWindows) {}
