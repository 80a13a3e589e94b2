package io.lakeport.session.frame;

import io.lakeport.session.api.Response;
import io.lakeport.session.api.Response.TransactionEvent;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.ResultSetError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.types.Collation;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Gives the results of a call the names and types of its {@code WITH RESULT SETS}. */
public final class DeclaredResults implements Response {
    private final Response client;
    private final List<List<Column>> declared;
    private final ConversionOptions options;
    private List<Column> arriving = List.of();
    private int begun;
    private boolean hasFailed;

    private DeclaredResults(Response client, List<List<Column>> declared, ConversionOptions options) {
        this.client = client;
        this.declared = declared;
        this.options = options;
    }

    /** @param call runs in the frame that it is given */
    public static void run(Frame frame, Statement.@Nullable ResultSets results, Consumer<Frame> call) {
        if (results == null) {
            call.accept(frame);
            return;
        }
        DeclaredResults response = new DeclaredResults(
                frame.response(),
                columns(frame, results),
                frame.evaluate(execution -> execution.binder().casts().options()));
        call.accept(frame.sendingTo(response));
        if (response.begun < response.declared.size() && !response.hasFailed) {
            throw ResultSetError.TOO_FEW.with(response.declared.size(), response.begun);
        }
    }

    public static List<List<Column>> columns(Frame frame, Statement.ResultSets results) {
        return frame.evaluate(execution -> results.definitions().stream()
                .map(columns -> columns.stream()
                        .map(column -> execution.binder().scratchRows().declared(column, List.of()))
                        .toList())
                .toList());
    }

    @Override
    public void columns(List<Column> columns) {
        if (begun == declared.size()) {
            throw ResultSetError.TOO_MANY.with(declared.size());
        }
        List<Column> wanted = declared.get(begun++);
        if (wanted.size() != columns.size()) {
            throw ResultSetError.COLUMN_COUNT.with(wanted.size(), begun, columns.size());
        }
        for (int i = 0; i < wanted.size(); i++) {
            if (!ConversionRules.allowsImplicit(
                    columns.get(i).type(), wanted.get(i).type())) {
                throw ResultSetError.COLUMN_TYPE.with(
                        wanted.get(i).type(), i + 1, begun, columns.get(i).type());
            }
        }
        arriving = columns;
        client.columns(wanted);
    }

    @Override
    public void rows(RowChunk chunk) {
        client.rows(new RowChunk(
                chunk.size(),
                IntStream.range(0, arriving.size())
                        .mapToObj(column -> converted(chunk, column))
                        .toList()));
    }

    private ColumnVector converted(RowChunk chunk, int column) {
        Column wanted = declared.get(begun - 1).get(column);
        List<@Nullable Object> values = new ArrayList<>();
        for (int row = 0; row < chunk.size(); row++) {
            Object value = chunk.columns().get(column).valueAt(row);
            if (value == null && !wanted.nullable()) {
                throw ResultSetError.NULL_NOT_ALLOWED.with(column + 1, begun);
            }
            values.add(
                    value == null
                            ? null
                            : Conversions.convert(value, arriving.get(column).type(), wanted.type(), options));
        }
        return new BoxedVector(values);
    }

    @Override
    public void statementDone(Command command, OptionalLong rowCount) {
        client.statementDone(command, rowCount);
    }

    @Override
    public void resultCut() {
        client.resultCut();
    }

    @Override
    public void error(SqlException error) {
        hasFailed = true;
        client.error(error);
    }

    @Override
    public void message(int number, int severity, int state, String text, int line) {
        client.message(number, severity, state, text, line);
    }

    @Override
    public void databaseChanged(String from, String to, Collation collation) {
        client.databaseChanged(from, to, collation);
    }

    @Override
    public void transactionChanged(TransactionEvent event) {
        client.transactionChanged(event);
    }

    @Override
    public void procedureBegan() {
        client.procedureBegan();
    }

    @Override
    public void procedureEnded(int status, List<Output> outputs) {
        client.procedureEnded(status, outputs);
    }
}
