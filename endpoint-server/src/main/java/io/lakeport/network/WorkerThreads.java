package io.lakeport.network;

import io.lakeport.session.api.Session;
import io.lakeport.storage.Daemons;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** Threads for the work that an event loop must not do. They have the stack that a {@link Session} needs. */
public final class WorkerThreads {
    private WorkerThreads() {}

    public static ExecutorService named(String name) {
        return Executors.newCachedThreadPool(factory(name));
    }

    public static ThreadFactory factory(String name) {
        return Daemons.withStack(name, Session.STACK_BYTES);
    }
}
