package io.lakeport.execution.threads;

import io.lakeport.storage.Daemons;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** Threads for the work that an event loop must not do. They have the stack on which DuckDB and the binder recurse. */
public final class WorkerThreads {
    private static final long STACK_BYTES = 64L << 20;

    private WorkerThreads() {}

    public static ExecutorService named(String name) {
        return Executors.newCachedThreadPool(factory(name));
    }

    public static ThreadFactory factory(String name) {
        return Daemons.withStack(name, STACK_BYTES);
    }
}
