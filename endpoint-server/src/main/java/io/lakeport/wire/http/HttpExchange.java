package io.lakeport.wire.http;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.timeout.IdleStateEvent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers one connection's requests on worker threads, one after the other. It goes on reading during a reply, which is
 * the only way to learn that the client has left.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HttpExchange extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpExchange.class);
    /** Room for the largest request and the next, or for some dozens of small ones that are sent ahead. */
    private static final int MOST_UNANSWERED_BYTES = 2 * (HttpServer.MAX_HEADER_BYTES + HttpServer.MAX_BODY_BYTES);

    private record Unanswered(Runnable reply, int mostBytes) {}

    private final Routes routes;
    private final Executor workers;
    private final Supplier<HttpRequest.Client> client;
    private final Duration idleTime;
    /** The first is being answered. Only the event loop touches this. */
    private final Queue<Unanswered> unanswered = new ArrayDeque<>();

    /** The workers that are making a reply. The next can start a moment before the last has returned. */
    private final AtomicInteger working = new AtomicInteger();

    HttpExchange(Routes routes, Executor workers, Supplier<HttpRequest.Client> client, Duration idleTime) {
        this.routes = routes;
        this.workers = workers;
        this.client = client;
        this.idleTime = idleTime;
    }

    static HttpResponse response(HttpReply reply) {
        HttpResponseStatus status = HttpResponseStatus.valueOf(reply.status());
        HttpResponse response;
        if (reply.body() instanceof HttpReply.Whole whole) {
            response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(whole.bytes()));
            HttpUtil.setContentLength(response, whole.bytes().length);
        } else {
            response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, status);
        }
        HttpHeaders headers = response.headers();
        headers.set("Cache-Control", "no-store").set("X-Content-Type-Options", "nosniff");
        reply.headers().forEach(headers::set);
        return response;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        byte[] body = ByteBufUtil.getBytes(request.content());
        Channel channel = context.channel();
        Runnable reply = () -> {
            try {
                send(channel, request, answer(request, body)).addListener(sent -> answered(channel));
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.error("An HTTP reply failed", e);
                channel.close();
            } finally {
                working.decrementAndGet();
            }
        };
        unanswered.add(new Unanswered(reply, HttpServer.MAX_HEADER_BYTES + body.length));
        if (unanswered.size() == 1) {
            startNext();
        } else if (unanswered.stream().mapToLong(Unanswered::mostBytes).sum() > MOST_UNANSWERED_BYTES) {
            channel.close();
        }
    }

    private void answered(Channel channel) {
        unanswered.remove();
        if (!unanswered.isEmpty() && channel.isActive()) {
            startNext();
        }
    }

    private void startNext() {
        working.incrementAndGet();
        workers.execute(unanswered.element().reply());
    }

    private HttpReply answer(FullHttpRequest request, byte[] body) {
        if (request.decoderResult().isFailure()) {
            return HttpReply.text(400, "The request is not valid HTTP.").with("Connection", "close");
        }
        try {
            return routes.answer(request.method().name(), request.uri(), request.headers(), body, client.get());
        } catch (RuntimeException e) {
            LOG.error("An HTTP request failed", e);
            return HttpReply.text(500, "Internal error. The server's log has the details.");
        }
    }

    private ChannelFuture send(Channel channel, FullHttpRequest request, HttpReply reply) {
        HttpResponse response = response(reply);
        if (!(reply.body() instanceof HttpReply.Streamed streamed)) {
            return channel.writeAndFlush(response);
        }
        HttpUtil.setTransferEncodingChunked(response, !request.protocolVersion().equals(HttpVersion.HTTP_1_0));
        channel.writeAndFlush(response);
        try (ReplyStream stream = new ReplyStream(channel, idleTime)) {
            streamed.writer().accept(stream);
        }
        return channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && working.get() == 0) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the connection from {}", context.channel().remoteAddress(), cause);
        context.close();
    }
}
