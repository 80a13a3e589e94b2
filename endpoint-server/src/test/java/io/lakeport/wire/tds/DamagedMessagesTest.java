package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import com.sun.management.UnixOperatingSystemMXBean;
import io.lakeport.testing.Patience;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.wire.tds.login.Login7;
import io.lakeport.wire.tds.packet.MessageReader;
import io.netty.handler.codec.DecoderException;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Mutated and cut messages, before and after the login, to a real server: no crash, no hang and no leak. */
class DamagedMessagesTest {
    private static final int CLIENTS = 4;
    private static final int INTERNAL_ERROR = 8624;
    /** The pools keep idle threads for a while; that for sign-ins has 32. */
    private static final int IDLE_THREADS = 64;
    /** Libraries open their files when they are first used. */
    private static final int LATE_FILES = 8;

    private final int messages = Integer.getInteger("tds.messages", 2000);
    private final int seed = Integer.getInteger("tds.seed", 1);
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final Logger closings = (Logger) LoggerFactory.getLogger(CloseOnFailure.class);
    private final ResourceLeakDetector.Level leakDetection = ResourceLeakDetector.getLevel();
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
    private final AppenderBase<ILoggingEvent> log = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            ThrowableProxy thrown = (ThrowableProxy) event.getThrowableProxy();
            boolean isClosing = event.getLoggerName().equals(closings.getName());
            if (isClosing ? !isTheClientsFault(thrown.getThrowable()) : event.getLevel() == Level.ERROR) {
                faults.add(event.getFormattedMessage() + " " + ThrowableProxyUtil.asString(thrown));
            }
        }
    };
    private TestServer server;

    @BeforeEach
    void watch() {
        server = TestServer.start();
        log.start();
        root.addAppender(log);
        closings.addAppender(log);
        closings.setAdditive(false);
        closings.setLevel(Level.DEBUG);
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
    }

    @AfterEach
    void stopWatching() {
        ResourceLeakDetector.setLevel(leakDetection);
        closings.setLevel(null);
        closings.setAdditive(true);
        closings.detachAppender(log);
        root.detachAppender(log);
        server.close();
    }

    @Test
    void eachIsAnsweredOrLosesItsConnectionAndNothingStaysBehind() throws Exception {
        try (Sql sql = Sql.asAdministrator(server)) {
            assertThatTheSamplesSucceed();
            long files = openFiles();
            Set<Thread> earlier = Thread.getAllStackTraces().keySet();

            List<Thread> clients = IntStream.range(0, CLIENTS)
                    .mapToObj(client -> new Thread(() -> sendDamaged(new Random(seed * CLIENTS + client))))
                    .toList();
            clients.forEach(Thread::start);
            for (Thread client : clients) {
                client.join();
            }
            System.out.println("Damaged messages: " + outcomes);

            Patience.until(
                    () -> sql.rows("SELECT COUNT(*) FROM sys.dm_exec_sessions").equals(List.of("1")));
            Patience.until(() -> openFiles() <= files + LATE_FILES);
            Patience.until(() -> Thread.getAllStackTraces().entrySet().stream()
                    .filter(thread -> !earlier.contains(thread.getKey()))
                    .flatMap(thread -> Arrays.stream(thread.getValue()))
                    .noneMatch(frame -> frame.getClassName().equals(RequestHandler.class.getName())));
            assertThat(Thread.getAllStackTraces()).hasSizeLessThan(earlier.size() + IDLE_THREADS);
            // Netty logs a lost buffer as an error when it hands out another after a collection.
            System.gc();
            assertThatTheSamplesSucceed();
        }
        assertThat(faults).isEmpty();
        assertThat(outcomes).containsOnlyKeys("answered", "refused", "closed", "left unfinished");
    }

    private void assertThatTheSamplesSucceed() throws IOException {
        try (RawClient client = signedIn()) {
            for (SampleMessage sample : SampleMessage.REQUESTS) {
                assertSucceeds(client, sample, RawClient.LAST, prepare(client, sample));
            }
        }
    }

    private void sendDamaged(Random random) {
        Damage damage = new Damage(random);
        try {
            for (int left = messages / CLIENTS; left > 0; ) {
                if (random.nextInt(4) > 0) {
                    beforeLogin(damage);
                    left--;
                } else {
                    left -= afterLogin(damage, left);
                }
            }
        } catch (IOException | RuntimeException | AssertionError e) {
            faults.add(ThrowableProxyUtil.asString(new ThrowableProxy(e)));
        }
    }

    private void beforeLogin(Damage damage) throws IOException {
        try (RawClient client = new RawClient(server.port())) {
            boolean isLogin = damage.random().nextBoolean();
            if (isLogin) {
                assertSucceeds(client, SampleMessage.PRELOGIN, RawClient.LAST, 0);
            }
            if (send(client, isLogin ? SampleMessage.LOGIN : SampleMessage.PRELOGIN, 0, damage)) {
                // Whatever was agreed, such as TLS or an older TDS, the client does not keep to it.
                SampleMessage request = anyRequest(damage.random());
                client.leaveWith(damage.packets(request.type(), request.payload(0)));
            }
        }
    }

    /** Sends until the connection ends, and returns how many. */
    private int afterLogin(Damage damage, int most) throws IOException {
        try (RawClient client = signedIn()) {
            int sent = 0;
            for (boolean open = true; open && sent < most; sent++) {
                SampleMessage sample = anyRequest(damage.random());
                open = send(client, sample, prepare(client, sample), damage);
            }
            return sent;
        }
    }

    /** Returns whether an answer came. */
    private boolean send(RawClient client, SampleMessage sample, int handle, Damage damage) throws IOException {
        byte[] payload = sample.payload(handle);
        byte[] packets = damage.random().nextInt(8) == 0
                ? damage.ofPacket(sample.type(), payload)
                : damage.packets(sample.type(), damagedPayload(sample, payload, damage));
        String outcome = "left unfinished";
        Optional<List<Integer>> errors = Optional.empty();
        if (Damage.isWhole(packets)) {
            errors = client.ask(packets).map(RawClient::errors);
            outcome = errors.map(numbers -> numbers.isEmpty() ? "answered" : "refused")
                    .orElse("closed");
        } else {
            client.leaveWith(packets);
        }
        if (errors.orElse(List.of()).contains(INTERNAL_ERROR)) {
            faults.add("An internal error for " + HexFormat.of().formatHex(packets));
        }
        outcomes.merge(outcome, 1, Integer::sum);
        return errors.isPresent();
    }

    /** A wrong name or password costs a slow hash, so few logins get one. */
    private static byte[] damagedPayload(SampleMessage sample, byte[] payload, Damage damage) {
        byte[] damaged = damage.of(payload);
        while (sample.equals(SampleMessage.LOGIN)
                && hasOtherCredentials(damaged, payload)
                && damage.random().nextInt(1000) > 0) {
            damaged = damage.of(payload);
        }
        return damaged;
    }

    private static boolean hasOtherCredentials(byte[] login, byte[] right) {
        try {
            return !Login7.decode(new MessageReader(right))
                    .credentials()
                    .equals(Login7.decode(new MessageReader(login)).credentials());
        } catch (SqlException malformed) {
            return false;
        }
    }

    private RawClient signedIn() throws IOException {
        RawClient client = new RawClient(server.port());
        assertSucceeds(client, SampleMessage.LOGIN, RawClient.LAST, 0);
        return client;
    }

    /** Returns the handle, if the preparation gives one: it is the last thing before the 13 bytes of DONEPROC. */
    private static int prepare(RawClient client, SampleMessage sample) throws IOException {
        if (sample.preparation() == null) {
            return 0;
        }
        byte[] reply = assertSucceeds(client, sample.preparation(), RawClient.LAST | RawClient.RESET, 0);
        return ByteBuffer.wrap(reply).order(ByteOrder.LITTLE_ENDIAN).getInt(reply.length - 17);
    }

    private static byte[] assertSucceeds(RawClient client, SampleMessage sample, int status, int handle)
            throws IOException {
        byte[] reply = client.ask(RawClient.packet(sample.type(), status, sample.payload(handle)))
                .orElseThrow();
        assertThat(RawClient.errors(reply)).as(sample.hex()).isEmpty();
        return reply;
    }

    private static SampleMessage anyRequest(Random random) {
        return SampleMessage.REQUESTS.get(random.nextInt(SampleMessage.REQUESTS.size()));
    }

    private static boolean isTheClientsFault(Throwable failure) {
        Throwable cause = failure instanceof DecoderException ? failure.getCause() : failure;
        return cause instanceof SqlException || cause instanceof IOException;
    }

    private static long openFiles() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
    }
}
