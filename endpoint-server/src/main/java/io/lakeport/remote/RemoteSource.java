package io.lakeport.remote;

import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import java.util.List;

/** Another system that can compute a part of a plan. */
public interface RemoteSource {
    String name();

    Dialect dialect();

    /** The rows of some of a query's columns. */
    RowFeed run(RemoteQuery query, List<Integer> wanted, Cancellation cancellation);
}
