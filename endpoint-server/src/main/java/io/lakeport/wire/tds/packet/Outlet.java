package io.lakeport.wire.tds.packet;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;

/** Where the packets of a reply go. */
public interface Outlet {
    void write(ByteBuf packet);

    void flush();

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline, which closes the connection.
    static Outlet of(Channel channel) {
        return new Outlet() {
            @Override
            public void write(ByteBuf packet) {
                channel.write(packet, channel.voidPromise());
            }

            @Override
            public void flush() {
                channel.flush();
            }
        };
    }
}
