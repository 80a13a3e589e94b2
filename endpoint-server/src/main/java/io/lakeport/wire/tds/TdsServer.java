package io.lakeport.wire.tds;

import io.lakeport.config.Configuration;
import io.lakeport.config.Limits;
import io.lakeport.execution.threads.WorkerThreads;
import io.lakeport.session.api.Endpoint;
import io.lakeport.wire.network.Listener;
import io.lakeport.wire.tds.login.TlsStart;
import io.lakeport.wire.tds.packet.MessageDecoder;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves an {@link Endpoint} over SQL Server's wire protocol. A connection takes a thread only while it works. */
public final class TdsServer implements AutoCloseable {
    private static final int SECONDS_TO_READ_LAST_BYTES = 5;

    private final Listener listener;
    private final ExecutorService workers = WorkerThreads.named("session");
    private final Lobby lobby;
    private final ChannelGroup clients = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);

    /**
     * @param mustEncrypt the clients that have to encrypt their whole session
     * @param oidc where clients get access tokens
     */
    public record Security(SSLContext tls, Predicate<InetAddress> mustEncrypt, Configuration.@Nullable Oidc oidc) {}

    /** Starts to accept the listener's clients. */
    public TdsServer(Listener listener, Endpoint endpoint, Security security, Limits limits) {
        this.listener = listener;
        lobby = new Lobby(limits.connections().most());
        Shared shared = new Shared(endpoint, security, limits.connections(), lobby, workers);
        TlsStart tls = new TlsStart(security.tls());
        listener.accept(channel -> {
            clients.add(channel);
            channel.pipeline()
                    .addLast(
                            tls.atFirstByte(),
                            new MessageDecoder(limits.requests()),
                            new LoginHandler(channel, shared),
                            new CloseOnFailure());
        });
    }

    /**
     * Takes no more clients, and closes each connection once its reply is sent.
     *
     * @param awaitRequests returns when no request is running any more
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void drain(Runnable awaitRequests) {
        listener.stopAccepting();
        for (Channel client : clients) {
            RequestHandler requests = client.pipeline().get(RequestHandler.class);
            if (requests == null) {
                client.close();
            } else {
                requests.closeWhenDone(client);
            }
        }
        awaitRequests.run();
        clients.newCloseFuture().awaitUninterruptibly(SECONDS_TO_READ_LAST_BYTES, TimeUnit.SECONDS);
    }

    /** Ends every connection, which cancels its request, and gives the sessions a moment to close. */
    @Override
    public void close() {
        listener.close();
        lobby.close();
        workers.shutdown();
        try {
            if (!workers.awaitTermination(10, TimeUnit.SECONDS)) {
                workers.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
