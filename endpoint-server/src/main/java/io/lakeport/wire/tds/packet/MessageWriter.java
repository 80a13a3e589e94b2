package io.lakeport.wire.tds.packet;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;

/** Cuts one reply into packets as it grows. It never blocks; the caller decides when the client is too far behind. */
public final class MessageWriter {
    private final Channel channel;
    private final Outlet outlet;
    private final int capacity;
    private final int spid;
    private final ByteBuf unsent = Unpooled.buffer(512);
    private int packets;

    public MessageWriter(Channel channel, int packetSize, int spid) {
        this(channel, Outlet.of(channel), packetSize, spid);
    }

    public MessageWriter(Channel channel, Outlet outlet, int packetSize, int spid) {
        this.channel = channel;
        this.outlet = outlet;
        this.capacity = packetSize - Packet.HEADER_BYTES;
        this.spid = spid;
    }

    /** Where the reply is appended. */
    public ByteBuf buffer() {
        return unsent;
    }

    /** Sends the packets that are full, but always keeps a byte back for the last one. */
    public void sendFullPackets() {
        if (unsent.readableBytes() > capacity) {
            writeFullPackets();
            outlet.flush();
            unsent.discardReadBytes();
        }
    }

    public void finish() {
        writeFullPackets();
        write(unsent.readableBytes(), true);
        outlet.flush();
    }

    private void writeFullPackets() {
        while (unsent.readableBytes() > capacity) {
            write(capacity, false);
        }
    }

    private void write(int length, boolean last) {
        ByteBuf packet = channel.alloc().heapBuffer(Packet.HEADER_BYTES + length);
        outlet.write(Packet.write(packet, Packet.REPLY, last, spid, ++packets, unsent, length));
    }
}
