package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;

import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.SqlException;
import java.time.Duration;
import java.util.Locale;

/** A limit of the server's was reached. Each message names the setting that moves it. */
public enum LimitError implements ErrorCode {
    CONNECTIONS(
            17809,
            20,
            "Could not connect because the maximum number of '%s' user connections has already been reached"
                    + " (limits.connections)."),
    CONNECTIONS_OF_LOGIN(
            10928, 20, "This login has %s connections open, which is its share (limits.connectionsPerLogin)."),
    QUERIES_OF_LOGIN(10928, 16, "This login has %s requests running, which is its share (limits.queriesPerLogin)."),
    QUEUE_FULL(40501, 16, "The server is busy: %s queries are waiting (limits.queueLength). Try again later."),
    REQUEST_SIZE(4002, 16, "The request is larger than %s, which is the most that is accepted (limits.requestSize)."),

    QUERY_TIME(10961, 16, "The request was stopped, as it ran for more than %s (limits.queryTime)."),
    STALLED(40549, 16, "The request was stopped, as its client read nothing for %s (limits.stallTime)."),
    OPEN_RESULTS(
            40549,
            16,
            "The request was stopped, as its client did not read on and more than %s results were left open"
                    + " (limits.openResults)."),
    IDLE(40549, 20, "The connection was closed, as it was idle for %s (limits.idleTime)."),
    MEMORY(701, 17, "There is insufficient memory to run this query (limits.memory)."),
    HEAP_OF_LOGIN(
            701,
            17,
            "There is insufficient memory to run this query: the statements, variables, cursors and prepared statements"
                    + " of this login would hold more than %s (limits.heapPerLogin)."),
    HEAP(
            701,
            17,
            "There is insufficient memory to run this query: the sessions of all logins have too little left of"
                    + " their %s (limits.heap)."),
    SPILL(
            1105,
            17,
            "The query needs more disk for what does not fit in memory than there is, or than is allowed"
                    + " (limits.spill)."),
    SCRATCH(
            40551,
            17,
            "The #temp tables, table variables and cursors of this login would take more than %s"
                    + " (limits.scratchPerLogin)."),
    STOPPING(6005, 14, "SHUTDOWN is in progress.");

    private final Definition definition;

    LimitError(int number, int severity, String template) {
        definition = new Definition(number, severity, BATCH, template);
    }

    public SqlException after(Duration time) {
        return with(time.toString().substring("PT".length()).toLowerCase(Locale.ROOT));
    }

    public SqlException beyond(long bytes) {
        return with(bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB");
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
