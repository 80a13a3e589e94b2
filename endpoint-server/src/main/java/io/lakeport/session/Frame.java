package io.lakeport.session;

import io.lakeport.bind.Environment;
import io.lakeport.error.BatchError;
import io.lakeport.error.ErrorCode.Reach;
import io.lakeport.error.SqlException;
import io.lakeport.memory.MemoryContext;
import io.lakeport.plan.Expr;
import io.lakeport.result.Cancellation;
import io.lakeport.security.Access;
import io.lakeport.session.api.Response;
import io.lakeport.session.api.Response.Command;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.session.state.Cursor;
import io.lakeport.session.state.Failures;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.Variables;
import io.lakeport.state.Module;
import io.lakeport.storage.LakehouseException;
import io.lakeport.syntax.Parser;
import io.lakeport.syntax.tree.ControlFlow;
import io.lakeport.syntax.tree.Expression;
import io.lakeport.syntax.tree.Name;
import io.lakeport.syntax.tree.Statement;
import io.lakeport.types.TsqlType;
import io.lakeport.types.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running batch, module or piece of dynamic SQL: its variables, and what becomes of its errors. */
final class Frame {
    private static final int MAX_NESTING = 32;
    private static final int HIGHEST_NOTICE = 10;

    /**
     * Where a frame stands among its callers.
     *
     * @param module the environment of its text, if that is a module's
     * @param statement for a function's body, the statement that calls it
     */
    private record Position(
            int nesting,
            boolean callerCatches,
            @Nullable Environment module,
            @Nullable Evaluation statement) {}

    private final SessionState session;
    private final Response response;
    private final Cancellation cancellation;
    private final Variables variables;
    private final Position position;
    private int openTries;
    private int worstSeverity;

    Frame(SessionState session, Response response, Cancellation cancellation) {
        this(session, response, cancellation, new Variables(), new Position(0, false, null, null));
    }

    private Frame(
            SessionState session,
            Response response,
            Cancellation cancellation,
            Variables variables,
            Position position) {
        this.session = session;
        this.response = response;
        this.cancellation = cancellation;
        this.variables = variables;
        this.position = position;
    }

    SessionState session() {
        return session;
    }

    Response response() {
        return response;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    Variables variables() {
        return variables;
    }

    Map<String, Cursor> cursors() {
        return variables.cursors();
    }

    int nesting() {
        return position.nesting();
    }

    Optional<Module> module() {
        return Optional.ofNullable(position.module()).flatMap(Environment::module);
    }

    boolean isFunction() {
        return position.statement() != null;
    }

    /** Whether a {@code TRY} here or in a caller is waiting for errors. */
    boolean catches() {
        return position.callerCatches() || openTries > 0;
    }

    /** A frame for dynamic SQL or a system procedure, which has only the caller's own rights. */
    Frame callee() {
        return callee(null);
    }

    Frame callee(@Nullable Environment module) {
        return called(new Position(nesting() + 1, catches(), module, null));
    }

    /** A frame for a function's body. Its errors are those of the statement that calls it. */
    Frame function(Environment inside, Evaluation statement) {
        return called(new Position(nesting() + 1, true, inside, statement));
    }

    /** This frame, with its results going elsewhere. */
    Frame sendingTo(Response other) {
        return new Frame(
                session,
                other,
                cancellation,
                variables,
                new Position(nesting(), catches(), position.module(), position.statement()));
    }

    /** This frame as it is now, for a cursor to be opened later. It keeps nothing else of this request alive. */
    Frame frozen() {
        Variables kept = variables.frozen();
        Environment names = environment(session.access()).withVariables(valuesOf(kept));
        return new Frame(
                session,
                new SilentResponse(),
                new Cancellation(),
                kept,
                new Position(nesting(), false, names, position.statement()));
    }

    /** This frame's text and variables, in another request. */
    Frame continuedIn(Response otherResponse, Cancellation otherCancellation) {
        return new Frame(session, otherResponse, otherCancellation, variables, position);
    }

    private Frame called(Position inner) {
        if (inner.nesting() > MAX_NESTING) {
            throw BatchError.NESTED_TOO_DEEPLY.with();
        }
        return new Frame(session, response, cancellation, new Variables(), inner);
    }

    Environment environment(Access access) {
        Function<Expression.Variable, Expr> values = valuesOf(variables);
        Environment module = position.module();
        return module != null
                ? module.withVariables(values)
                : new Environment(
                        session.database(), access.in(session.database().name()).defaultSchema(), values);
    }

    private static Function<Expression.Variable, Expr> valuesOf(Variables variables) {
        return variable -> Expr.constant(variables.get(variable));
    }

    List<Statement> parse(String sql) {
        return Parser.parseBatch(sql, session.options().isOn("QUOTED_IDENTIFIER"));
    }

    <T> T evaluate(Function<Evaluation, T> work) {
        MemoryContext memory = MemoryContext.current().enter();
        try (memory;
                Evaluation evaluation = new Evaluation(this, position.statement())) {
            try {
                return work.apply(evaluation);
            } catch (SqlException | LakehouseException e) {
                throw evaluation.disclosed(Failures.translate(e));
            }
        }
    }

    /** Sets a variable, converting the value to its type. */
    void assign(String variable, Value value) {
        TsqlType type = variables.get(variable).type();
        variables.put(variable, evaluate(evaluation -> evaluation.convert(value, type)));
    }

    /** @param value null after an {@code INSERT} into a table that has no identity column */
    void noteIdentity(@Nullable Long value) {
        variables.setLastIdentity(value);
        if (!isFunction()) {
            session.status().lastIdentity = value;
        }
    }

    /** Under {@code IMPLICIT_TRANSACTIONS}, a statement that uses a table or changes a definition starts one. */
    void beginImplicitTransaction() {
        if (session.options().isOn("IMPLICIT_TRANSACTIONS")
                && !session.transaction().isOpen()
                && !isFunction()) {
            session.transaction().begin("", response);
        }
    }

    /** Ends a statement that has no rows to count. */
    Flow done() {
        return end(Command.OTHER, 0, false);
    }

    Flow counted(Command command, long rows) {
        return end(command, rows, !session.options().isOn("NOCOUNT"));
    }

    private Flow end(Command command, long rows, boolean tellsCount) {
        session.setRowCount(rows);
        if (!isFunction()) {
            response.statementDone(command, tellsCount ? OptionalLong.of(rows) : OptionalLong.empty());
        }
        return Flow.NEXT;
    }

    /** Runs a whole batch or body, and returns the value of its {@code RETURN}. */
    Value runAll(List<Statement> statements) {
        return runAll(statements, Function.identity());
    }

    /** @param finish takes that value, while the table variables still exist */
    <T> T runAll(List<Statement> statements, Function<Value, T> finish) {
        try {
            statements.forEach(this::declare);
            Flow flow = new ControlFlowRunner(this).runBody(statements);
            return finish.apply(flow instanceof Flow.Return done ? done.value() : Flow.Return.NOTHING.value());
        } finally {
            variables
                    .tables()
                    .forEach(table -> session.services().engine().scratch().drop(table.storage()));
            variables.tables().clear();
            cursors().values().forEach(Cursor::deallocate);
            cursors().clear();
        }
    }

    /**
     * Runs a callee. Its options and its tables end with it, and so does a compile error.
     *
     * @return the status that its {@code RETURN} or else its worst error gives; empty if it did not run to its end
     */
    OptionalInt runCalled(Supplier<List<Statement>> body) {
        Runnable leaveScope = session.enterScope();
        try {
            Value status = runAll(body.get());
            Object given = evaluate(evaluation -> evaluation.convert(status, TsqlType.INT))
                    .content();
            return OptionalInt.of(
                    given instanceof Long number ? number.intValue() : Math.min(0, HIGHEST_NOTICE - worstSeverity));
        } catch (SqlException e) {
            if (cancellation.isCancelled() || e.reach() == Reach.BATCH || abortsTransaction(e)) {
                throw e;
            } else if (position.callerCatches()) {
                throw e.reaching(Reach.STATEMENT);
            }
            report(e);
            return OptionalInt.empty();
        } finally {
            leaveScope.run();
        }
    }

    /** Runs one statement. An error that ends no more than the statement is reported here, unless a TRY takes it. */
    Flow run(Statement statement) {
        cancellation.throwIfCancelled();
        MemoryContext memory = MemoryContext.current().enter();
        try (memory) {
            noteStart(statement);
            Flow flow = new DiagnosisRunner(this)
                    .insteadOf(statement)
                    .orElseGet(() -> statement.accept(new StatementRunner(this)));
            if (clearsError(statement)) {
                session.setLastError(0);
            }
            return flow;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
            cancellation.throwIfCancelled();
            SqlException error = Failures.translate(e).atLine(statement.line());
            module().ifPresent(module -> error.inProcedure(module.name()));
            session.noteFailure(error);
            if (catches() || error.reach() != Reach.STATEMENT || abortsTransaction(error)) {
                throw error;
            }
            report(error);
            return Flow.NEXT;
        } finally {
            statementEnded();
        }
    }

    /** A function's statements share the rights of the one that calls it. */
    void statementEnded() {
        if (!isFunction()) {
            session.doubtRights();
        }
    }

    private void noteStart(Statement statement) {
        String command = statement instanceof Statement.Select
                ? "SELECT"
                : statement instanceof Statement.WaitFor ? "WAITFOR" : "";
        session.publish();
        session.request()
                .filter(request -> !command.isEmpty() || request.command().isEmpty())
                .ifPresent(request -> request.setCommand(command.isEmpty() ? "EXECUTE" : command));
    }

    /** A declaration without a value does not run, and a call leaves the error of its last statement. */
    private static boolean clearsError(Statement statement) {
        if (statement instanceof Statement.Declare declare) {
            return declare.variables().stream().anyMatch(variable -> variable.value() != null);
        }
        return !(statement instanceof ControlFlow
                || statement instanceof Statement.DeclareTable
                || statement instanceof Statement.Execute
                || statement instanceof Statement.ExecuteString);
    }

    /** Runs the body of a {@code TRY}. */
    Flow attempt(Supplier<Flow> body) {
        openTries++;
        try {
            return body.get();
        } finally {
            openTries--;
        }
    }

    void report(SqlException error) {
        worstSeverity = Math.max(worstSeverity, error.severity());
        session.setLastError(error.number());
        session.setRowCount(0);
        session.request().ifPresent(request -> request.noteError(error.number()));
        response.error(error);
        if (session.transaction().isOpen() && abortsTransaction(error)) {
            session.transaction().rollBack("", response);
        }
    }

    /** {@code XACT_ABORT} leaves compile errors and {@code RAISERROR} alone. */
    boolean abortsTransaction(SqlException error) {
        boolean isRaised = error.number() == MessageRunner.USER_ERROR && error.reach() == Reach.STATEMENT;
        return session.options().isOn("XACT_ABORT") && error.reach() != Reach.SCOPE && !isRaised;
    }

    /** A variable exists in its whole batch, even if its {@code DECLARE} never runs, and only once if it runs often. */
    private void declare(Statement outer) {
        if (!(outer instanceof Statement.Declare
                || outer instanceof Statement.DeclareTable
                || outer instanceof ControlFlow)) {
            return;
        }
        for (Statement statement : outer.findAll(Statement.class, ControlFlow.class::isInstance)) {
            try {
                if (statement instanceof Statement.Declare declare) {
                    declare.variables().forEach(variables::declare);
                } else if (statement instanceof Statement.DeclareTable table) {
                    new ScratchTables(this).create(Name.of(table.name(), table.line()), table.definition());
                }
            } catch (SqlException e) {
                throw e.atLine(statement.line());
            }
        }
    }
}
