package io.lakeport.wire.tds.packet;

import io.lakeport.tsql.memory.MemoryContext;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the packets out of MARS's frames (MC-SMP 2.2). It fires a {@link MarsSession} as an event before each packet of that
 * session, and once more when it has closed.
 */
public final class MarsDecoder extends ByteToMessageDecoder {
    private static final int MOST_SESSIONS = 64;
    private static final int LARGEST_FRAME = MarsSession.HEADER_BYTES + 0xFFFF;

    private final Supplier<MemoryContext> login;
    private final Map<Integer, MarsSession> sessions = new HashMap<>();

    /** The session whose message has begun and not ended. */
    private @Nullable MarsSession sending;

    public MarsDecoder(Supplier<MemoryContext> login) {
        this.login = login;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() < MarsSession.HEADER_BYTES) {
            return;
        }
        int size = in.getIntLE(in.readerIndex() + 4);
        if (in.getUnsignedByte(in.readerIndex()) != MarsSession.MARK
                || size < MarsSession.HEADER_BYTES
                || size > LARGEST_FRAME) {
            throw MessageReader.malformed("a frame of MARS has no valid header");
        } else if (in.readableBytes() >= size) {
            take(context, in.readSlice(size));
        }
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        sessions.values().forEach(MarsSession::close);
    }

    private void take(ChannelHandlerContext context, ByteBuf frame) {
        int kind = frame.skipBytes(1).readUnsignedByte();
        int id = frame.readUnsignedShortLE();
        int sequence = frame.skipBytes(4).readIntLE();
        int window = frame.readIntLE();
        MarsSession session = sessions.get(id);
        if (kind == MarsSession.SYN && session == null && sessions.size() < MOST_SESSIONS) {
            sessions.put(id, new MarsSession(context.channel(), id, window, login.get()));
        } else if (session == null || kind == MarsSession.SYN) {
            throw MessageReader.malformed("session " + id + " of MARS is not open, or cannot be opened");
        } else if (kind == MarsSession.FIN) {
            sessions.remove(id);
            session.close();
            context.fireUserEventTriggered(session);
        } else {
            session.windowMoved(window);
            if (kind == MarsSession.DATA) {
                session.packetArrived(sequence);
                pass(context, session, frame);
            }
        }
    }

    private void pass(ChannelHandlerContext context, MarsSession session, ByteBuf packet) {
        if (!packet.isReadable() || Packet.completeSize(packet) != packet.readableBytes()) {
            throw MessageReader.malformed("a frame of MARS does not hold one packet");
        } else if (sending != null && !sending.equals(session)) {
            throw MessageReader.malformed("a message begins before another session's has ended");
        }
        sending = (packet.getUnsignedByte(packet.readerIndex() + 1) & Packet.LAST) == 0 ? session : null;
        context.fireUserEventTriggered(session);
        context.fireChannelRead(packet.retain());
    }
}
