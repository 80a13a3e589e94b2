package io.lakeport.execution.threads;

import com.google.common.util.concurrent.MoreExecutors;
import io.lakeport.storage.Daemons;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads for the work that an event loop must not do. They have the stack on which DuckDB and the binder recurse. */
public final class WorkerThreads {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerThreads.class);
    private static final long STACK_BYTES = 64L << 20;

    private WorkerThreads() {}

    public static ExecutorService named(String name) {
        return Executors.newCachedThreadPool(factory(name));
    }

    public static ThreadFactory factory(String name) {
        return Daemons.withStack(name, STACK_BYTES);
    }

    /** Waits a while for work that has been cancelled to end. */
    public static void stop(ExecutorService threads, String work) {
        if (!MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(10))) {
            LOG.warn("The {} did not stop", work);
        }
    }
}
