package io.lakeport.session.statement;

import io.lakeport.session.frame.Flow;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.ControlFlow;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Statement;
import java.util.List;

/** Runs the statements that choose what runs next. */
record ControlFlowRunner(Frame frame) implements ControlFlow.Visitor<Flow> {
    Flow runBody(List<Statement> statements) {
        Flow flow = run(statements);
        if (flow instanceof Flow.Jump) {
            throw ServerError.UNSUPPORTED.with("A GOTO into a block from outside it");
        }
        return flow;
    }

    private Flow run(List<Statement> statements) {
        int next = 0;
        while (next < statements.size()) {
            Flow flow = new BatchInterpreter(frame).run(statements.get(next++));
            if (flow instanceof Flow.Jump jump && positionOf(jump.label(), statements) >= 0) {
                next = positionOf(jump.label(), statements);
            } else if (!flow.equals(Flow.NEXT)) {
                return flow;
            }
        }
        return Flow.NEXT;
    }

    private static int positionOf(String label, List<Statement> statements) {
        for (int i = 0; i < statements.size(); i++) {
            if (statements.get(i) instanceof ControlFlow.Label found
                    && found.name().equals(label)) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public Flow visit(ControlFlow.Block block) {
        return run(block.statements());
    }

    @Override
    public Flow visit(ControlFlow.If choice) {
        Statement branch = holds(choice.condition()) ? choice.then() : choice.otherwise();
        return branch == null ? Flow.NEXT : new BatchInterpreter(frame).run(branch);
    }

    @Override
    public Flow visit(ControlFlow.While loop) {
        while (holds(loop.condition())) {
            Flow flow = new BatchInterpreter(frame).run(loop.body());
            if (flow == Flow.Simple.BREAK) {
                break;
            } else if (!(flow instanceof Flow.Simple)) {
                return flow;
            }
        }
        return Flow.NEXT;
    }

    @Override
    public Flow visit(ControlFlow.Break statement) {
        return Flow.Simple.BREAK;
    }

    @Override
    public Flow visit(ControlFlow.Continue statement) {
        return Flow.Simple.CONTINUE;
    }

    @Override
    public Flow visit(ControlFlow.Return statement) {
        Expression value = statement.value();
        if (value == null) {
            return Flow.Return.NOTHING;
        }
        Flow flow = new Flow.Return(frame.evaluate(execution -> execution.value(value)));
        frame.session().setRowCount(1);
        return flow;
    }

    @Override
    public Flow visit(ControlFlow.Try attempt) {
        Flow flow = runOrHandle(attempt);
        frame.session().setRowCount(0);
        return flow;
    }

    private Flow runOrHandle(ControlFlow.Try attempt) {
        SessionState session = frame.session();
        try {
            return frame.attempt(() -> run(attempt.body()));
        } catch (SqlException e) {
            // As in SQL Server, a compile error is caught only by a caller.
            if (frame.cancellation().isCancelled() || e.reach() == Reach.SCOPE) {
                throw e;
            }
            if (frame.abortsTransaction(e)) {
                session.transaction().doom();
            }
            session.setLastError(e.number());
            session.setRowCount(0);
            session.caughtErrors().push(e);
        }
        try {
            return run(attempt.handler());
        } finally {
            session.caughtErrors().pop();
        }
    }

    @Override
    public Flow visit(ControlFlow.Label label) {
        return Flow.NEXT;
    }

    @Override
    public Flow visit(ControlFlow.Goto jump) {
        return new Flow.Jump(jump.label());
    }

    private boolean holds(Condition condition) {
        boolean holds = frame.evaluate(execution -> execution.holds(condition));
        frame.statementEnded();
        frame.session().setRowCount(0);
        frame.session().setLastError(0);
        return holds;
    }
}
