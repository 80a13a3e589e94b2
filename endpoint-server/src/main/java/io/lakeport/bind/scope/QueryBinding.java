package io.lakeport.bind.scope;

import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;

/** Binds a query that stands inside something else. */
public interface QueryBinding {
    /** A derived table, a CTE or a view. */
    Relation inner(Query query, Scope scope);

    /** A whole statement's query, whose order nobody will see. */
    Relation unordered(Query query, Scope scope);

    /** An operand of a set operation. */
    Relation body(QueryBody body, Scope scope);

    Relation subQuery(Query query, Correlation edge);

    Relation singleColumn(Query query, Correlation edge);

    /** The text that the XML method {@code value} reads from a query with {@code FOR XML}, or else its {@code xml}. */
    Relation xmlText(Query query, boolean firstNodeOnly, Scope scope);
}
