package io.lakeport.session.frame;

import io.lakeport.session.api.SilentResponse;
import io.lakeport.session.state.SessionState;
import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Runs a procedure for a comparison, and keeps its first result. Any error in the procedure fails the comparison. */
final class ComparedCall extends SilentResponse {
    private final HeldRows rows;
    private List<Column> columns = List.of();
    private boolean hasEnded;
    private @Nullable SqlException error;

    ComparedCall(HeldRows rows) {
        this.rows = rows;
    }

    List<Column> run(Statement.Execute call, Frame caller, SessionState.Comparing shared) {
        if (caller.isForQuery()) {
            throw CompareError.CALL_IN_MODULE.with();
        }
        Frame callee = caller.callee().sendingTo(this);
        call.findAll(Expression.Variable.class)
                .forEach(variable -> callee.variables()
                        .put(variable.name(), caller.variables().get(variable)));
        // The caller's limit is for the differences, and would hide some if it cut a side.
        List<Statement> statements = new ArrayList<>(callee.parse("SET ROWCOUNT 0"));
        statements.add(call);
        caller.session().whileComparing(shared, () -> callee.interpreter().runCalled(() -> statements));
        if (error != null) {
            throw error;
        }
        return columns;
    }

    @Override
    public void columns(List<Column> result) {
        columns = hasEnded ? columns : result;
    }

    @Override
    public void rows(RowChunk chunk) {
        List<TsqlType> types = columns.stream().map(Column::type).toList();
        for (int i = 0; i < chunk.size() && !hasEnded; i++) {
            rows.add(chunk.row(i, types));
        }
    }

    @Override
    public void statementDone(Command command, OptionalLong rowCount) {
        hasEnded |= !columns.isEmpty();
    }

    @Override
    public void resultCut() {
        columns = hasEnded ? columns : List.of();
        hasEnded = true;
    }

    @Override
    public void error(SqlException failure) {
        error = error == null ? failure : error;
    }
}
