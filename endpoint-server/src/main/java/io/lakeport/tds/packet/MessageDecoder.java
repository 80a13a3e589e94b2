package io.lakeport.tds.packet;

import io.lakeport.error.LimitError;
import io.lakeport.error.SqlException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.concurrent.Future;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Joins packets into messages, and bounds their size. Who takes a message releases its room. */
public final class MessageDecoder extends ByteToMessageDecoder {
    private static final int BETWEEN_MESSAGES = -1;

    private final RequestRoom room;
    private boolean signedIn;
    private ByteArrayOutputStream payload = new ByteArrayOutputStream();
    private int type = BETWEEN_MESSAGES;
    private boolean reset;
    private long bytesSeen;
    private @Nullable SqlException refusal;
    private @Nullable Future<?> deadline;

    public MessageDecoder(RequestRoom room) {
        this.room = room;
    }

    /** Lifts the size limit to that of a request. */
    public void signedIn() {
        signedIn = true;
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
            reset = (status & Packet.RESET) != 0;
        } else if (type != packet.getUnsignedByte(0)) {
            throw MessageReader.malformed("the packets of one message differ in type");
        }
        bytesSeen += size;
        if (bytesSeen > RequestRoom.OWN_BYTES) {
            noteLarge(context);
        }
        append(packet.skipBytes(Packet.HEADER_BYTES));
        if ((status & Packet.LAST) != 0) {
            out.add(new Message(type, reset, (status & Packet.IGNORE) != 0, refusal, payload.toByteArray()));
            startAnew();
        }
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        room.release(payload.size());
        startAnew();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the close.
    private void noteLarge(ChannelHandlerContext context) {
        if (!signedIn) {
            throw MessageReader.malformed("the login is too large");
        } else if (deadline == null) {
            deadline = context.executor()
                    .schedule(() -> context.close(), room.limits().stallTime().toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** The client reads no answer until it has sent everything, so the rest of a refused request is taken and dropped. */
    private void append(ByteBuf bytes) {
        if (bytesSeen > room.limits().size()) {
            if (refusal == null || !refusal.is(LimitError.REQUEST_SIZE)) {
                refuse(LimitError.REQUEST_SIZE.beyond(room.limits().size()));
            }
        } else if (refusal == null) {
            if (room.grow(payload.size(), (long) payload.size() + bytes.readableBytes())) {
                payload.writeBytes(ByteBufUtil.getBytes(bytes));
            } else {
                refuse(LimitError.NO_ROOM_FOR_REQUEST.with());
            }
        }
    }

    private void refuse(SqlException reason) {
        refusal = reason;
        room.release(payload.size());
        payload = new ByteArrayOutputStream();
    }

    private void startAnew() {
        payload = new ByteArrayOutputStream();
        type = BETWEEN_MESSAGES;
        bytesSeen = 0;
        refusal = null;
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }
}
