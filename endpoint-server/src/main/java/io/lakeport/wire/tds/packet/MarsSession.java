package io.lakeport.wire.tds.packet;

import io.lakeport.tsql.memory.MemoryContext;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One of the sessions that share a connection with MARS (MC-SMP). Each has a window of its own, so a result that the client
 * leaves open waits here while the others go on. Workers write to it, and the event loop sends.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline, which closes the connection.
public final class MarsSession implements Outlet {
    static final int MARK = 0x53;
    static final int HEADER_BYTES = 16;
    static final int SYN = 0x01;
    static final int ACK = 0x02;
    static final int FIN = 0x04;
    static final int DATA = 0x08;

    private static final int FIRST_WINDOW = 4;
    private static final int WINDOW = 64;
    private static final int ROOM_BYTES = 64 << 10;

    private final Channel channel;
    private final int id;
    private final MemoryContext memory;
    private final Queue<ByteBuf> backlog = new ArrayDeque<>();
    private long backlogBytes;
    private long countedBytes;
    private boolean isClosed;
    private Runnable onRoom = () -> {};

    // Sequence numbers wrap round, so only their differences are compared.
    private int sent;
    private int sendUpTo;
    private int received;
    private int receiveUpTo = FIRST_WINDOW;

    MarsSession(Channel channel, int id, int window, MemoryContext memory) {
        this.channel = channel;
        this.id = id;
        this.memory = memory;
        sendUpTo = window;
    }

    /** Call on the event loop, which also runs the action. */
    public void onRoom(Runnable action) {
        onRoom = action;
    }

    @Override
    public synchronized void write(ByteBuf packet) {
        if (isClosed) {
            packet.release();
        } else {
            backlog.add(packet);
            backlogBytes += packet.readableBytes();
        }
    }

    @Override
    public void flush() {
        channel.eventLoop().execute(this::send);
    }

    public synchronized boolean hasRoom() {
        return backlogBytes < ROOM_BYTES;
    }

    public synchronized boolean isClosed() {
        return isClosed;
    }

    /**
     * Counts what the client has not taken against its login.
     *
     * @throws SqlException if that is too much
     */
    public synchronized void countBacklog() {
        if (!isClosed) {
            memory.add(backlogBytes - countedBytes);
            countedBytes = backlogBytes;
        }
    }

    void windowMoved(int upTo) {
        sendUpTo = upTo;
        send();
    }

    void packetArrived(int sequence) {
        received = sequence;
        if (receiveUpTo - received < WINDOW / 2 && channel.isWritable()) {
            channel.writeAndFlush(header(ACK, 0));
        }
    }

    synchronized void close() {
        isClosed = true;
        backlog.forEach(ByteBuf::release);
        backlog.clear();
        backlogBytes = 0;
        countedBytes = 0;
        memory.close();
        if (channel.isWritable()) {
            channel.writeAndFlush(header(FIN, 0));
        }
    }

    private void send() {
        for (ByteBuf packet = next(); packet != null; packet = next()) {
            sent++;
            // In one buffer, because drivers want it in one TLS record.
            channel.write(header(DATA, packet.readableBytes()).writeBytes(packet), channel.voidPromise());
            packet.release();
        }
        channel.flush();
        onRoom.run();
    }

    private synchronized @Nullable ByteBuf next() {
        ByteBuf packet = sendUpTo - sent > 0 ? backlog.poll() : null;
        if (packet != null) {
            backlogBytes -= packet.readableBytes();
            if (countedBytes > backlogBytes) {
                countBacklog();
            }
        }
        return packet;
    }

    private ByteBuf header(int kind, int length) {
        receiveUpTo = received + WINDOW;
        return channel.alloc()
                .heapBuffer(HEADER_BYTES + length)
                .writeByte(MARK)
                .writeByte(kind)
                .writeShortLE(id)
                .writeIntLE(HEADER_BYTES + length)
                .writeIntLE(sent)
                .writeIntLE(receiveUpTo);
    }
}
