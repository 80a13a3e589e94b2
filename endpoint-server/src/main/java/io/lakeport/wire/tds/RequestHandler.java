package io.lakeport.wire.tds;

import io.lakeport.session.api.Session;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.wire.tds.packet.MarsSession;
import io.lakeport.wire.tds.packet.Message;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.Packet;
import io.lakeport.wire.tds.request.TdsRequest;
import io.lakeport.wire.tds.token.Done;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.timeout.IdleStateEvent;
import java.util.HashMap;
import java.util.Map;

/** Runs a signed-in client's requests in order on worker threads, while the event loop listens for a cancel. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline, which closes the connection.
final class RequestHandler extends SimpleChannelInboundHandler<Message> {
    /** A client waits for each reply, so only a request that is just ending and a few cancels can be ahead. */
    private static final int MAX_WAITING = 8;

    private static final int MAX_WAITING_WITH_MARS = 64;

    private final Client connection;
    private final Map<MarsSession, Client> marsSessions = new HashMap<>();
    private final Session session;
    private final Shared shared;
    private final SerialExecutor worker;

    /** Whose packets are arriving. */
    private Client sender;

    RequestHandler(Client client, Session session, Shared shared) {
        this.shared = shared;
        connection = client;
        sender = client;
        this.session = session;
        worker = new SerialExecutor(shared.workers());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Message message) {
        Client client = sender;
        int mayWait = marsSessions.isEmpty() ? 0 : MAX_WAITING_WITH_MARS;
        boolean attention = message.type() == Packet.ATTENTION;
        // A client that has had a request stopped for not reading must not pile up further replies.
        boolean isTooEarly = worker.waiting() >= mayWait + (attention ? MAX_WAITING : 1)
                || (attention ? client.noteCancel() > MAX_WAITING : client.isBehind());
        if (attention || isTooEarly) {
            message.memory().close();
        }
        if (isTooEarly) {
            throw MessageReader.malformed("requests arrive faster than their replies are read");
        }
        if (attention) {
            client.cancel();
            // A message of its own, after the end of the cancelled reply, and also when nothing was running.
            worker.execute(() -> new Reply(client, new Cancellation()).finishWith(Done.ATTENTION));
        } else {
            Cancellation cancellation = client.newRequest();
            worker.execute(() -> answer(client, message, cancellation, context.channel()));
        }
        marsSessions.values().forEach(Client::wake);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof MarsSession mars) {
            turnTo(mars);
        } else if (!(event instanceof IdleStateEvent)) {
            context.fireUserEventTriggered(event);
        } else if (!context.channel().isWritable()) {
            context.close();
        } else if (worker.isIdle()) {
            // A driver that does not look for a closed socket first reads this as the reply to its next request.
            Reply farewell = new Reply(sender, new Cancellation());
            farewell.abort(LimitError.IDLE.after(shared.limits().idleTime()));
            farewell.finish();
            context.close();
        }
    }

    /** Closes the connection once the replies that are under way have been sent. */
    void closeWhenDone(Channel channel) {
        worker.execute(() -> channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE));
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        connection.wake();
        marsSessions.values().forEach(Client::wake);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        connection.cancel();
        marsSessions.values().forEach(Client::cancel);
        worker.execute(session::close);
    }

    private void turnTo(MarsSession mars) {
        Client client =
                marsSessions.computeIfAbsent(mars, opened -> new Client(connection, mars, () -> worker.waiting() > 0));
        if (mars.isClosed()) {
            marsSessions.remove(mars);
            client.cancel();
        } else {
            mars.onRoom(client::wake);
            sender = client;
        }
    }

    private void answer(Client client, Message message, Cancellation cancellation, Channel channel) {
        Reply reply = new Reply(client, cancellation, message.memory());
        try {
            if (message.reset() != Message.Reset.NONE) {
                session.reset(message.reset() == Message.Reset.KEEPING_TRANSACTION);
                reply.sessionWasReset();
            }
            if (message.withdrawn()) {
                reply.finishWith(Done.ERROR);
                return;
            }
            TdsRequest request = TdsRequest.decode(message, client.dialect());
            if (request instanceof TdsRequest.Batch batch) {
                session.runBatch(batch.sql(), reply, cancellation);
            } else if (request instanceof TdsRequest.Bulk bulk) {
                session.load(bulk.rows(), reply, cancellation);
            } else if (request instanceof TdsRequest.Calls calls) {
                for (TdsRequest.Call call : calls.calls()) {
                    reply.callBegins();
                    session.call(call.procedure(), call.arguments(), reply, cancellation);
                }
            }
        } catch (RuntimeException | Error e) {
            reply.abort(e);
        } finally {
            if (channel.isWritable()) {
                message.memory().close();
            } else {
                // What the client has not read is still on the heap.
                channel.writeAndFlush(Unpooled.EMPTY_BUFFER)
                        .addListener(sent -> message.memory().close());
            }
        }
        reply.finish();
    }
}
