package io.lakeport.session.procedure;

import static java.util.Objects.requireNonNull;

import io.lakeport.catalog.Database;
import io.lakeport.session.api.Argument;
import io.lakeport.session.api.Response;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.Impersonations;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.procedure.Procedure.Outcome;
import io.lakeport.session.state.Failures;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** Calls procedures and dynamic SQL, for {@code EXEC} and for a client's remote calls. */
public record ProcedureCalls(Frame frame) {
    public void callRemotely(Name name, List<Argument> arguments) {
        frame.response().procedureBegan();
        Outcome outcome = Outcome.FAILED;
        try {
            outcome = call(name, arguments);
        } catch (RuntimeException e) {
            frame.cancellation().throwIfCancelled();
            SqlException error = Failures.translate(e).atLine(1);
            frame.session().noteFailure(error);
            frame.report(error);
        }
        frame.response()
                .procedureEnded(
                        outcome.status(),
                        outcome.result()
                                .map(value -> List.of(new Response.Output(Response.Output.RESULT, "", value)))
                                .orElse(outcome.outputs()));
    }

    public void execute(Statement.Execute statement) {
        List<Argument> arguments =
                statement.arguments().stream().map(this::argument).toList();
        Name written = statement.procedure();
        Name name = written != null
                ? written
                : Parser.parseName(Objects.toString(
                        frame.variables()
                                .get(requireNonNull(statement.procedureVariable()))
                                .content(),
                        ""));
        Outcome outcome = bracketed(() -> call(name, arguments));
        if (!outcome.finished()) {
            return;
        }
        for (Response.Output output : outcome.outputs()) {
            if (statement.arguments().get(output.position()).value() instanceof Expression.Variable target) {
                frame.assign(target.name(), output.value());
            }
        }
        String status = statement.returnVariable();
        if (status != null) {
            frame.assign(status, outcome.result().orElse(Value.ofInt(outcome.status())));
        }
    }

    public void execute(Statement.ExecuteString statement) {
        List<String> parts = statement.parts().stream()
                .map(part -> Objects.toString(
                        kept(execution -> execution.value(part, TsqlType.NVARCHAR_MAX))
                                .content(),
                        ""))
                .toList();
        String sql = String.join("", parts);
        Frame callee = frame.callee();
        SecurityStatement.Impersonation runAs = statement.runAs();
        Runnable leaveScope = frame.session().enterScope();
        try {
            if (runAs != null) {
                new Impersonations(frame).begin(runAs, true, new byte[0]);
            }
            bracketed(() -> Outcome.of(callee.interpreter().runCalled(() -> callee.parse(sql)), List.of()));
        } finally {
            leaveScope.run();
        }
    }

    /** A procedure runs in the database that it is named with. */
    private Outcome call(Name name, List<Argument> arguments) {
        SessionState session = frame.session();
        Database before = session.database();
        Database database = homeOf(name, session);
        Procedure procedure = SystemProcedures.find(name)
                .or(() -> StoredProcedure.find(frame, database, name))
                .orElseThrow(() -> BatchError.UNKNOWN_PROCEDURE.with(name));
        session.setDatabase(database);
        try {
            session.setLastError(0);
            return procedure.call(frame, arguments);
        } finally {
            session.setDatabase(before);
        }
    }

    /** The database that a procedure is named with. Drivers look in {@code tempdb} for what concerns temp tables. */
    static Database homeOf(Name name, SessionState session) {
        String written = name.fromEnd(2);
        if (written.isEmpty()
                || (written.equalsIgnoreCase("tempdb")
                        && SystemProcedures.find(name).isPresent())) {
            return session.database();
        }
        Database database = session.services()
                .catalog()
                .database(written)
                .orElseThrow(() -> ServerError.UNKNOWN_DATABASE.with(written));
        session.access().enter(database);
        return database;
    }

    private Outcome bracketed(Supplier<Outcome> call) {
        frame.response().procedureBegan();
        Outcome outcome = Outcome.FAILED;
        try {
            outcome = call.get();
            return outcome;
        } finally {
            if (!frame.cancellation().isCancelled()) {
                frame.response().procedureEnded(outcome.status(), List.of());
            }
        }
    }

    /** A value that stays until the call has ended. */
    private Value kept(Function<StatementExecution, Value> source) {
        Value value = frame.evaluate(source);
        MemoryContext.current().add(Sizes.of(value));
        return value;
    }

    private Argument argument(Statement.Argument written) {
        if (written.value() instanceof Expression.Variable variable
                && frame.variables().table(variable.name()).isPresent()) {
            return Argument.of(Objects.toString(written.name(), ""), new Argument.TableVariable(variable.name()));
        }
        boolean isDefault = written.value() instanceof Expression.Default;
        Value value = isDefault ? new Value(TsqlType.NULL, null) : kept(execution -> execution.value(written.value()));
        return new Argument(Objects.toString(written.name(), ""), value, written.output(), isDefault);
    }
}
