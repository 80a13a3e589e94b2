package io.lakeport.wire.tds.packet;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import org.jspecify.annotations.Nullable;

/**
 * A client's message, joined from its packets.
 *
 * @param type one of {@link Packet}'s types
 * @param reset whether a connection pool asks for a fresh session first
 * @param withdrawn whether the client cancelled while it was still sending
 * @param refusal why its payload was dropped
 * @param memory counts the message and its reply, until whoever takes the message closes it
 */
public record Message(
        int type,
        Reset reset,
        boolean withdrawn,
        @Nullable SqlException refusal,
        byte[] payload,
        MemoryContext memory) {
    public enum Reset {
        NONE,
        WHOLE,
        /** .NET asks for this when a connection comes out of its pool within a {@code TransactionScope}. */
        KEEPING_TRANSACTION;

        static Reset of(int status) {
            return (status & Packet.RESET) != 0
                    ? WHOLE
                    : (status & Packet.RESET_KEEPING_TRANSACTION) != 0 ? KEEPING_TRANSACTION : NONE;
        }
    }

    public MessageReader reader() {
        if (refusal != null) {
            throw refusal;
        }
        return new MessageReader(payload);
    }
}
