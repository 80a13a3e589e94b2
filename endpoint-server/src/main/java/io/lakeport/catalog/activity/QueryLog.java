package io.lakeport.catalog.activity;

import java.time.Duration;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.event.Level;

/** Ties the log to {@code queryinsights}. A query's text can hold secrets and values, and stays out of the log. */
public final class QueryLog {
    private static final Logger LOG = LoggerFactory.getLogger(QueryLog.class);
    private static final String ID = "query_id";
    private static final Duration SLOW = Duration.ofSeconds(10);

    private QueryLog() {}

    /** Marks what this thread logs with the request's id, until the result is run. A check's run is a request in one. */
    public static Runnable mark(Request request) {
        String outer = MDC.get(ID);
        MDC.put(ID, request.id().toString().toUpperCase(Locale.ROOT));
        return outer == null ? () -> MDC.remove(ID) : () -> MDC.put(ID, outer);
    }

    public static void ended(Request query) {
        Level level = query.elapsed().compareTo(SLOW) >= 0 ? Level.INFO : Level.DEBUG;
        if (LOG.isEnabledForLevel(level)) {
            LOG.atLevel(level)
                    .addKeyValue("outcome", query.outcome().name().toLowerCase(Locale.ROOT))
                    .addKeyValue("elapsed_ms", query.elapsed().toMillis())
                    .addKeyValue("rows", query.rows())
                    .addKeyValue("error", query.error())
                    .addKeyValue("login", query.info().login())
                    .addKeyValue("database", query.database())
                    .log("A query has ended");
        }
    }
}
