package io.lakeport.http;

import io.lakeport.result.Cancellation;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.time.Duration;

/** The body of a reply that is sent as it is made, at its client's pace. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ReplyStream implements AutoCloseable {
    private final Channel channel;
    private final Duration patience;
    private final Cancellation cancellation = new Cancellation();
    private final ChannelFutureListener onClose = closed -> cancellation.cancel();

    ReplyStream(Channel channel, Duration patience) {
        this.channel = channel;
        this.patience = patience;
        channel.closeFuture().addListener(onClose);
    }

    /** Cancelled when the connection ends. */
    Cancellation cancellation() {
        return cancellation;
    }

    /** Waits until the bytes are out. A client that does not take them in time loses its connection. */
    void send(byte[] bytes) {
        ChannelFuture sent = channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(bytes)));
        if (!sent.awaitUninterruptibly(patience.toMillis()) || !sent.isSuccess()) {
            abort();
        }
    }

    /** Ends the connection, so that the client cannot take the reply for whole. Any thread may call it. */
    void abort() {
        channel.close();
        cancellation.cancel();
    }

    @Override
    public void close() {
        channel.closeFuture().removeListener(onClose);
    }
}
