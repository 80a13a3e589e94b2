package io.lakeport.session.api;

import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.Collation;
import java.util.List;

/**
 * One client's connection to the SQL side. It runs one request at a time, on the caller's thread, which needs a stack
 * of 64 MiB, as DuckDB plans by recursion on it. Requests report their errors to the response and do not throw.
 */
public interface Session extends AutoCloseable {
    /** The value of {@code @@SPID}. */
    int id();

    String database();

    Collation collation();

    /** Counts what the wire holds of one request against this session's login. Any thread may ask. */
    MemoryContext openMemory();

    void runBatch(String sql, Response response, Cancellation cancellation);

    /** Calls a procedure by name, {@code sp_executesql} and {@code sp_prepexec} included. */
    void call(String procedure, List<Argument> arguments, Response response, Cancellation cancellation);

    /** Stores rows in the {@code #temp} table that the last {@code INSERT BULK} named. */
    void load(BulkRows rows, Response response, Cancellation cancellation);

    /** The requests give plans as under {@code SHOWPLAN_TEXT}, whatever they {@code SET}, and leave the options as they were. */
    void showPlansOf(Runnable requests);

    /** Returns to the state just after signing in, as a connection pool asks. */
    void reset(boolean keepsTransaction);

    /** Sets how the server ends the connection, when its login is disabled for one. Any thread may run it. */
    void onKill(Runnable disconnect);

    @Override
    void close();
}
