package io.lakeport.wire.tds;

import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.config.Configuration;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Session;
import io.lakeport.tsql.convert.Language;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.WireError;
import io.lakeport.wire.tds.login.Login7;
import io.lakeport.wire.tds.login.Prelogin;
import io.lakeport.wire.tds.login.Prelogin.Encryption;
import io.lakeport.wire.tds.login.TlsStart;
import io.lakeport.wire.tds.packet.MarsDecoder;
import io.lakeport.wire.tds.packet.Message;
import io.lakeport.wire.tds.packet.MessageDecoder;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.MessageWriter;
import io.lakeport.wire.tds.packet.Packet;
import io.lakeport.wire.tds.token.Done;
import io.lakeport.wire.tds.token.EnvironmentChange;
import io.lakeport.wire.tds.token.FeatureAck;
import io.lakeport.wire.tds.token.FedAuthInfo;
import io.lakeport.wire.tds.token.LoginAck;
import io.lakeport.wire.tds.token.Notice;
import io.lakeport.wire.tds.token.TdsToken;
import io.lakeport.wire.tds.type.WireCollation;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes a connection from its first message to an open session, then hands it to a {@link RequestHandler}. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline, which closes the connection.
final class LoginHandler extends SimpleChannelInboundHandler<Message> {
    /** A person may have to sign in with a browser first, which gets this many times as long. */
    private static final int TOKEN_PATIENCE = 5;

    private static final int MIN_PACKET = 512;
    private static final int MAX_PACKET = 32_767;
    /** Drivers want a packet to fit in one TLS record. */
    private static final int MAX_ENCRYPTED_PACKET = 16_368;

    private enum Stage {
        NEW,
        NEGOTIATED,
        LOGIN_RECEIVED
    }

    private final SocketChannel channel;
    private final Shared shared;
    private final TdsServer.Security security;
    private final InetAddress address;
    private Stage stage = Stage.NEW;
    private boolean encryptsLoginOnly;
    private boolean usesMars;
    private @Nullable Login7 awaitingToken;
    private Future<?> deadline;

    LoginHandler(SocketChannel channel, Shared shared) {
        this.channel = channel;
        this.shared = shared;
        security = shared.security();
        address = channel.remoteAddress().getAddress();
        deadline = closeAfter(channel, shared.limits().loginTime());
        shared.lobby().enter(channel);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        shared.lobby().leave(channel);
        deadline.cancel(false);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Message message) {
        Login7 waiting = awaitingToken;
        if (message.type() == Packet.PRELOGIN && stage == Stage.NEW) {
            stage = Stage.NEGOTIATED;
            negotiate(Prelogin.decode(message.reader()));
        } else if (message.type() == Packet.LOGIN7 && stage != Stage.LOGIN_RECEIVED) {
            stage = Stage.LOGIN_RECEIVED;
            Login7 login = Login7.decode(message.reader());
            // Later, because TLS may have to leave the pipeline, and it is still delivering this message.
            channel.eventLoop().execute(() -> received(login));
        } else if (message.type() == Packet.ACCESS_TOKEN && waiting != null) {
            awaitingToken = null;
            signIn(waiting, Login7.decodeAccessToken(message.reader()));
        } else {
            throw MessageReader.malformed("message type " + message.type() + " is out of place before the login");
        }
    }

    private void negotiate(Prelogin prelogin) {
        usesMars = prelogin.wantsMars();
        Encryption answer = isEncrypted()
                ? Encryption.NOT_SUPPORTED
                : prelogin.encryption().answer(security.mustEncrypt().test(address));
        MessageWriter writer = new MessageWriter(channel, Packet.DEFAULT_SIZE, 0);
        prelogin.writeAnswer(writer.buffer(), answer);
        writer.finish();
        if (answer == Encryption.REQUIRED && prelogin.encryption() == Encryption.NOT_SUPPORTED) {
            closeWhenSent();
        } else if (answer != Encryption.NOT_SUPPORTED) {
            encryptsLoginOnly = answer == Encryption.OFF;
            new TlsStart(security.tls()).afterPrelogin(channel.pipeline());
        }
    }

    private void received(Login7 login) {
        if (encryptsLoginOnly && isEncrypted()) {
            channel.pipeline().remove(SslHandler.class);
        }
        Login.Credentials credentials = login.credentials();
        Configuration.Oidc oidc = security.oidc();
        if (login.refusal() != null) {
            refuse(login, WireError.LOGIN_REFUSED.with(login.refusal()));
        } else if (!isEncrypted() && security.mustEncrypt().test(address)) {
            refuse(login, WireError.LOGIN_REFUSED.with("This server requires encryption. Turn it on in the driver."));
        } else if (credentials != null) {
            signIn(login, credentials);
        } else if (oidc == null) {
            refuse(
                    login,
                    WireError.LOGIN_REFUSED.with("This server has no identity provider. Give a user and password."));
        } else {
            awaitingToken = login;
            deadline.cancel(false);
            deadline = closeAfter(channel, shared.limits().loginTime().multipliedBy(TOKEN_PATIENCE));
            // Drivers hand this to Microsoft's sign-in library, which wants the tenant's address without a version.
            send(login, 0, new FedAuthInfo(oidc.issuer().replaceFirst("/v2\\.0/?$", ""), oidc.audience()), Done.of(0));
        }
    }

    private void signIn(Login7 login, Login.Credentials credentials) {
        Login request = new Login(
                credentials,
                login.database(),
                login.application(),
                login.host(),
                address.getHostAddress(),
                isEncrypted(),
                new SessionInfo.Driver(
                        login.library(),
                        login.processId(),
                        login.dialect().version(),
                        packetSize(login),
                        channel.remoteAddress().getPort(),
                        login.language()));
        String name = credentials instanceof Login.Password given ? given.user().toLowerCase(Locale.ROOT) : "";
        shared.lobby().signIn(channel, request.address() + " " + name, () -> {
            Session session;
            Language language;
            try {
                language = login.language().isEmpty() ? Language.ENGLISH : Language.named(login.language());
                session = shared.endpoint().open(request);
            } catch (RuntimeException | Error e) {
                refuse(login, Reply.asClientError(e));
                return;
            }
            try {
                channel.eventLoop().execute(() -> accept(login, credentials, session, language));
            } catch (RejectedExecutionException serverIsStopping) {
                session.close();
            }
        });
    }

    private void accept(Login7 login, Login.Credentials credentials, Session session, Language language) {
        if (!channel.isActive()) {
            shared.workers().execute(session::close);
            return;
        }
        int packetSize = packetSize(login);
        Client client = new Client(channel, login.dialect(), packetSize, session.id());
        channel.pipeline().get(MessageDecoder.class).signedIn(session::openMemory);
        channel.pipeline()
                .addFirst(new IdleStateHandler(0, 0, shared.limits().idleTime().toMillis(), TimeUnit.MILLISECONDS))
                .replace(this, null, new RequestHandler(client, session, shared));
        if (usesMars) {
            channel.pipeline()
                    .addBefore(
                            channel.pipeline().context(MessageDecoder.class).name(),
                            null,
                            new MarsDecoder(session::openMemory));
        }
        session.onKill(channel::close);
        send(
                login,
                session.id(),
                EnvironmentChange.database("master", session.database()),
                EnvironmentChange.collation(WireCollation.of(session.collation(), login.dialect())),
                EnvironmentChange.language(language.name()),
                new LoginAck(),
                EnvironmentChange.packetSize(Packet.DEFAULT_SIZE, packetSize),
                new FeatureAck(credentials instanceof Login.AccessToken),
                Done.of(0));
    }

    private int packetSize(Login7 login) {
        int asked = login.packetSize() <= 0 ? Packet.DEFAULT_SIZE : login.packetSize();
        return Math.max(MIN_PACKET, Math.min(asked, isEncrypted() ? MAX_ENCRYPTED_PACKET : MAX_PACKET));
    }

    private void refuse(Login7 login, SqlException error) {
        send(login, 0, Notice.of(error), Done.of(Done.ERROR));
        closeWhenSent();
    }

    private void send(Login7 login, int spid, TdsToken... tokens) {
        MessageWriter writer = new MessageWriter(channel, Packet.DEFAULT_SIZE, spid);
        for (TdsToken token : tokens) {
            token.writeTo(writer.buffer(), login.dialect());
        }
        writer.finish();
    }

    private void closeWhenSent() {
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    private boolean isEncrypted() {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    private static Future<?> closeAfter(SocketChannel channel, Duration time) {
        return channel.eventLoop().schedule(() -> channel.close(), time.toMillis(), TimeUnit.MILLISECONDS);
    }
}
