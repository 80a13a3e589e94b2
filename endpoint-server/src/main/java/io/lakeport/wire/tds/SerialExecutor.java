package io.lakeport.wire.tds;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one connection's tasks one after another, on a thread that it borrows while there are any. */
final class SerialExecutor implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(SerialExecutor.class);

    private final Executor threads;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean running;

    SerialExecutor(Executor threads) {
        this.threads = threads;
    }

    @Override
    public synchronized void execute(Runnable task) {
        if (running) {
            waiting.add(task);
        } else {
            threads.execute(() -> drain(task));
            running = true;
        }
    }

    synchronized boolean isIdle() {
        return !running;
    }

    /** How many tasks are behind the running one. */
    synchronized int waiting() {
        return waiting.size();
    }

    private void drain(Runnable first) {
        for (Runnable task = first; task != null; task = next()) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A connection's task failed", e);
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        running = !waiting.isEmpty();
        return waiting.poll();
    }
}
