package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.wire.tds.packet.MarsDecoder;
import io.lakeport.wire.tds.packet.MarsSession;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The frames are those of MC-SMP 2.2. */
class MarsTest {
    private static final String OPEN = "53 01 0100 10000000 00000000 04000000";
    private static final String REQUEST = "53 08 0100 19000000 01000000 04000000  01 01 0009 0000 01 00 AA";

    private final List<MarsSession> sessions = new ArrayList<>();
    private final EmbeddedChannel channel =
            new EmbeddedChannel(new MarsDecoder(() -> MemoryContext.UNCOUNTED), new ChannelInboundHandlerAdapter() {
                @Override
                public void userEventTriggered(ChannelHandlerContext context, Object event) {
                    sessions.add((MarsSession) event);
                }
            });

    @Test
    void sendsNoMoreThanTheWindowAllows() {
        receive(OPEN + REQUEST);
        assertThat(ByteBufUtil.hexDump(channel.<ByteBuf>readInbound())).isEqualTo("0101000900000100aa");
        channel.releaseOutbound();

        MarsSession session = sessions.get(0);
        for (int i = 0; i < 7; i++) {
            session.write(Unpooled.buffer().writeByte(i));
        }
        session.flush();
        channel.runPendingTasks();
        assertThat(channel.outboundMessages()).hasSize(4);
        assertThat(ByteBufUtil.hexDump(channel.<ByteBuf>readOutbound())).startsWith("530801001100000001000000");

        receive("53 02 0100 10000000 01000000 06000000");
        assertThat(channel.outboundMessages()).hasSize(5);
        receive("53 04 0100 10000000 01000000 06000000");
        assertThat(session.isClosed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                REQUEST,
                OPEN + OPEN,
                "54 01 0100 10000000 00000000 04000000",
                "53 01 0100 0F000000 00000000 04000000",
                "53 01 0100 FFFFFF7F 00000000 04000000",
                OPEN + "53 08 0100 10000000 01000000 04000000",
                OPEN + "53 08 0100 18000000 01000000 04000000  01 01 0009 0000 01 00"
            })
    void refusesFaultyFrames(String frames) {
        assertThatThrownBy(() -> receive(frames)).hasRootCauseInstanceOf(SqlException.class);
    }

    private void receive(String hex) {
        channel.writeInbound(Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex.replace(" ", ""))));
    }
}
