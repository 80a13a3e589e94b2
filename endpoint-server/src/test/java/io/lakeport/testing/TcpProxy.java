package io.lakeport.testing;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A plain TCP balancer on loopback. It tries its ports in turn, and can hang, refuse or cut as a network does. */
public final class TcpProxy implements AutoCloseable {
    public enum Mode {
        PASS,
        HANG,
        REFUSE
    }

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final List<Integer> ports;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger turn = new AtomicInteger();
    private final AtomicInteger untilCut = new AtomicInteger();
    private volatile boolean cutsReply;
    private volatile Mode mode = Mode.PASS;

    public TcpProxy(List<Integer> ports) throws IOException {
        this.ports = ports;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                int first = turn.getAndIncrement();
                inBackground(() -> serve(client, first));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void set(Mode other) throws IOException {
        mode = other;
        if (other == Mode.REFUSE) {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    /** Cuts the connection at the Nth piece from now that any client sends, or else at the Nth that a server does. */
    public void cutAt(int n, boolean reply) {
        cutsReply = reply;
        untilCut.set(n);
    }

    /** Whether that cut was made. If not, it never will be. */
    public boolean hasCut() {
        return untilCut.getAndSet(0) <= 0;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        set(Mode.REFUSE);
    }

    private void serve(Socket client, int first) throws Exception {
        try (client) {
            for (int i = 0; i < ports.size() && mode != Mode.REFUSE; i++) {
                try (Socket server =
                        new Socket(InetAddress.getLoopbackAddress(), ports.get((first + i) % ports.size()))) {
                    inBackground(() -> copy(server, client, true));
                    copy(client, server, false);
                    return;
                } catch (ConnectException down) {
                    // The next one is tried.
                }
            }
        }
    }

    private void copy(Socket from, Socket to, boolean isReply) throws Exception {
        sockets.add(from);
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] piece = new byte[1 << 16];
            for (int size; (size = from.getInputStream().read(piece)) > 0; ) {
                Patience.until(() -> mode != Mode.HANG);
                if (mode == Mode.REFUSE || isReply == cutsReply && untilCut.decrementAndGet() == 0) {
                    return;
                }
                to.getOutputStream().write(piece, 0, size);
            }
        } finally {
            sockets.remove(from);
        }
    }

    private static void inBackground(ThrowingCallable work) {
        // Each of these ends with the exception of a closed socket.
        Thread thread = new Thread(() -> catchThrowable(work), "proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
