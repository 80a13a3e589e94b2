package io.lakeport.wire.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakeport.session.api.Session;
import io.lakeport.session.api.Ticket;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.ActivityError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.types.Names;
import io.lakeport.wire.http.CollectedRows;
import io.lakeport.wire.http.QueryEvents;
import io.lakeport.wire.http.QueryRequest;
import io.lakeport.wire.http.ReplyStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A query tab's session, which lasts from one run to the next, and the results of its last run. */
final class QueryTab {
    /** A cancelled run may need a moment to unwind. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Ticket ticket;
    private final ResultSpool.Space space;

    /** Held during a run. It guards the session. */
    private final ReentrantLock turn = new ReentrantLock();

    private @Nullable Session session;
    private volatile String key = "";
    private volatile boolean hasTransaction;
    private volatile boolean wasKilled;
    private volatile boolean isClosed;
    private volatile @Nullable ReplyStream running;
    private volatile @Nullable Run last;
    private volatile long lastUse = System.nanoTime();

    record Run(String id, ResultSpool spool) {}

    QueryTab(Ticket ticket, ResultSpool.Space space) {
        this.ticket = ticket;
        this.space = space;
    }

    long idleNanos() {
        return running != null ? 0 : System.nanoTime() - lastUse;
    }

    Optional<ResultSpool> results(String run) {
        lastUse = System.nanoTime();
        return Optional.ofNullable(last).filter(kept -> kept.id().equals(run)).map(Run::spool);
    }

    /** Whether the session that the page knows by this key is still there. */
    boolean has(String sessionKey) {
        return !wasKilled && key.equals(sessionKey);
    }

    boolean hasTransaction() {
        return hasTransaction;
    }

    /**
     * Runs nothing if the session that the page expects has gone: the text may count on its transaction or its user.
     *
     * @param expected the session's key, or empty if any will do
     */
    void run(QueryRequest query, String expected, boolean onlyPlans, ReplyStream stream) {
        RunObserver observer = new RunObserver(isOpen -> hasTransaction = isOpen);
        QueryEvents events = new QueryEvents(stream, query, observer);
        if (!Uninterruptibles.tryLockUninterruptibly(turn, PATIENCE)) {
            events.error(ActivityError.TAB_IS_BUSY.with());
            events.end();
            return;
        }
        try {
            running = stream;
            endIfKilled();
            if (isClosed || !(expected.isEmpty() || has(expected))) {
                events.write(QueryEvents.event("lost"));
            } else {
                run(query, onlyPlans, events, observer, stream.cancellation());
            }
        } catch (SqlException refusal) {
            events.error(refusal);
        } finally {
            running = null;
            lastUse = System.nanoTime();
            turn.unlock();
            tidy();
        }
        events.end();
    }

    private void run(
            QueryRequest query,
            boolean onlyPlans,
            QueryEvents events,
            RunObserver observer,
            Cancellation cancellation) {
        Session current = session == null ? open(query.database()) : session;
        forgetResults();
        Run run = new Run(SignIns.newSecret(), space.open(ticket.login()));
        last = run;
        observer.keepIn(run.spool());
        events.write(QueryEvents.event("session")
                .put("id", current.id())
                .put("key", key)
                .put("run", run.id()));
        if (!query.database().isEmpty() && !query.database().equals(current.database())) {
            CollectedRows.of((response, unused) ->
                    current.runBatch("USE " + Names.bracketed(query.database()), response, cancellation));
        }
        if (onlyPlans) {
            current.showPlansOf(() -> events.run(current, cancellation));
        } else {
            events.run(current, cancellation);
        }
        ObjectNode state =
                QueryEvents.event("state").put("database", current.database()).put("hasTransaction", hasTransaction);
        run.spool().kept().forEach(state.putArray("kept")::add);
        events.write(state);
    }

    private Session open(String database) {
        Session opened = ticket.open(database);
        session = opened;
        key = SignIns.newSecret();
        opened.onKill(() -> {
            wasKilled = true;
            abortRun();
        });
        return opened;
    }

    /** Frees what has ended, unless a run is under way, which does so itself. */
    void tidy() {
        if (turn.tryLock()) {
            try {
                endIfKilled();
                if (isClosed) {
                    forgetResults();
                }
            } finally {
                turn.unlock();
            }
        }
    }

    void close() {
        isClosed = true;
        abortRun();
        tidy();
    }

    private void abortRun() {
        Optional.ofNullable(running).ifPresent(ReplyStream::abort);
    }

    private void endIfKilled() {
        if (session != null && (wasKilled || isClosed)) {
            key = "";
            session.close();
            session = null;
            hasTransaction = false;
            wasKilled = false;
        }
    }

    private void forgetResults() {
        Optional.ofNullable(last).map(Run::spool).ifPresent(ResultSpool::close);
        last = null;
    }
}
