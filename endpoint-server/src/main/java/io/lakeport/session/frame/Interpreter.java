package io.lakeport.session.frame;

import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.RowFunction;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs statements in one frame. Procedures and functions hold statements in turn, and reach it through their frame. */
public interface Interpreter {
    /** Runs a whole batch or body, and returns the value of its {@code RETURN}. */
    default Value runAll(List<Statement> statements) {
        return runAll(statements, Function.identity());
    }

    /** @param finish takes that value, while the table variables still exist */
    <T> T runAll(List<Statement> statements, Function<Value, T> finish);

    /**
     * Runs a callee. Its options and its tables end with it, and so does a compile error.
     *
     * @return the status that its {@code RETURN} or else its worst error gives; empty if it did not run to its end
     */
    OptionalInt runCalled(Supplier<List<Statement>> body);

    /** Runs the body of a function that a statement of this frame calls. */
    RowFunction function(StatementExecution statement, Environment inside);

    /** The rows of {@code sys.dm_exec_describe_first_result_set}. */
    Relation firstResult(StatementExecution statement, String sql, String parameters);
}
