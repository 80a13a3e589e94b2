package io.lakeport.wire.tds;

import io.lakeport.execution.threads.WorkerThreads;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The connections that have not signed in. When there are too many the oldest goes, so that those who only hold
 * sockets open cannot keep others out.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Lobby {
    private static final int SIGN_INS_AT_ONCE = 32;

    /** Wrong passwords are slowed on their threads, so a pool with an outdated one would take them all. */
    private static final int AT_ONCE_OF_ONE_CALLER = 4;

    private final int capacity;
    private final Set<Channel> oldestFirst = new LinkedHashSet<>();
    private final Map<String, Line> lines = new HashMap<>();
    private final ThreadPoolExecutor signIns = new ThreadPoolExecutor(
            SIGN_INS_AT_ONCE,
            SIGN_INS_AT_ONCE,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            WorkerThreads.factory("sign-in"));

    /** One caller's sign-ins. */
    private static final class Line {
        final Queue<Runnable> waiting = new ArrayDeque<>();
        int threads;
    }

    Lobby(int capacity) {
        this.capacity = capacity;
        signIns.allowCoreThreadTimeOut(true);
    }

    synchronized void enter(Channel channel) {
        oldestFirst.add(channel);
        if (oldestFirst.size() > capacity) {
            Channel oldest = oldestFirst.iterator().next();
            oldestFirst.remove(oldest);
            oldest.close();
        }
    }

    synchronized void leave(Channel channel) {
        oldestFirst.remove(channel);
    }

    /**
     * Checking a password takes time, which a client that has gone meanwhile does not get.
     *
     * @param caller the client's address and the name that it gives
     */
    synchronized void signIn(Channel channel, String caller, Runnable work) {
        Line line = lines.computeIfAbsent(caller, absent -> new Line());
        line.waiting.add(() -> {
            try {
                if (channel.isActive()) {
                    work.run();
                }
            } finally {
                ended(caller, line);
            }
        });
        startNext(line);
    }

    private synchronized void ended(String caller, Line line) {
        line.threads--;
        startNext(line);
        if (line.threads == 0) {
            lines.remove(caller);
        }
    }

    private void startNext(Line line) {
        if (line.threads < AT_ONCE_OF_ONE_CALLER && !line.waiting.isEmpty() && !signIns.isShutdown()) {
            line.threads++;
            signIns.execute(line.waiting.remove());
        }
    }

    synchronized void close() {
        signIns.shutdown();
    }
}
