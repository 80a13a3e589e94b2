package io.lakeport.wire.tds;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.wire.tds.packet.MarsSession;
import io.lakeport.wire.tds.packet.MessageWriter;
import io.lakeport.wire.tds.packet.Outlet;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The far end of a signed-in connection, or of one of its MARS sessions: what it understands, and whether it keeps up. */
final class Client {
    private final Channel channel;
    private final TdsDialect dialect;
    private final int packetSize;
    private final int spid;
    private final AtomicLong transactions;
    private final @Nullable MarsSession mars;
    private final BooleanSupplier holdsUpOthers;
    private Cancellation latest = new Cancellation();
    private Cancellation previous = latest;
    private int unreadCancels;
    private volatile boolean isWaitedFor;
    private volatile long waitedForSince;

    Client(Channel channel, TdsDialect dialect, int packetSize, int spid) {
        this.channel = channel;
        this.dialect = dialect;
        this.packetSize = packetSize;
        this.spid = spid;
        transactions = new AtomicLong();
        mars = null;
        holdsUpOthers = () -> false;
    }

    /** @param holdsUpOthers whether a request of the connection waits for the running one to end */
    Client(Client connection, MarsSession mars, BooleanSupplier holdsUpOthers) {
        channel = connection.channel;
        dialect = connection.dialect;
        packetSize = connection.packetSize;
        spid = connection.spid;
        transactions = connection.transactions;
        this.mars = mars;
        this.holdsUpOthers = holdsUpOthers;
    }

    /** Notes that a request has arrived, and returns what cancels it. */
    Cancellation newRequest() {
        previous = latest;
        latest = new Cancellation();
        return latest;
    }

    void cancel() {
        // A client that sent a request too early has two under way.
        previous.cancel();
        latest.cancel();
        wake();
    }

    /** Notes a cancel, and returns how many have come in a row while the client was behind. Each adds an answer. */
    int noteCancel() {
        unreadCancels = isBehind() ? unreadCancels + 1 : 0;
        return unreadCancels;
    }

    /** Whether much that was sent to it is still unread. */
    boolean isBehind() {
        return mars == null ? !channel.isWritable() : !mars.hasRoom();
    }

    TdsDialect dialect() {
        return dialect;
    }

    MessageWriter newMessage() {
        return new MessageWriter(channel, mars == null ? Outlet.of(channel) : mars, packetSize, spid);
    }

    /** The descriptor of a new transaction, which is never 0. */
    long nextTransaction() {
        return transactions.incrementAndGet();
    }

    long currentTransaction() {
        return transactions.get();
    }

    /**
     * Blocks until the client has taken enough of what was sent, has gone, or has cancelled. A session runs one request at a
     * time, so with MARS a reply that holds up another request goes on into memory.
     */
    void awaitRoom(Cancellation cancellation) {
        if (mustWait()) {
            block(cancellation);
        }
        if (mars != null && !mars.hasRoom()) {
            try {
                mars.countBacklog();
            } catch (SqlException noRoom) {
                cancellation.stop(noRoom);
            }
        }
    }

    private boolean mustWait() {
        return !channel.isWritable() || (mars != null && !mars.hasRoom() && !holdsUpOthers.getAsBoolean());
    }

    private void block(Cancellation cancellation) {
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
        while (mustWait() && channel.isActive() && !cancellation.isCancelled()) {
            wait();
        }
    }

    /** Called when one of the conditions of {@link #awaitRoom} has changed. */
    synchronized void wake() {
        notifyAll();
    }
}
