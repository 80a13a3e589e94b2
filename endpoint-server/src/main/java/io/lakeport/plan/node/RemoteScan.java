package io.lakeport.plan.node;

import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import java.util.List;

/** A query that another system runs. Only the columns that are asked for are in it. */
public interface RemoteScan {
    /** The source's name and the SQL that it is sent. It holds no credentials. */
    String describe(List<Integer> columns);

    /** The scans of Delta tables that it stands for. */
    List<Leaf> tables();

    /** The query is sent when its first rows are asked for. */
    RowFeed open(List<Integer> columns, Cancellation cancellation);
}
