package io.lakeport.tds;

import io.lakeport.network.WorkerThreads;
import io.netty.channel.Channel;
import java.util.LinkedHashSet;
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

    private final int capacity;
    private final Set<Channel> oldestFirst = new LinkedHashSet<>();
    private final ThreadPoolExecutor signIns = new ThreadPoolExecutor(
            SIGN_INS_AT_ONCE,
            SIGN_INS_AT_ONCE,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            WorkerThreads.factory("sign-in"));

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

    /** Checking a password takes time, which a client that has gone meanwhile does not get. */
    void signIn(Channel channel, Runnable work) {
        signIns.execute(() -> {
            if (channel.isActive()) {
                work.run();
            }
        });
    }

    void close() {
        signIns.shutdown();
    }
}
