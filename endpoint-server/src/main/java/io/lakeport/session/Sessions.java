package io.lakeport.session;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.config.Limits;
import io.lakeport.session.api.Response;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.result.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** The open sessions, by their values of {@code @@SPID}, and the limits on them and their requests. */
public final class Sessions implements AutoCloseable {
    /** Tools take lower ids for SQL Server's own sessions. */
    private static final int FIRST = 51;

    private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(5);

    private final Limits limits;
    private final PerLoginQuota connections;
    private final PerLoginQuota requests;
    private final BitSet taken = new BitSet();
    private final Map<Integer, SqlSession> open = new ConcurrentHashMap<>();
    private final Set<Watchdog.Running> running = ConcurrentHashMap.newKeySet();
    private final Watchdog watchdog;
    private final BackgroundJob expiry;
    private volatile boolean isStopping;
    private int lastId = FIRST - 1;

    Sessions(Limits limits, Supervisor supervisor) {
        this.limits = limits;
        connections = new PerLoginQuota(limits.connections().perLogin(), LimitError.CONNECTIONS_OF_LOGIN);
        requests = new PerLoginQuota(limits.requests().perLogin(), LimitError.QUERIES_OF_LOGIN);
        watchdog = new Watchdog(limits.requests(), () -> List.copyOf(running), supervisor);
        expiry = supervisor.every(
                Duration.ofSeconds(10),
                "token-expiry",
                Duration.ofMinutes(5),
                () -> open.values().forEach(SqlSession::endIfExpired));
    }

    SqlSession open(IntFunction<SessionState> maker) {
        refuseIfStopping();
        int id;
        int others;
        synchronized (this) {
            others = taken.cardinality();
            id = takeId();
        }
        try {
            SessionState state = maker.apply(id);
            if (!PerLoginQuota.hasRoom(others, limits.connections().most(), state)) {
                throw LimitError.CONNECTIONS.with(limits.connections().most());
            }
            Runnable giveBack = connections.take(state);
            SqlSession session = new SqlSession(state, this, () -> {
                giveBack.run();
                release(id);
            });
            open.put(id, session);
            return session;
        } catch (RuntimeException | Error e) {
            release(id);
            throw e;
        }
    }

    /** Lets a request start, and returns what to run when it has ended. */
    Runnable admit(SessionState session, Response response, Cancellation cancellation) {
        refuseIfStopping();
        Runnable giveBack = requests.take(session);
        Watchdog.Running request =
                new Watchdog.Running(session.info().login(), System.nanoTime(), response, cancellation);
        running.add(request);
        return () -> {
            running.remove(request);
            giveBack.run();
        };
    }

    /** Ends the connections of those who may no longer sign in. */
    void endInvalid() {
        open.values().forEach(SqlSession::endIfInvalid);
    }

    /** Refuses all that is new, gives the running requests their time, and stops those that are left. */
    void drain() {
        isStopping = true;
        awaitRest(limits.connections().drainTime());
        running.forEach(request -> request.cancellation().stop(LimitError.STOPPING.with()));
        awaitRest(TIME_TO_UNWIND);
    }

    private void awaitRest(Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        while (!running.isEmpty() && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    private void refuseIfStopping() {
        if (isStopping) {
            throw LimitError.STOPPING.with();
        }
    }

    /** In rotation, so that a {@code KILL} of a session that has just ended hits nobody else. */
    private synchronized int takeId() {
        int next = taken.nextClearBit(lastId + 1);
        lastId = next <= Short.MAX_VALUE ? next : taken.nextClearBit(FIRST);
        taken.set(lastId);
        return lastId;
    }

    private synchronized void release(int id) {
        open.remove(id);
        taken.clear(id);
    }

    @Override
    public void close() {
        watchdog.close();
        expiry.close();
    }
}
