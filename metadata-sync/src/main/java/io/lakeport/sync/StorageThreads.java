package io.lakeport.sync;

import io.lakeport.storage.Daemons;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Polling;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs storage calls away from their callers: a call on a hung mount cannot be interrupted, only left behind. */
final class StorageThreads implements AutoCloseable {
    private final Duration timeout;
    private final Duration maxStaleness;
    private final Polling polling;
    private final LogChecks logChecks = new LogChecks();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("lakeport-storage"));

    StorageThreads(SyncSettings settings) {
        timeout = settings.timeout();
        maxStaleness = settings.maxStaleness();
        polling = settings.storePolling();
    }

    Pace newPace() {
        return new Pace(polling, maxStaleness, System.nanoTime());
    }

    Duration maxStaleness() {
        return maxStaleness;
    }

    LogChecks logChecks() {
        return logChecks;
    }

    Duration timeout() {
        return timeout;
    }

    <T> CompletableFuture<T> start(Supplier<T> call) {
        try {
            return CompletableFuture.supplyAsync(call, threads);
        } catch (RejectedExecutionException closed) {
            throw Kind.CANCELLED.because("the server is stopping", closed);
        }
    }

    <T> T call(Supplier<T> call) {
        return await(start(call));
    }

    <T> T await(Future<T> call) {
        try {
            return call.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            throw timedOut();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw Kind.CANCELLED.because("the wait for storage was cancelled", interrupted);
        } catch (CancellationException cancelled) {
            throw Kind.CANCELLED.because("the wait for storage was cancelled", cancelled);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        }
    }

    LakehouseException timedOut() {
        return Kind.UNAVAILABLE.because("storage did not answer within " + timeout.toMillis() / 1000.0 + " seconds");
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
