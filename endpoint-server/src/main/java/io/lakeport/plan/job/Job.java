package io.lakeport.plan.job;

import io.lakeport.tsql.result.Cancellation;

/** One statement's claim on the engine: how it is stopped, who asked, and where to note what it took. */
public record Job(Cancellation cancellation, String login, QueryStats stats) {
    /** For work of the server's own, and small parts of a statement. */
    public static Job of(Cancellation cancellation) {
        return new Job(cancellation, "", new QueryStats());
    }
}
