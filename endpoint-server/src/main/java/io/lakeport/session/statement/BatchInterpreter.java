package io.lakeport.session.statement;

import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.RowFunction;
import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.Interpreter;
import io.lakeport.session.frame.ScratchTables;
import io.lakeport.session.frame.StatementExecution;
import io.lakeport.session.procedure.DescribingFunction;
import io.lakeport.session.state.Cursor;
import io.lakeport.session.state.Failures;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a batch or a body statement by statement, and decides how far each error reaches. */
public record BatchInterpreter(Frame frame) implements Interpreter {
    private static final int HIGHEST_NOTICE = 10;

    @Override
    public RowFunction function(StatementExecution statement, Environment inside) {
        return new FunctionInterpreter(frame, statement, inside);
    }

    @Override
    public Relation firstResult(StatementExecution statement, String sql, String parameters) {
        return new DescribingFunction(
                        frame, statement.catalog(), statement.binder().plans())
                .describe(sql, parameters);
    }

    @Override
    public <T> T runAll(List<Statement> statements, Function<Value, T> finish) {
        try {
            statements.forEach(this::declare);
            Flow flow = new ControlFlowRunner(frame).runBody(statements);
            return finish.apply(flow instanceof Flow.Return done ? done.value() : Flow.Return.NOTHING.value());
        } finally {
            frame.variables()
                    .tables()
                    .forEach(table -> frame.session().services().scratch().drop(table.storage()));
            frame.variables().tables().clear();
            frame.cursors().values().forEach(Cursor::deallocate);
            frame.cursors().clear();
        }
    }

    @Override
    public OptionalInt runCalled(Supplier<List<Statement>> body) {
        Runnable leaveScope = frame.session().enterScope();
        try {
            Value status = runAll(body.get());
            Object given = frame.evaluate(execution -> execution.convert(status, TsqlType.INT))
                    .content();
            return OptionalInt.of(
                    given instanceof Long number
                            ? number.intValue()
                            : Math.min(0, HIGHEST_NOTICE - frame.worstSeverity()));
        } catch (SqlException e) {
            if (frame.cancellation().isCancelled() || e.reach() == Reach.BATCH || frame.abortsTransaction(e)) {
                throw e;
            } else if (frame.callerCatches()) {
                throw e.reaching(Reach.STATEMENT);
            }
            frame.report(e);
            return OptionalInt.empty();
        } finally {
            leaveScope.run();
        }
    }

    /** Runs one statement. An error that ends no more than the statement is reported here, unless a TRY takes it. */
    Flow run(Statement statement) {
        frame.cancellation().throwIfCancelled();
        MemoryContext memory = MemoryContext.current().enter();
        try (memory) {
            noteStart(statement);
            Flow flow = new DiagnosisRunner(frame)
                    .insteadOf(statement)
                    .orElseGet(() -> statement.accept(new StatementRunner(frame)));
            if (clearsError(statement)) {
                frame.session().setLastError(0);
            }
            return flow;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
            frame.cancellation().throwIfCancelled();
            SqlException error = Failures.translate(e).atLine(statement.line());
            frame.module().ifPresent(module -> error.inProcedure(module.name()));
            frame.session().noteFailure(error);
            if (frame.catches() || error.reach() != Reach.STATEMENT || frame.abortsTransaction(error)) {
                throw error;
            }
            frame.report(error);
            return Flow.NEXT;
        } finally {
            frame.statementEnded();
        }
    }

    private void noteStart(Statement statement) {
        String command = statement instanceof Statement.Select
                ? "SELECT"
                : statement instanceof Statement.WaitFor ? "WAITFOR" : "";
        frame.session().publish();
        frame.session()
                .request()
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
                    declare.variables().forEach(frame.variables()::declare);
                } else if (statement instanceof Statement.DeclareTable table) {
                    new ScratchTables(frame).create(Name.of(table.name(), table.line()), table.definition());
                }
            } catch (SqlException e) {
                throw e.atLine(statement.line());
            }
        }
    }
}
