package io.lakeport.wire.http;

import io.lakeport.tsql.result.Cancellation;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The body of a reply that is sent as it is made, at its client's pace. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ReplyStream implements AutoCloseable {
    private final Channel channel;
    private final Duration patience;
    private final Cancellation cancellation = new Cancellation();
    private final ChannelFutureListener onClose = closed -> cancellation.cancel();
    private volatile OptionalLong sendingSince = OptionalLong.empty();

    ReplyStream(Channel channel, Duration patience) {
        this.channel = channel;
        this.patience = patience;
        channel.closeFuture().addListener(onClose);
    }

    /** Cancelled when the connection ends. */
    Cancellation cancellation() {
        return cancellation;
    }

    /** Waits until the bytes are out, or until a cancel. A client that is too slow loses its connection. */
    void send(byte[] bytes) {
        CountDownLatch over = new CountDownLatch(1);
        channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(bytes)))
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE)
                .addListener(sent -> over.countDown());
        sendingSince = OptionalLong.of(System.nanoTime());
        Cancellation.Registration registration = cancellation.onCancel(over::countDown);
        try (registration) {
            if (!over.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                abort();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            abort();
        } finally {
            sendingSince = OptionalLong.empty();
        }
    }

    /** How long {@link #send} has been waiting now. Any thread may ask. */
    Duration waited() {
        OptionalLong since = sendingSince;
        return since.isPresent() ? Duration.ofNanos(System.nanoTime() - since.getAsLong()) : Duration.ZERO;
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
