package io.lakeport.wire.tds;

import static java.util.Objects.requireNonNull;

import io.lakeport.session.api.Response;
import io.lakeport.session.api.Response.BaseColumn;
import io.lakeport.session.api.Response.TransactionEvent;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.wire.tds.packet.MessageWriter;
import io.lakeport.wire.tds.token.BrowseInfo;
import io.lakeport.wire.tds.token.ColumnMetadata;
import io.lakeport.wire.tds.token.CursorColumns;
import io.lakeport.wire.tds.token.Done;
import io.lakeport.wire.tds.token.Done.Scope;
import io.lakeport.wire.tds.token.EnvironmentChange;
import io.lakeport.wire.tds.token.Notice;
import io.lakeport.wire.tds.token.ReturnStatus;
import io.lakeport.wire.tds.token.ReturnValue;
import io.lakeport.wire.tds.token.TdsToken;
import io.lakeport.wire.tds.type.RowEncoder;
import io.lakeport.wire.tds.type.WireCollation;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what one request produces into tokens. After a cancel, the calls that bring data throw, while those that wind
 * the request up do not, so the client still learns of a changed database or transaction.
 */
final class Reply implements Response {
    private static final Logger LOG = LoggerFactory.getLogger(Reply.class);
    private static final int SEND_BYTES = 64 << 10;
    private static final int EXECUTE = 0xE0;

    private final Client client;
    private final Cancellation cancellation;
    private final MessageWriter writer;
    private final ByteBuf out;
    private final MemoryContext memory;
    private List<Column> resultColumns = List.of();
    private @Nullable RowEncoder result;
    /** Held back, because only what follows tells whether it is the last. */
    private @Nullable Done pending;

    private boolean answersCall;
    private boolean hasToldWhy;
    private int procedureDepth;

    /** A reply without rows. */
    Reply(Client client, Cancellation cancellation) {
        this(client, cancellation, MemoryContext.UNCOUNTED);
    }

    Reply(Client client, Cancellation cancellation, MemoryContext memory) {
        this.memory = memory;
        this.client = client;
        this.cancellation = cancellation;
        writer = client.newMessage();
        out = writer.buffer();
    }

    /** Our own faults go to the log, and the client gets only a reference to them. */
    static SqlException asClientError(Throwable failure) {
        if (failure instanceof SqlException error) {
            return error;
        }
        String reference = UUID.randomUUID().toString().substring(0, 8);
        LOG.error("Internal error {}", reference, failure);
        return failure instanceof OutOfMemoryError
                ? ServerError.OUT_OF_MEMORY.with()
                : ServerError.INTERNAL.with(reference);
    }

    @Override
    public void columns(List<Column> columns) {
        cancellation.throwIfCancelled();
        ColumnMetadata metadata = new ColumnMetadata(columns, client.dialect());
        write(metadata);
        resultColumns = columns;
        result = metadata.rowEncoder();
    }

    @Override
    public void baseColumns(Map<Integer, BaseColumn> byIndex) {
        write(new BrowseInfo(resultColumns, byIndex));
    }

    @Override
    public void cursorColumns(List<Column> columns) {
        columns(columns);
        write(new CursorColumns(columns.size()));
    }

    @Override
    public boolean takesPlans() {
        return true;
    }

    @Override
    public void rows(RowChunk chunk) {
        RowEncoder encoder = requireNonNull(result, "rows without columns");
        memory.needWorkspace(encoder.workspace(chunk));
        for (int row = 0; row < chunk.size(); ) {
            row += encoder.write(out, chunk, row);
            if (out.readableBytes() >= SEND_BYTES) {
                send();
                cancellation.throwIfCancelled();
            }
        }
        send();
        cancellation.throwIfCancelled();
    }

    @Override
    public void statementDone(Command command, OptionalLong rowCount) {
        cancellation.throwIfCancelled();
        int code = switch (command) {
            case SELECT -> 0xC1;
            case INSERT -> 0xC3;
            case DELETE -> 0xC4;
            case UPDATE -> 0xC5;
            case OTHER -> 0;
        };
        hold(new Done(scope(), 0, code, rowCount));
    }

    @Override
    public void error(SqlException error) {
        if (tellWhyStopped()) {
            return;
        }
        // A client that cancelled expects no error for it.
        if (!cancellation.isCancelled()) {
            write(Notice.of(error));
        }
        hold(new Done(scope(), Done.ERROR, 0, OptionalLong.empty()));
    }

    @Override
    public void message(int number, int severity, int state, String text, int line) {
        cancellation.throwIfCancelled();
        write(new Notice(false, number, severity, state, text, "", line));
    }

    @Override
    public void databaseChanged(String from, String to, Collation collation) {
        tellWhyStopped();
        write(EnvironmentChange.database(from, to));
        write(EnvironmentChange.collation(WireCollation.of(collation, client.dialect())));
    }

    @Override
    public void transactionChanged(TransactionEvent event) {
        tellWhyStopped();
        if (client.dialect().since72()) {
            write(
                    event == TransactionEvent.BEGAN
                            ? EnvironmentChange.transactionBegan(client.nextTransaction())
                            : EnvironmentChange.transactionEnded(
                                    client.currentTransaction(), event == TransactionEvent.COMMITTED));
        }
    }

    @Override
    public void procedureBegan() {
        procedureDepth++;
    }

    @Override
    public void procedureEnded(int status, List<Output> outputs) {
        tellWhyStopped();
        if (--procedureDepth == 0) {
            write(new ReturnStatus(status));
            outputs.forEach(output -> write(new ReturnValue(output.position(), output.name(), output.value())));
            hold(new Done(Scope.PROCEDURE, 0, EXECUTE, OptionalLong.empty()));
        }
    }

    @Override
    public Duration waitingForClient() {
        return client.waitedFor();
    }

    void sessionWasReset() {
        if (client.dialect().since72()) {
            write(EnvironmentChange.RESET);
        }
    }

    /** One call of an RPC message starts. */
    void callBegins() {
        cancellation.throwIfCancelled();
        answersCall = true;
        if (pending != null) {
            pending = pending.with(Done.CALL_IN_BATCH);
        }
    }

    /** Reports a failure that ended the whole request. */
    void abort(Throwable failure) {
        procedureDepth = 0;
        error(asClientError(failure));
    }

    void finish() {
        tellWhyStopped();
        Done last = pending;
        if (last == null || last.scope() == Scope.STATEMENT_IN_PROCEDURE) {
            releasePending();
            last = new Done(answersCall ? Scope.PROCEDURE : Scope.STATEMENT, 0, 0, OptionalLong.empty());
        }
        client.awaitRoom(cancellation);
        last.writeTo(out, client.dialect());
        writer.finish();
    }

    void finishWith(int status) {
        hold(Done.of(status));
        finish();
    }

    /**
     * Whether the server has stopped the request. The reason must come before any token that winds it up, which a
     * driver would take for the end of the rows.
     */
    private boolean tellWhyStopped() {
        SqlException reason = cancellation.reason().orElse(null);
        if (reason != null && !hasToldWhy) {
            hasToldWhy = true;
            write(Notice.of(reason));
            hold(new Done(scope(), Done.ERROR, 0, OptionalLong.empty()));
        }
        return reason != null;
    }

    private Scope scope() {
        return procedureDepth > 0 ? Scope.STATEMENT_IN_PROCEDURE : answersCall ? Scope.PROCEDURE : Scope.STATEMENT;
    }

    private void hold(Done done) {
        releasePending();
        pending = done;
        result = null;
        send();
    }

    private void releasePending() {
        if (pending != null) {
            pending.with(Done.MORE).writeTo(out, client.dialect());
            pending = null;
        }
    }

    private void write(TdsToken token) {
        releasePending();
        int start = out.writerIndex();
        try {
            token.writeTo(out, client.dialect());
        } catch (RuntimeException e) {
            out.writerIndex(start);
            throw e;
        }
        send();
    }

    private void send() {
        client.awaitRoom(cancellation);
        writer.sendFullPackets();
    }
}
