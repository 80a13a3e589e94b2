package io.lakeport.session.state;

import io.lakeport.catalog.activity.ApplicationLocks;
import io.lakeport.catalog.activity.ApplicationLocks.Lock;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The application locks of one owner: a session, or its transaction. */
public final class HeldLocks implements Transaction.Participant {
    public static final int GRANTED = 0;
    public static final int GRANTED_AFTER_WAITING = 1;
    public static final int TIMED_OUT = -1;
    public static final int INVALID = -999;

    private static final int MOST_LOCKS = 1000;
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(5);

    private final ApplicationLocks all;
    private final List<Lock> held = new ArrayList<>();

    HeldLocks(ApplicationLocks all) {
        this.all = all;
    }

    /** @param patience in milliseconds, or negative for no limit */
    public int take(Lock lock, long patience, Cancellation cancellation) {
        if (held.size() >= MOST_LOCKS) {
            return INVALID;
        }
        long start = System.nanoTime();
        int status = GRANTED;
        while (!all.tryLock(lock)) {
            if (patience >= 0 && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) >= patience) {
                return TIMED_OUT;
            }
            cancellation.sleep(BETWEEN_TRIES);
            status = GRANTED_AFTER_WAITING;
        }
        held.add(lock);
        return status;
    }

    /** Undoes the last {@link #take} of the resource, and returns whether there was one. */
    public boolean release(ApplicationLocks.Resource resource) {
        int last = held.stream().map(Lock::resource).toList().lastIndexOf(resource);
        if (last >= 0) {
            all.unlock(held.remove(last));
        }
        return last >= 0;
    }

    void releaseAll() {
        keepFirst(0);
    }

    @Override
    public void commit() {
        releaseAll();
    }

    @Override
    public void rollBack() {
        releaseAll();
    }

    @Override
    public Runnable savepoint() {
        int count = held.size();
        return () -> keepFirst(count);
    }

    private void keepFirst(int count) {
        while (held.size() > count) {
            all.unlock(held.remove(held.size() - 1));
        }
    }
}
