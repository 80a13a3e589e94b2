package io.lakeport.wire.tds;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a connection whose bytes make no sense any more, or whose socket broke. */
@SuppressWarnings("FutureReturnValueIgnored")
final class CloseOnFailure extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(CloseOnFailure.class);

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the connection from {}", context.channel().remoteAddress(), cause);
        context.close();
    }
}
