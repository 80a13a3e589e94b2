package io.lakeport.tsql.memory;

import io.lakeport.tsql.error.server.LimitError;
import java.util.HashMap;
import java.util.Map;

/**
 * How much of the Java heap all sessions may hold, and how much those of one login. The last quarter is kept for logins
 * that hold little, so that a few who take all that they can get do not stop the others.
 */
public final class HeapBudget {
    /** A login holds little up to this fraction of the server's budget. */
    private static final int LITTLE = 32;

    private final long limit;
    private final long limitPerLogin;
    private final Map<String, Long> byLogin = new HashMap<>();
    private long used;

    public HeapBudget(long limit, long limitPerLogin) {
        this.limit = limit;
        this.limitPerLogin = limitPerLogin;
    }

    /** A context for one of the login's sessions or requests. */
    public MemoryContext open(String login) {
        return MemoryContext.outermost(new Account() {
            @Override
            public void add(long bytes) {
                change(login, bytes);
            }

            @Override
            public boolean canSpare(long bytes) {
                return staysBelowHalf(login, bytes);
            }
        });
    }

    public long limit() {
        return limit;
    }

    public synchronized long used() {
        return used;
    }

    private synchronized void change(String login, long bytes) {
        long own = byLogin.getOrDefault(login, 0L) + bytes;
        if (bytes > 0 && own > limitPerLogin) {
            throw LimitError.HEAP_OF_LOGIN.beyond(limitPerLogin);
        } else if (bytes > 0 && used + bytes > (own <= limit / LITTLE ? limit : limit / 4 * 3)) {
            throw LimitError.HEAP.beyond(limit);
        }
        if (own == 0) {
            byLogin.remove(login);
        } else {
            byLogin.put(login, own);
        }
        used += bytes;
    }

    private synchronized boolean staysBelowHalf(String login, long bytes) {
        return used + bytes <= limit / 2 && byLogin.getOrDefault(login, 0L) + bytes <= limitPerLogin / 2;
    }
}
