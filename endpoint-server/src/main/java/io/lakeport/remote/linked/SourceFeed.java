package io.lakeport.remote.linked;

import io.lakeport.remote.Term;
import io.lakeport.remote.linked.source.SourceCursor;
import io.lakeport.remote.linked.source.SourceDriver;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One query at a source. A thread of its own reads the rows, and stays at most a few batches ahead of the engine. */
final class SourceFeed implements RowFeed {
    private static final Logger LOG = LoggerFactory.getLogger(SourceFeed.class);
    private static final Batch END = new Batch(0, List.of());
    private static final int BATCHES_AHEAD = 4;
    private static final int BATCH_BYTES = 2 << 20;
    private static final int POLL_MILLIS = 20;
    private static final int CANCEL_ATTEMPTS = 10;
    private static final int CANCEL_MILLIS = 200;

    private record Running(Connection connection, SourceCursor cursor) {}

    private final SourcePool pool;
    private final SourceDriver kind;
    private final String sql;
    private final List<Term> columns;
    private final Duration timeout;
    private final Cancellation cancellation;

    /** Each gives a batch, or throws what ended the rows. */
    private final BlockingQueue<Supplier<Batch>> ready = new ArrayBlockingQueue<>(BATCHES_AHEAD);

    private final CountDownLatch readerEnded = new CountDownLatch(1);
    private volatile boolean closed;
    private boolean started;
    private boolean ended;

    /** Whoever takes it from here disposes of the connection. So a late cancel never meets another's query. */
    private @Nullable Running running;

    SourceFeed(
            SourcePool pool,
            SourceDriver kind,
            String sql,
            List<Term> columns,
            Duration timeout,
            Cancellation cancellation) {
        this.pool = pool;
        this.kind = kind;
        this.sql = sql;
        this.columns = columns;
        this.timeout = timeout;
        this.cancellation = cancellation;
    }

    /** Only when rows are wanted: a scan that waits for its turn must not hold a connection that another needs. */
    private void start() {
        started = true;
        pool.threads().execute(() -> {
            try {
                read();
                hand(() -> END);
            } catch (SQLException | RuntimeException | LinkageError | OutOfMemoryError e) {
                if (!closed) {
                    RuntimeException failure = pool.failure(e);
                    hand(() -> {
                        throw failure;
                    });
                }
            } finally {
                readerEnded.countDown();
            }
        });
    }

    @Override
    public Batch next() {
        if (!started) {
            start();
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (!ended) {
                cancellation.throwIfCancelled();
                Supplier<Batch> next = ready.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
                if (next != null) {
                    Batch batch = next.get();
                    ended = batch.size() == 0;
                    return batch;
                } else if (System.nanoTime() - deadline > 0) {
                    throw pool.timedOut(timeout);
                }
            }
            return END;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ServerError.CANCELLED.with();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        Running abandoned = take();
        if (abandoned != null && !pool.threads().isShutdown()) {
            pool.threads().execute(() -> stop(abandoned));
        }
    }

    /** If this fails, {@link #close} stops what is left of the query. */
    private void read() throws SQLException {
        Connection connection = pool.borrow();
        SourceCursor cursor;
        try {
            kind.begin(connection);
            cursor =
                    kind.query(connection, sql, columns.stream().map(Term::type).toList());
        } catch (SQLException | RuntimeException e) {
            pool.discard(connection);
            throw e;
        }
        if (publish(new Running(connection, cursor))) {
            boolean hasRow = cursor.next();
            while (hasRow && !closed) {
                hasRow = handBatch(cursor);
            }
            if (hasRow || take() == null) {
                return;
            }
        }
        try (cursor) {
            LOG.trace("Read {}: {}", pool.name(), sql);
        } finally {
            pool.giveBack(connection);
        }
    }

    /** Passes on the cursor's row and those after it. Returns whether the cursor stands on one more. */
    private boolean handBatch(SourceCursor cursor) throws SQLException {
        List<@Nullable Object[]> values = new ArrayList<>();
        columns.forEach(column -> values.add(new Object[BATCH_ROWS]));
        int size = 0;
        long bytes = 0;
        boolean hasRow = true;
        for (; hasRow && size < BATCH_ROWS && bytes < BATCH_BYTES; size++) {
            for (int i = 0; i < columns.size(); i++) {
                Object value = value(cursor, i);
                values.get(i)[size] = value;
                bytes += value instanceof String text ? text.length() : value instanceof byte[] data ? data.length : 0;
            }
            hasRow = cursor.next();
        }
        for (int i = 0; size < BATCH_ROWS && i < columns.size(); i++) {
            values.set(i, Arrays.copyOf(values.get(i), size));
        }
        Batch batch = new Batch(size, values);
        hand(() -> batch);
        return hasRow;
    }

    private @Nullable Object value(SourceCursor cursor, int column) throws SQLException {
        Object raw = cursor.value(column);
        Term term = columns.get(column);
        Object value = raw == null ? null : kind.value(raw, term);
        if (raw != null && value == null) {
            throw LinkError.DOES_NOT_FIT.with(term.label(), pool.name(), term.type());
        }
        return value;
    }

    private void hand(Supplier<Batch> next) {
        try {
            boolean isTaken = false;
            while (!isTaken && !closed) {
                isTaken = ready.offer(next, POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException serverStops) {
            cancellation.cancel();
            closed = true;
        }
    }

    private synchronized boolean publish(Running query) {
        running = closed ? null : query;
        return !closed;
    }

    private synchronized @Nullable Running take() {
        Running taken = running;
        running = null;
        return taken;
    }

    /** A source ignores a cancel that comes before the query, so it is repeated until the reader has ended. */
    private void stop(Running query) {
        try {
            int attempts = 0;
            do {
                query.cursor().cancel();
            } while (!readerEnded.await(CANCEL_MILLIS, TimeUnit.MILLISECONDS) && ++attempts < CANCEL_ATTEMPTS);
        } catch (SQLException | RuntimeException e) {
            LOG.debug("A query at {} could not be cancelled", pool.name());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            pool.discard(query.connection());
        }
    }
}
