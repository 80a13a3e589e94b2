package io.lakeport.wire.http;

import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.wire.network.Listener;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Serves routes: over TLS, and to connections that arrive on a loopback address in plain HTTP too. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HttpServer implements AutoCloseable {
    static final int MAX_BODY_BYTES = 1 << 20;
    /** A token that lists many groups is longer than the usual 8 KiB. */
    static final int MAX_HEADER_BYTES = 32 << 10;

    private final Listener listener;
    private final Routes routes;
    private final SSLContext tls;
    private final Limits limits;
    private final Semaphore places;
    private final ExecutorService workers = WorkerThreads.named("http");

    /** @param idleTime how long a client may take to send a whole request, or to read the next part of a reply */
    record Limits(int connections, Duration idleTime) {}

    /** Starts to accept the listener's clients. */
    public HttpServer(Listener listener, Routes routes, SSLContext tls) {
        this(listener, routes, tls, new Limits(500, Duration.ofMinutes(1)));
    }

    HttpServer(Listener listener, Routes routes, SSLContext tls, Limits limits) {
        this.listener = listener;
        this.routes = routes;
        this.tls = tls;
        this.limits = limits;
        places = new Semaphore(limits.connections());
        listener.accept(this::accept);
    }

    private void accept(SocketChannel channel) {
        boolean encrypted = !channel.localAddress().getAddress().isLoopbackAddress();
        if (encrypted) {
            SSLEngine engine = tls.createSSLEngine();
            engine.setUseClientMode(false);
            channel.pipeline().addLast(new SslHandler(engine));
        }
        if (!places.tryAcquire()) {
            turnAway(channel);
            return;
        }
        channel.closeFuture().addListener(closed -> places.release());
        if (!encrypted) {
            channel.pipeline()
                    .addLast(new OptionalSslHandler(new JdkSslContext(
                            tls, false, null, IdentityCipherSuiteFilter.INSTANCE, null, ClientAuth.NONE, null, false)));
        }
        String address = channel.remoteAddress().getAddress().getHostAddress();
        Supplier<HttpRequest.Client> client =
                () -> new HttpRequest.Client(address, channel.pipeline().get(SslHandler.class) != null);
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES)),
                        new HttpServerKeepAliveHandler(),
                        new HttpObjectAggregator(MAX_BODY_BYTES),
                        // Behind the aggregator it sees only whole requests, so a trickle of bytes counts as idle.
                        new IdleStateHandler(0, 0, limits.idleTime().toMillis(), TimeUnit.MILLISECONDS),
                        new HttpExchange(routes, workers, client, limits.idleTime()));
    }

    private void turnAway(SocketChannel channel) {
        channel.pipeline().addLast(new HttpResponseEncoder());
        channel.writeAndFlush(HttpExchange.response(HttpReply.text(
                        503, "The server has its " + limits.connections() + " HTTP connections. Try again later.")
                .with("Connection", "close")));
        // Closing before the request has been read would reset the connection, and the reply would be lost.
        channel.eventLoop().schedule(() -> channel.close(), 1, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        listener.close();
        workers.shutdownNow();
    }
}
