package io.lakeport.wire.http;

import io.lakeport.tsql.result.Cancellation;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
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
    public Cancellation cancellation() {
        return cancellation;
    }

    /** Waits until the bytes are out, or until a cancel. A client that is too slow loses its connection. */
    public void send(byte[] bytes) {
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

    /** For a writer of files, which it stops once the client has gone. */
    public OutputStream asOutput() {
        return new OutputStream() {
            @Override
            public void write(int one) {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) {
                cancellation.throwIfCancelled();
                send(Arrays.copyOfRange(bytes, start, start + length));
            }
        };
    }

    /** How long {@link #send} has been waiting now. Any thread may ask. */
    Duration waited() {
        OptionalLong since = sendingSince;
        return since.isPresent() ? Duration.ofNanos(System.nanoTime() - since.getAsLong()) : Duration.ZERO;
    }

    /** Ends the connection, so that the client cannot take the reply for whole. Any thread may call it. */
    public void abort() {
        channel.close();
        cancellation.cancel();
    }

    @Override
    public void close() {
        channel.closeFuture().removeListener(onClose);
    }
}
