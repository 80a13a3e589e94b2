package io.lakeport.session.statement;

import io.lakeport.catalog.Database;
import io.lakeport.session.admin.DefinitionStatements;
import io.lakeport.session.admin.SecurityStatements;
import io.lakeport.session.frame.DeclaredResults;
import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.Impersonations;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.SessionEditor;
import io.lakeport.session.procedure.ProcedureCalls;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.Status;
import io.lakeport.session.state.Transaction;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.CursorStatement;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Diagnosis;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one statement, or hands it to the class of its subject. */
record StatementRunner(Frame frame) implements Statement.Visitor<Flow> {
    private static final int DATABASE_CHANGED = 5701;

    @Override
    public Flow visit(Statement.Select select) {
        new SelectRunner(frame).run(select);
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Statement.Declare declare) {
        for (Statement.Declaration variable : declare.variables()) {
            Expression value = variable.value();
            if (value != null) {
                assign(new Expression.Variable(variable.name(), declare.line()), value);
            }
        }
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Statement.DeclareTable declare) {
        // It exists from the start of its batch.
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Statement.Assign assign) {
        assign(assign.variable(), assign.value());
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Statement.SetOption set) {
        if (set.options().equals(List.of("CONTEXT_INFO"))) {
            Value bytes =
                    frame.evaluate(execution -> execution.value(set.value(), TsqlType.varbinary(Status.CONTEXT_BYTES)));
            frame.session().status().setContextInfo((byte[]) bytes.content());
            return frame.done();
        }
        String value = text(set.value());
        for (String option : set.options()) {
            frame.session().setOptions(frame.session().options().with(option, value));
        }
        return frame.done();
    }

    @Override
    public Flow visit(Statement.Print print) {
        return new MessageRunner(frame).print(print);
    }

    @Override
    public Flow visit(Statement.Throw statement) {
        throw new MessageRunner(frame).thrown(statement);
    }

    @Override
    public Flow visit(Statement.RaiseError statement) {
        return new MessageRunner(frame).raise(statement);
    }

    @Override
    public Flow visit(Statement.Execute execute) {
        DeclaredResults.run(frame, execute.results(), caller -> new ProcedureCalls(caller).execute(execute));
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Statement.ExecuteString execute) {
        DeclaredResults.run(frame, execute.results(), caller -> new ProcedureCalls(caller).execute(execute));
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Statement.Transaction statement) {
        Transaction transaction = frame.session().transaction();
        String name = text(statement.name());
        switch (statement.action()) {
            case BEGIN -> transaction.begin(name, frame.response());
            case COMMIT -> transaction.commit(frame.response());
            case ROLLBACK -> transaction.rollBack(name, frame.response());
            case SAVE -> transaction.save(name);
        }
        return frame.done();
    }

    @Override
    public Flow visit(Statement.Use use) {
        SessionState session = frame.session();
        Database database = session.services()
                .catalog()
                .database(use.database())
                .orElseThrow(() -> ServerError.UNKNOWN_DATABASE.with(use.database()));
        session.access().enter(database);
        if (frame.nesting() == 0) {
            frame.response().databaseChanged(session.database().name(), database.name(), database.collation());
            frame.response()
                    .message(
                            DATABASE_CHANGED,
                            0,
                            1,
                            "Changed database context to '" + database.name() + "'.",
                            use.line());
        }
        session.setDatabase(database);
        return frame.done();
    }

    @Override
    public Flow visit(Statement.WaitFor wait) {
        Object delay = frame.evaluate(execution -> execution.value(wait.delay(), TsqlType.time(3)))
                .content();
        if (delay instanceof LocalTime time) {
            frame.cancellation().sleep(Duration.ofNanos(time.toNanoOfDay()));
        }
        return frame.done();
    }

    @Override
    public Flow visit(Statement.Describe describe) {
        frame.session()
                .setRowCount(frame.evaluate(execution -> new ResultSender(frame)
                        .send(execution.binder().history().describe(describe))));
        return Flow.NEXT;
    }

    @Override
    public Flow visit(Diagnosis statement) {
        return new DiagnosisRunner(frame).run(statement);
    }

    @Override
    public Flow visit(ControlFlow statement) {
        return statement.accept(new ControlFlowRunner(frame));
    }

    @Override
    public Flow visit(CursorStatement statement) {
        return statement.accept(new CursorRunner(frame));
    }

    @Override
    public Flow visit(Modification statement) {
        return statement.accept(new ModificationRunner(frame));
    }

    @Override
    public Flow visit(Definition statement) {
        countIfKept(statement);
        SessionEditor.run(frame, editor -> statement.accept(new DefinitionStatements(editor)));
        return frame.done();
    }

    @Override
    public Flow visit(SecurityStatement statement) {
        if (statement instanceof SecurityStatement.ExecuteAs executeAs) {
            new Impersonations(frame).run(executeAs);
        } else if (statement instanceof SecurityStatement.Revert revert) {
            new Impersonations(frame).run(revert);
        } else {
            countIfKept(statement);
            SessionEditor.run(frame, editor -> new SecurityStatements(editor).run(statement));
        }
        return frame.done();
    }

    /** A transaction keeps its statements, to run them again at its commit. */
    private void countIfKept(Statement statement) {
        frame.beginImplicitTransaction();
        if (frame.session().transaction().isOpen()) {
            frame.session().transaction().hold(Sizes.of(statement));
        }
    }

    private void assign(Expression.Variable variable, Expression value) {
        TsqlType type = frame.variables().get(variable).type();
        frame.variables().put(variable.name(), frame.evaluate(execution -> execution.value(value, type)));
        frame.session().setRowCount(1);
    }

    /** Empty for NULL, or for no expression. */
    private String text(@Nullable Expression value) {
        return value == null
                ? ""
                : Objects.toString(
                        frame.evaluate(execution -> execution.value(value, TsqlType.NVARCHAR_MAX))
                                .content(),
                        "");
    }
}
