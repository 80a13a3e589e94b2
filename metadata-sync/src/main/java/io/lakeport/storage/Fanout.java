package io.lakeport.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes many calls to an object store side by side, as each spends most of its time waiting. */
public final class Fanout {
    public static final int WIDTH = 32;
    private static final long CANCEL_CHECK_MILLIS = 20;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Daemons.named("lakeport-fetch"));

    private Fanout() {}

    /** The results, in the items' order. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> call) {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
        run(items.size(), WIDTH, Demand.steady(), i -> results.set(i, call.apply(items.get(i))));
        List<R> ordered = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            ordered.add(results.get(i));
        }
        return ordered;
    }

    /** The first failure, or a cancel, ends the wait. Calls that are under way then run on; no other starts. */
    public static <T> void each(List<T> items, int width, Demand demand, Consumer<T> call) {
        run(items.size(), width, demand, i -> call.accept(items.get(i)));
    }

    private static void run(int count, int width, Demand demand, Consumer<Integer> call) {
        if (count == 0) {
            return;
        }
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        AtomicInteger next = new AtomicInteger();
        AtomicInteger left = new AtomicInteger(count);
        for (int worker = 0; worker < Math.min(width, count); worker++) {
            THREADS.execute(() -> {
                try {
                    for (int i = next.getAndIncrement(); i < count && !done.isDone(); i = next.getAndIncrement()) {
                        call.accept(i);
                        if (left.decrementAndGet() == 0) {
                            done.complete(true);
                        }
                    }
                } catch (RuntimeException | Error failure) {
                    done.completeExceptionally(failure);
                }
            });
        }
        try {
            while (!finishes(done)) {
                demand.throwIfCancelled();
            }
        } finally {
            done.cancel(false);
        }
    }

    private static boolean finishes(CompletableFuture<Boolean> done) {
        try {
            return done.get(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException notYet) {
            return false;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        }
    }
}
