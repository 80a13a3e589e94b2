package io.lakeport.wire.tds.request;

import io.lakeport.session.api.Argument;
import io.lakeport.session.api.BulkRows;
import io.lakeport.wire.tds.packet.Message;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.Packet;
import io.lakeport.wire.tds.packet.TdsDialect;
import java.util.List;

/** What a signed-in client asks for. */
public sealed interface TdsRequest {
    record Batch(String sql) implements TdsRequest {}

    /** One message may hold many calls, as JDBC's batches do. */
    record Calls(List<Call> calls) implements TdsRequest {}

    record Bulk(BulkRows rows) implements TdsRequest {}

    record Call(String procedure, List<Argument> arguments) {}

    /** @throws io.lakeport.tsql.error.SqlException if the message is faulty or refused; the connection stays usable */
    static TdsRequest decode(Message message, TdsDialect dialect) {

        MessageReader in = message.reader();
        if (message.type() == Packet.BULK_LOAD) {
            return new Bulk(BulkDecoder.decode(in, dialect));
        } else if (dialect.since72()) {
            // ALL_HEADERS names the transaction, and a session has only one.
            in.skip(in.uint32() - 4);
        }
        return switch (message.type()) {
            case Packet.SQL_BATCH -> new Batch(MessageReader.utf16(in.rest()));
            case Packet.RPC -> new Calls(new CallDecoder(in, dialect, message.memory()).readAll());
            case Packet.TRANSACTION -> new Batch(new TransactionDecoder(in).toSql());
            default -> throw MessageReader.malformed("message type " + message.type() + " is not a request");
        };
    }
}
