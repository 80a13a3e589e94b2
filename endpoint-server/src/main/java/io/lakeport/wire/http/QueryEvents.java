package io.lakeport.wire.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.session.api.Response.TransactionEvent;
import io.lakeport.session.api.Session;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.wire.output.Cell;
import io.lakeport.wire.output.Format;
import io.lakeport.wire.output.RowPrinter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Writes what a session produces as lines of JSON. Values are strings, as readers of JSON round long numbers. */
public final class QueryEvents extends SilentResponse {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final int CHARACTERS_PER_EVENT = 64 << 10;

    /** A row is copied as text, as CSV, as JSON, which spells some characters with six, and as bytes. */
    private static final int BYTES_PER_BYTE_OF_ROW = 24;

    private final ReplyStream stream;
    private final QueryRequest query;
    private final Observer observer;
    private final StringWriter unsentCsv = new StringWriter();
    private @Nullable RowPrinter csv;
    private List<TsqlType> types = List.of();
    private int linesBefore;

    /** Hears of the results too, and may hold rows back from the client. */
    public interface Observer {
        default void resultBegan(List<Column> columns) {}

        /** Returns whether to send it. */
        default boolean row(List<Cell> cells) {
            return true;
        }

        /** @param done the event that says so, which it may add to */
        default void resultIsWhole(ObjectNode done) {}

        default void transactionChanged(TransactionEvent event) {}
    }

    public QueryEvents(ReplyStream stream, QueryRequest query, Observer observer) {
        this.stream = stream;
        this.query = query;
        this.observer = observer;
    }

    /** Runs the request's batches until they end or are cancelled. */
    public void run(Session session, Cancellation cancellation) {
        for (ScriptBatches.Batch batch : query.batches()) {
            linesBefore = batch.firstLine() - 1;
            for (int i = 0; i < batch.times() && !cancellation.isCancelled(); i++) {
                session.runBatch(batch.sql(), this, cancellation);
            }
        }
    }

    @Override
    public void columns(List<Column> columns) {
        observer.resultBegan(columns);
        types = columns.stream().map(Column::type).toList();
        if (query.csv()) {
            csv = Format.CSV.start(
                    new PrintWriter(unsentCsv),
                    columns.stream().map(Column::name).toList(),
                    false);
        }
        ObjectNode event = event("columns");
        ArrayNode described = event.putArray("columns");
        for (Column column : columns) {
            described
                    .addObject()
                    .put("name", column.name())
                    .put("type", column.type().toString());
        }
        send(event);
    }

    @Override
    public void rows(RowChunk chunk) {
        MemoryContext.current().needWorkspace(BYTES_PER_BYTE_OF_ROW * chunk.longestRow());
        for (int next = 0; next < chunk.size(); ) {
            ArrayNode rows = JSON.arrayNode();
            for (long characters = 0; next < chunk.size() && characters < CHARACTERS_PER_EVENT; next++) {
                List<Cell> cells = new ArrayList<>(types.size());
                for (int i = 0; i < types.size(); i++) {
                    cells.add(Cell.of(types.get(i), chunk.columns().get(i).valueAt(next)));
                    characters += cells.get(i).text().length() + 1;
                }
                if (observer.row(cells)) {
                    ArrayNode row = rows.addArray();
                    cells.forEach(cell -> row.add(cell.kind() == Cell.Kind.NULL ? null : cell.text()));
                }
                if (csv != null) {
                    csv.row(cells);
                }
            }
            send(query.rows() ? event("rows").set("rows", rows) : event("rows"));
        }
    }

    @Override
    public void statementDone(Command command, OptionalLong rowCount) {
        if (!types.isEmpty() || rowCount.isPresent()) {
            ObjectNode done = event("done").put("rowCount", rowCount.isPresent() ? rowCount.getAsLong() : null);
            if (!types.isEmpty()) {
                observer.resultIsWhole(done);
            }
            types = List.of();
            send(done);
        }
    }

    @Override
    public void resultCut() {
        forgetResult();
        send(event("cut"));
    }

    /** It is sent after a cancel too, as it may tell why the server stopped the request. */
    @Override
    public void error(SqlException error) {
        forgetResult();
        boolean inModule = !error.procedure().isEmpty();
        write(event("error")
                .put("number", error.number())
                .put("severity", error.severity())
                .put("procedure", inModule ? error.procedure() : null)
                .put("line", inModule ? error.line() : linesBefore + error.line())
                .put("text", error.getMessage()));
    }

    @Override
    public void message(int number, int severity, int state, String text, int line) {
        send(event("message").put("text", text));
    }

    @Override
    public void databaseChanged(String from, String to, Collation collation) {
        send(event("database").put("name", to));
    }

    @Override
    public void transactionChanged(TransactionEvent event) {
        observer.transactionChanged(event);
    }

    @Override
    public Duration waitingForClient() {
        return stream.waited();
    }

    /** Without this last line, the reply was cut off. */
    public void end() {
        // If the server had a reason to stop it, the client has had that as an error.
        if (stream.cancellation().isCancelled()
                && stream.cancellation().reason().isEmpty()) {
            stream.abort();
        } else {
            write(event("end"));
        }
    }

    private void forgetResult() {
        types = List.of();
        unsentCsv.getBuffer().setLength(0);
    }

    public static ObjectNode event(String type) {
        return JSON.objectNode().put("type", type);
    }

    private void send(ObjectNode event) {
        stream.cancellation().throwIfCancelled();
        if (!unsentCsv.getBuffer().isEmpty()) {
            event.put("csv", unsentCsv.toString());
            unsentCsv.getBuffer().setLength(0);
        }
        write(event);
    }

    public void write(ObjectNode event) {
        stream.send((event + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
