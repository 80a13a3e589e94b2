package io.lakeport.tsql.result;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The signal that stops one request. */
public final class Cancellation {
    private final List<Runnable> listeners = new ArrayList<>();
    private volatile boolean cancelled;
    private volatile @Nullable SqlException reason;

    /** Cancels on the server's own account, for a reason that the client is to hear. */
    public synchronized void stop(SqlException why) {
        if (!cancelled) {
            reason = why;
            cancel();
        }
    }

    /** Empty unless the server stopped the request. */
    public Optional<SqlException> reason() {
        return Optional.ofNullable(reason);
    }

    /** Stops the request. Listeners never block, so an event loop may call this. */
    public synchronized void cancel() {
        if (!cancelled) {
            cancelled = true;
            listeners.forEach(Runnable::run);
            notifyAll();
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw ServerError.CANCELLED.with();
        }
    }

    /** Waits, unless the request is cancelled first. */
    public synchronized void sleep(Duration duration) {
        long end = System.nanoTime() + duration.toNanos();
        try {
            while (!cancelled && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancel();
        }
        throwIfCancelled();
    }

    /** Runs the listener when the request is cancelled, or at once if it has been. It must not block. */
    public synchronized Registration onCancel(Runnable listener) {
        if (cancelled) {
            listener.run();
        }
        listeners.add(listener);
        return () -> remove(listener);
    }

    private synchronized void remove(Runnable listener) {
        listeners.remove(listener);
    }

    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }
}
