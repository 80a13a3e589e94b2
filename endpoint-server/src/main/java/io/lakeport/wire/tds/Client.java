package io.lakeport.wire.tds;

import io.lakeport.tsql.result.Cancellation;
import io.lakeport.wire.tds.packet.MessageWriter;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.channel.Channel;
import java.time.Duration;

/** The far end of a signed-in connection: what it understands, and whether it keeps up. */
final class Client {
    private final Channel channel;
    private final TdsDialect dialect;
    private final int packetSize;
    private final int spid;
    private long transactions;
    private volatile boolean isWaitedFor;
    private volatile long waitedForSince;

    Client(Channel channel, TdsDialect dialect, int packetSize, int spid) {
        this.channel = channel;
        this.dialect = dialect;
        this.packetSize = packetSize;
        this.spid = spid;
    }

    TdsDialect dialect() {
        return dialect;
    }

    MessageWriter newMessage() {
        return new MessageWriter(channel, packetSize, spid);
    }

    /** The descriptor of a new transaction, which is never 0. */
    long nextTransaction() {
        return ++transactions;
    }

    long currentTransaction() {
        return transactions;
    }

    /** Blocks until the client has taken enough of what was sent, has gone, or has cancelled. */
    void awaitRoom(Cancellation cancellation) {
        if (channel.isWritable()) {
            return;
        }
        waitedForSince = System.nanoTime();
        isWaitedFor = true;
        Cancellation.Registration registration = cancellation.onCancel(this::wake);
        try (registration) {
            waitWhileFull(cancellation);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancellation.cancel();
        } finally {
            isWaitedFor = false;
        }
    }

    Duration waitedFor() {
        return isWaitedFor ? Duration.ofNanos(System.nanoTime() - waitedForSince) : Duration.ZERO;
    }

    private synchronized void waitWhileFull(Cancellation cancellation) throws InterruptedException {
        while (!channel.isWritable() && channel.isActive() && !cancellation.isCancelled()) {
            wait();
        }
    }

    /** Called when one of the conditions of {@link #awaitRoom} has changed. */
    synchronized void wake() {
        notifyAll();
    }
}
