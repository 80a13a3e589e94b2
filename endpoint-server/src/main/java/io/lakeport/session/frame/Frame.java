package io.lakeport.session.frame;

import io.lakeport.bind.scope.Environment;
import io.lakeport.catalog.UserTypes;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.state.Module;
import io.lakeport.plan.Expr;
import io.lakeport.session.api.Response;
import io.lakeport.session.api.Response.Command;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.session.state.Cursor;
import io.lakeport.session.state.Failures;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.SetOption;
import io.lakeport.session.state.Variables;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running batch, module or piece of dynamic SQL: its variables, and what becomes of its errors. */
public final class Frame {
    /** The number of a {@code RAISERROR} that gives its own text. */
    public static final int USER_ERROR = 50_000;

    private static final int MAX_NESTING = 32;

    /**
     * Where a frame stands among its callers.
     *
     * @param module the environment of its text, if that is a module's
     * @param statement for a function's body, the statement that calls it
     * @param isForQuery whether it works for a function in a query, whose text may be a view's
     */
    private record Position(
            int nesting,
            boolean callerCatches,
            @Nullable Environment module,
            @Nullable StatementExecution statement,
            boolean isForQuery) {}

    private final SessionState session;
    private final Response response;
    private final Cancellation cancellation;
    private final Variables variables;
    private final Position position;
    private final Function<Frame, Interpreter> interpreters;
    private int openTries;
    private int worstSeverity;

    /** The outermost frame of a request. */
    public Frame(
            SessionState session,
            Response response,
            Cancellation cancellation,
            Function<Frame, Interpreter> interpreters) {
        this(interpreters, session, response, cancellation, new Variables(), new Position(0, false, null, null, false));
    }

    private Frame(
            Function<Frame, Interpreter> interpreters,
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
        this.interpreters = interpreters;
    }

    public Interpreter interpreter() {
        return interpreters.apply(this);
    }

    public SessionState session() {
        return session;
    }

    public Response response() {
        return response;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public Variables variables() {
        return variables;
    }

    public Map<String, Cursor> cursors() {
        return variables.cursors();
    }

    public int nesting() {
        return position.nesting();
    }

    public Optional<Module> module() {
        return Optional.ofNullable(position.module()).flatMap(Environment::module);
    }

    public boolean isFunction() {
        return position.statement() != null;
    }

    /** Whether a {@code TRY} here or in a caller is waiting for errors. */
    public boolean catches() {
        return position.callerCatches() || openTries > 0;
    }

    public boolean callerCatches() {
        return position.callerCatches();
    }

    public int worstSeverity() {
        return worstSeverity;
    }

    /** A frame for dynamic SQL or a system procedure, which has only the caller's own rights. */
    public Frame callee() {
        return callee(null);
    }

    public Frame callee(@Nullable Environment module) {
        return called(new Position(nesting() + 1, catches(), module, null, isForQuery()));
    }

    /** A frame for a function's body. Its errors are those of the statement that calls it. */
    public Frame function(Environment inside, StatementExecution statement) {
        return called(new Position(nesting() + 1, true, inside, statement, true));
    }

    /** A frame for text that a system function takes as an argument. */
    public Frame systemFunction() {
        return called(new Position(nesting() + 1, catches(), null, null, true));
    }

    boolean isForQuery() {
        return position.isForQuery();
    }

    /** This frame, with its results going elsewhere. */
    public Frame sendingTo(Response other) {
        return new Frame(
                interpreters,
                session,
                other,
                cancellation,
                variables,
                new Position(nesting(), catches(), position.module(), position.statement(), isForQuery()));
    }

    /** This frame as it is now, for a cursor to be opened later. It keeps nothing else of this request alive. */
    public Frame frozen() {
        Variables kept = variables.frozen();
        Environment names = environment(session.access()).withVariables(valuesOf(kept));
        return new Frame(
                interpreters,
                session,
                new SilentResponse(),
                new Cancellation(),
                kept,
                new Position(nesting(), false, names, position.statement(), isForQuery()));
    }

    /** This frame's text and variables, in another request. */
    public Frame continuedIn(Response otherResponse, Cancellation otherCancellation) {
        return new Frame(interpreters, session, otherResponse, otherCancellation, variables, position);
    }

    private Frame called(Position inner) {
        if (inner.nesting() > MAX_NESTING) {
            throw BatchError.NESTED_TOO_DEEPLY.with();
        }
        return new Frame(interpreters, session, response, cancellation, new Variables(), inner);
    }

    public Environment environment(Access access) {
        Function<Expression.Variable, Expr> values = valuesOf(variables);
        Environment module = position.module();
        return module != null
                ? module.withVariables(values)
                : new Environment(session.database(), session.defaultSchema(access), values);
    }

    private static Function<Expression.Variable, Expr> valuesOf(Variables variables) {
        return variable -> Expr.constant(variables.get(variable));
    }

    public List<Statement> parse(String sql) {
        return Parser.parseBatch(sql, session.options().isOn(SetOption.QUOTED_IDENTIFIER), userTypes());
    }

    public TypeName.Lookup userTypes() {
        String database = session.database().name();
        return new UserTypes(session.changes().state(), database)
                .lookup(() -> session.access().in(database).defaultSchema());
    }

    public <T> T evaluate(Function<StatementExecution, T> work) {
        MemoryContext memory = MemoryContext.current().enter();
        try (memory;
                StatementExecution execution = new StatementExecution(this, position.statement())) {
            try {
                return work.apply(execution);
            } catch (SqlException | LakehouseException e) {
                throw execution.disclosed(Failures.translate(e));
            }
        }
    }

    /** Sets a variable, converting the value to its type. */
    public void assign(String variable, Value value) {
        TsqlType type = variables.get(variable).type();
        variables.put(variable, evaluate(execution -> execution.convert(value, type)));
    }

    /** @param value null after an {@code INSERT} into a table that has no identity column */
    public void noteIdentity(@Nullable Long value) {
        variables.setLastIdentity(value);
        if (!isFunction()) {
            session.status().lastIdentity = value;
        }
    }

    /** Under {@code IMPLICIT_TRANSACTIONS}, a statement that uses a table or changes a definition starts one. */
    public void beginImplicitTransaction() {
        if (session.options().isOn(SetOption.IMPLICIT_TRANSACTIONS)
                && !session.transaction().isOpen()
                && !isFunction()) {
            session.transaction().begin("", response);
        }
    }

    /** Ends a statement that has no rows to count. */
    public Flow done() {
        return end(Command.OTHER, 0, false);
    }

    public Flow counted(Command command, long rows) {
        return end(command, rows, !session.options().isOn(SetOption.NOCOUNT));
    }

    private Flow end(Command command, long rows, boolean tellsCount) {
        session.setRowCount(rows);
        if (!isFunction()) {
            response.statementDone(command, tellsCount ? OptionalLong.of(rows) : OptionalLong.empty());
        }
        return Flow.NEXT;
    }

    /** A function's statements share the rights of the one that calls it. */
    public void statementEnded() {
        if (!isFunction()) {
            session.invalidateRights();
            session.globalTables().statementEnded();
        }
    }

    /** Runs the body of a {@code TRY}. */
    public Flow attempt(Supplier<Flow> body) {
        openTries++;
        try {
            return body.get();
        } finally {
            openTries--;
        }
    }

    public void report(SqlException error) {
        worstSeverity = Math.max(worstSeverity, error.severity());
        session.setLastError(error.number());
        session.setRowCount(0);
        session.request().ifPresent(request -> request.noteError(error));
        response.error(error);
        if (session.transaction().isOpen() && abortsTransaction(error)) {
            session.transaction().rollBack("", response);
        }
    }

    /** A failed conversion always does. {@code XACT_ABORT} leaves compile errors and {@code RAISERROR} alone. */
    public boolean abortsTransaction(SqlException error) {
        boolean isRaised = error.number() == USER_ERROR && error.reach() == Reach.STATEMENT;
        boolean isConversion = error.reach() == Reach.BATCH
                && Arrays.stream(DataError.values()).anyMatch(error::is);
        return isConversion
                || (session.options().isOn(SetOption.XACT_ABORT) && error.reach() != Reach.SCOPE && !isRaised);
    }
}
