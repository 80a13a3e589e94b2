package io.lakeport.wire.network;

import io.lakeport.config.StartException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/** A bound port. Clients wait in its backlog until {@link #accept} says what to do with them. */
public final class Listener implements AutoCloseable {
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(256 << 10, 512 << 10);

    private final EventLoopGroup loops;
    private final Channel channel;
    private volatile Consumer<SocketChannel> setUp = client -> {};

    /**
     * @param flag the command-line flag that chooses this port, for the error message
     * @throws StartException if the port cannot be had
     */
    public Listener(String host, int port, String flag, int threads) {
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new StartException("Cannot listen on '" + host + "': there is no such host.");
        }
        loops = new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory("network", true), NioIoHandler.newFactory());
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel client) {
                        probeWhenSilent(client);
                        setUp.accept(client);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        channel = bound.channel();
        if (!bound.isSuccess()) {
            close();
            throw new StartException(
                    "Cannot listen on " + host + ":" + port + ": "
                            + bound.cause().getMessage() + ". Choose another with " + flag + " or --host.",
                    bound.cause());
        }
    }

    public void accept(Consumer<SocketChannel> connectionSetUp) {
        setUp = connectionSetUp;
        channel.config().setAutoRead(true);
    }

    /** Returns when every event loop has shown that it still runs. */
    public void ping() throws InterruptedException {
        for (EventExecutor loop : loops) {
            loop.submit(() -> {}).sync();
        }
    }

    /** Frees the port, and leaves the connections that are open. */
    public void stopAccepting() {
        channel.close().awaitUninterruptibly();
    }

    /** Finds a vanished client in two minutes, where the system's defaults take two hours. Not every system can. */
    private static void probeWhenSilent(SocketChannel client) {
        client.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), 60);
        client.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), 10);
        client.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), 6);
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) channel.localAddress();
    }

    /** Frees the port and ends every connection. */
    @Override
    public void close() {
        loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
