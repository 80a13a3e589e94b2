package io.lakeport.tsql.syntax.tree;

import java.util.List;

/** What people run when a query is slow. */
public sealed interface Diagnosis extends Statement {
    @Override
    default <R> R accept(Statement.Visitor<R> visitor) {
        return visitor.visit(this);
    }

    record Explain(int line, Query query) implements Diagnosis {}

    record Kill(int line, long session) implements Diagnosis {}

    /** Stops one request, named by its {@code dist_statement_id}, and leaves its session open. */
    record KillRequest(int line, String request) implements Diagnosis {}

    /** {@code CREATE}, {@code UPDATE} or {@code DROP STATISTICS}. */
    record Statistics(int line, String verb, List<Name> tables) implements Diagnosis {}
}
