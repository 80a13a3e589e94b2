package io.lakeport.wire.tds.packet;

import io.lakeport.config.Limits;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.memory.MemoryContext;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.concurrent.Future;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins packets into messages, and bounds their size.  */
public final class MessageDecoder extends ByteToMessageDecoder {
    private static final int BETWEEN_MESSAGES = -1;

    /** The largest login that MS-TDS allows. A larger request has a deadline. */
    private static final int LARGE = 128 << 10;

    /** The buffer doubles as it grows, and is then copied and decoded. */
    private static final int COPIES = 3;

    private final Limits.Requests limits;
    private @Nullable Supplier<MemoryContext> login;
    private MemoryContext memory = MemoryContext.UNCOUNTED;
    private ByteArrayOutputStream payload = new ByteArrayOutputStream();
    private int type = BETWEEN_MESSAGES;
    private Message.Reset reset = Message.Reset.NONE;
    private long bytesSeen;
    private @Nullable SqlException refusal;
    private @Nullable Future<?> deadline;

    public MessageDecoder(Limits.Requests limits) {
        this.limits = limits;
    }

    /** Lifts the size limit to that of a request, and counts each further message against the login. */
    public void signedIn(Supplier<MemoryContext> opener) {
        login = opener;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int size = Packet.completeSize(in);
        if (size == 0) {
            return;
        }
        ByteBuf packet = in.readSlice(size);
        int status = packet.getUnsignedByte(1);
        if (type == BETWEEN_MESSAGES) {
            type = packet.getUnsignedByte(0);
            reset = Message.Reset.of(status);
            memory = login == null ? MemoryContext.UNCOUNTED : login.get();
        } else if (type != packet.getUnsignedByte(0)) {
            throw MessageReader.malformed("the packets of one message differ in type");
        }
        bytesSeen += size;
        if (bytesSeen > LARGE) {
            noteLarge(context);
        }
        append(packet.skipBytes(Packet.HEADER_BYTES));
        if ((status & Packet.LAST) != 0) {
            out.add(new Message(type, reset, (status & Packet.IGNORE) != 0, refusal, payload.toByteArray(), memory));
            startAnew();
        }
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        memory.close();
        startAnew();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the close.
    private void noteLarge(ChannelHandlerContext context) {
        if (login == null) {
            throw MessageReader.malformed("the login is too large");
        } else if (deadline == null) {
            deadline = context.executor()
                    .schedule(() -> context.close(), limits.stallTime().toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** The client reads no answer until it has sent everything, so the rest of a refused request is taken and dropped. */
    private void append(ByteBuf bytes) {
        if (bytesSeen > limits.size()) {
            if (refusal == null || !refusal.is(LimitError.REQUEST_SIZE)) {
                refuse(LimitError.REQUEST_SIZE.beyond(limits.size()));
            }
        } else if (refusal == null) {
            try {
                memory.add((long) COPIES * bytes.readableBytes());
                payload.writeBytes(ByteBufUtil.getBytes(bytes));
            } catch (SqlException noRoom) {
                refuse(noRoom);
            }
        }
    }

    private void refuse(SqlException reason) {
        refusal = reason;
        memory.add((long) -COPIES * payload.size());
        payload = new ByteArrayOutputStream();
    }

    private void startAnew() {
        payload = new ByteArrayOutputStream();
        memory = MemoryContext.UNCOUNTED;
        type = BETWEEN_MESSAGES;
        bytesSeen = 0;
        refusal = null;
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }
}
