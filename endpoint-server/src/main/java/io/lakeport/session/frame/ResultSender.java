package io.lakeport.session.frame;

import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.api.Response;
import io.lakeport.session.state.SetOption;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;

/** Sends one result to the client. */
public record ResultSender(Frame frame) {
    public long send(List<Column> columns, List<List<Value>> rows) {
        return send(new Relation(
                new Plans().rows(rows, columns.stream().map(Column::type).toList()), columns));
    }

    /** Sends a result, and returns the number of its rows. */
    public long send(Relation result) {
        return send(
                result, sink -> frame.session().services().pipeline().run(limited(result), frame.cancellation(), sink));
    }

    public long send(Relation result, ToLongFunction<Consumer<RowChunk>> source) {
        return send(result, Map.of(), source);
    }

    /** @param bases what browse mode tells of the columns, if anything */
    public long send(
            Relation result, Map<Integer, Response.BaseColumn> bases, ToLongFunction<Consumer<RowChunk>> source) {
        Response response = frame.response();
        Runnable start = () -> {
            response.columns(ByteLengths.noted(result));
            if (!bases.isEmpty()) {
                response.baseColumns(bases);
            }
        };
        // The columns wait for the first rows, so that a query that fails at once gives an error and nothing else.
        boolean[] started = {false};
        Consumer<RowChunk> sink = chunk -> {
            if (!started[0]) {
                start.run();
                started[0] = true;
            }
            response.rows(chunk);
        };
        long rows;
        try {
            rows = frame.session().options().isOn(SetOption.FMTONLY) ? 0 : source.applyAsLong(sink);
        } catch (SqlException e) {
            if (started[0] && frame.catches()) {
                response.resultCut();
            }
            throw e;
        }
        if (!started[0]) {
            start.run();
        }
        frame.session().request().ifPresent(request -> request.noteRows(rows));
        boolean counts = !frame.session().options().isOn(SetOption.NOCOUNT);
        response.statementDone(Response.Command.SELECT, counts ? OptionalLong.of(rows) : OptionalLong.empty());
        return rows;
    }

    /** The rows that {@code SET ROWCOUNT} lets through. */
    public RelNode limited(Relation result) {
        long limit = frame.isFunction() ? 0 : frame.session().options().rowLimit();
        return limit == 0 ? result.plan() : Plans.sort(result.plan(), List.of(), 0, OptionalLong.of(limit));
    }
}
