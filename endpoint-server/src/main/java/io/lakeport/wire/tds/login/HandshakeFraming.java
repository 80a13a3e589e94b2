package io.lakeport.wire.tds.login;

import io.lakeport.wire.tds.packet.Packet;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.CombinedChannelDuplexHandler;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Before TDS 8, the TLS handshake travels inside PRELOGIN packets. This adds and strips their headers, and leaves the
 * pipeline at the client's first bare TLS record: the server sends no data before that.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline, which closes the connection.
final class HandshakeFraming extends CombinedChannelDuplexHandler<ByteToMessageDecoder, ChannelOutboundHandlerAdapter> {
    HandshakeFraming() {
        init(new Unwrapping(), new Wrapping());
    }

    private final class Unwrapping extends ByteToMessageDecoder {
        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            if (in.getUnsignedByte(in.readerIndex()) != Packet.PRELOGIN) {
                context.pipeline().remove(HandshakeFraming.this);
                return;
            }
            int size = Packet.completeSize(in);
            if (size > 0) {
                out.add(in.skipBytes(Packet.HEADER_BYTES).readRetainedSlice(size - Packet.HEADER_BYTES));
            }
        }
    }

    /** Gathers the records of one flight into one message. */
    private static final class Wrapping extends ChannelOutboundHandlerAdapter {
        private final ByteBuf flight = Unpooled.buffer();

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            ByteBuf records = (ByteBuf) message;
            flight.writeBytes(records);
            records.release();
            promise.trySuccess();
        }

        @Override
        public void flush(ChannelHandlerContext context) {
            for (int number = 1; flight.isReadable(); number++) {
                int length = Math.min(flight.readableBytes(), Packet.DEFAULT_SIZE - Packet.HEADER_BYTES);
                boolean last = length == flight.readableBytes();
                context.write(
                        Packet.write(context.alloc().buffer(), Packet.PRELOGIN, last, 0, number, flight, length),
                        context.voidPromise());
            }
            flight.clear();
            context.flush();
        }
    }
}
