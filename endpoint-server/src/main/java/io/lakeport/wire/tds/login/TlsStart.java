package io.lakeport.wire.tds.login;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** The two ways in which TLS starts: at the first byte (TDS 8), or after PRELOGIN. */
public record TlsStart(SSLContext context) {
    private static final int HANDSHAKE_RECORD = 0x16;
    private static final String TDS_8 = "tds/8.0";

    /** A handler for the front of a new connection, which starts TLS if the client opens with it. */
    public ByteToMessageDecoder atFirstByte() {
        return new ByteToMessageDecoder() {
            @Override
            protected void decode(ChannelHandlerContext handler, ByteBuf in, List<Object> out) {
                if (in.getUnsignedByte(in.readerIndex()) == HANDSHAKE_RECORD) {
                    SslHandler tls = handler("TLSv1.3", "TLSv1.2");
                    tls.engine()
                            .setHandshakeApplicationProtocolSelector(
                                    (engine, offered) -> offered.contains(TDS_8) ? TDS_8 : "");
                    handler.pipeline().addAfter(handler.name(), null, tls);
                }
                handler.pipeline().remove(this);
            }
        };
    }

    /** Most drivers fail if TLS 1.3 is on offer here. */
    public void afterPrelogin(ChannelPipeline pipeline) {
        pipeline.addFirst(new HandshakeFraming(), handler("TLSv1.2"));
    }

    private SslHandler handler(String... protocols) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(protocols);
        SslHandler handler = new SslHandler(engine);
        // One packet in each record, as drivers get from SQL Server.
        handler.setWrapDataSize(0);
        // The login's own time limit covers the handshake.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }
}
