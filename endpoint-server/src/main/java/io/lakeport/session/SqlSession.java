package io.lakeport.session;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.activity.QueryLog;
import io.lakeport.catalog.activity.Request;
import io.lakeport.session.api.Argument;
import io.lakeport.session.api.BulkRows;
import io.lakeport.session.api.Response;
import io.lakeport.session.api.Session;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.procedure.ProcedureCalls;
import io.lakeport.session.state.Failures;
import io.lakeport.session.state.Options;
import io.lakeport.session.state.PointInTime;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.statement.BatchInterpreter;
import io.lakeport.session.statement.BulkLoad;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.types.Collation;
import java.util.List;
import java.util.function.Consumer;

/** One connection: it runs each request in a new outermost frame. */
final class SqlSession implements Session {
    private final Database firstDatabase;
    private final Sessions sessions;
    private final Runnable onClose;
    private volatile SessionState state;
    private volatile Runnable disconnect = () -> {};
    private volatile boolean wasRefusedReset;

    SqlSession(SessionState state, Sessions sessions, Runnable onClose) {
        this.sessions = sessions;
        this.state = state;
        this.onClose = onClose;
        firstDatabase = state.database();
        state.publish();
        state.services().activity().opened(state.info());
    }

    @Override
    public int id() {
        return state.id();
    }

    @Override
    public String database() {
        return state.database().name();
    }

    @Override
    public Collation collation() {
        return state.database().collation();
    }

    @Override
    public MemoryContext openMemory() {
        return state.services().heap().open(state.info().login());
    }

    @Override
    public void runBatch(String sql, Response response, Cancellation cancellation) {
        request(sql, response, cancellation, frame -> frame.interpreter().runAll(frame.parse(sql)));
    }

    @Override
    public void call(String procedure, List<Argument> arguments, Response response, Cancellation cancellation) {
        request(
                "EXECUTE " + procedure,
                response,
                cancellation,
                frame -> new ProcedureCalls(frame).callRemotely(Parser.parseName(procedure), arguments));
    }

    @Override
    public void load(BulkRows rows, Response response, Cancellation cancellation) {
        request("INSERT BULK", response, cancellation, frame -> new BulkLoad(frame).run(rows));
    }

    @Override
    public void showPlansOf(Runnable requests) {
        Options before = state.options();
        state.setOptions(before.showingOnlyPlans());
        try {
            requests.run();
        } finally {
            state.setOptions(before);
            state.publish();
        }
    }

    @Override
    public void reset(boolean keepsTransaction) {
        if (state.identity().isConfined()) {
            wasRefusedReset = true;
            return;
        } else if (keepsTransaction && state.transaction().isOpen()) {
            state.resetAroundTransaction(firstDatabase);
            return;
        }
        PointInTime kept = state.pointInTime().afterPoolReset();
        state.close();
        state = new SessionState(
                state.services(), state.info(), state.identity().fresh(), firstDatabase);
        state.moveTo(kept);
    }

    @Override
    public void onKill(Runnable action) {
        disconnect = action;
        state.info().onKill(action);
        endIfInvalid();
    }

    /** A statement that is running may end first. No further one starts. */
    void endIfExpired() {
        if (state.request().isEmpty() && state.identity().hasExpired()) {
            disconnect.run();
        }
    }

    void endIfInvalid() {
        if (!state.isValid()) {
            disconnect.run();
        }
    }

    @Override
    public void close() {
        try {
            state.close();
        } finally {
            state.services().activity().closed(state.info());
            onClose.run();
        }
    }

    private void request(String text, Response response, Cancellation cancellation, Consumer<Frame> work) {
        MemoryContext memory = openMemory();
        MemoryContext current = memory.enter();
        try (memory;
                current) {
            answer(text, response, cancellation, work);
        }
    }

    private void answer(String text, Response response, Cancellation cancellation, Consumer<Frame> work) {
        state.publish();
        Request request = state.info().begin(text, cancellation);
        Runnable unmark = QueryLog.mark(request);
        Frame frame = new Frame(state, response, cancellation, BatchInterpreter::new);
        Runnable leave = () -> {};
        try {
            state.invalidateRights();
            state.confirmRights();
            if (state.info().wasKilled()) {
                throw AccessError.SESSION_ENDED.with();
            } else if (wasRefusedReset) {
                throw AccessError.RESET_WHILE_IMPERSONATING.with();
            }
            leave = sessions.admit(state, response, cancellation);
            work.accept(frame);
            if (state.transaction().state() < 0) {
                state.transaction().rollBack("", response);
                throw ProgramError.LEFT_UNCOMMITTABLE.with();
            }
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
            if (!cancellation.isCancelled()) {
                report(frame, Failures.translate(e));
            } else {
                cancellation.reason().ifPresent(reason -> report(frame, reason));
            }
        } finally {
            leave.run();
            state.publish();
            request.finish();
            state.services().activity().finished(request);
            unmark.run();
        }
    }

    private static void report(Frame frame, SqlException error) {
        try {
            frame.report(error.atLine(1));
        } catch (SqlException cancelled) {
            frame.session().setLastError(error.number());
        }
    }
}
