package io.lakeport.storage;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that do not keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return withStack(name, 0);
    }

    /** @param bytes 0 for the usual size */
    public static ThreadFactory withStack(String name, long bytes) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(null, task, name + "-" + count.incrementAndGet(), bytes);
            thread.setDaemon(true);
            return thread;
        };
    }
}
