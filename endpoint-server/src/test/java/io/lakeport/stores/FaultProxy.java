package io.lakeport.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between the server and a store on loopback, notes each request, and spoils those that a test picks. */
final class FaultProxy implements AutoCloseable {
    private static final Pattern CONTENT_LENGTH = Pattern.compile("(?im)^Content-Length: (\\d+)");

    enum Fault {
        NONE,
        THROTTLED,
        SERVER_ERROR,
        /** Throttled, with the header that {@link FaultProxy#retryAfter} holds. */
        RETRY_LATER,
        PAUSED,
        DENIED,
        EXPIRED_TOKEN,
        RESET,
        /** The connection closes in the middle of the reply. */
        CUT_OFF,
        /** A well-formed reply of success, with nothing in it. */
        EMPTY,
        SILENCE
    }

    /** From a request's head to what becomes of it. */
    volatile Function<String, Fault> rule = request -> Fault.NONE;

    volatile String retryAfter = "Retry-After: 1";

    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Socket> silenced = new ConcurrentLinkedQueue<>();
    private final int storePort;

    FaultProxy(int storePort) throws IOException {
        this.storePort = storePort;
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> serve(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The heads of the requests since the last call. */
    List<String> takeRequests() {
        List<String> taken = new ArrayList<>();
        for (String request = requests.poll(); request != null; request = requests.poll()) {
            taken.add(request);
        }
        return taken;
    }

    void dropConnections() throws IOException {
        for (Socket client = silenced.poll(); client != null; client = silenced.poll()) {
            client.close();
        }
    }

    private Fault serve(Socket client) throws IOException {
        try (client) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            StringBuilder head = new StringBuilder();
            for (String line = lines.readLine(); !line.isEmpty(); line = lines.readLine()) {
                if (!line.regionMatches(true, 0, "Connection:", 0, 11)) {
                    head.append(line).append("\r\n");
                }
            }
            String request = head.toString();
            requests.add(request);
            Fault fault = rule.apply(request);
            boolean isAzure = request.contains("x-ms-version");
            client.setSoLinger(fault == Fault.RESET, 0);
            client.getOutputStream()
                    .write(
                            switch (fault) {
                                case NONE -> forward(request);
                                case THROTTLED -> error(request, 503, isAzure ? "ServerBusy" : "SlowDown");
                                case SERVER_ERROR -> error(request, 500, "InternalError");
                                case RETRY_LATER ->
                                    new String(error(request, 429, "TooManyRequests"), ISO_8859_1)
                                            .replaceFirst("\r\n", "\r\n" + retryAfter + "\r\n")
                                            .getBytes(ISO_8859_1);
                                case PAUSED -> error(request, 404, "CapacityNotActive");
                                case DENIED -> error(request, 403, "Forbidden");
                                case EXPIRED_TOKEN ->
                                    isAzure
                                            ? error(request, 401, "InvalidAuthenticationInfo")
                                            : error(request, 400, "ExpiredToken");
                                case RESET -> new byte[0];
                                case CUT_OFF -> {
                                    byte[] reply = forward(request);
                                    yield Arrays.copyOf(reply, reply.length - Math.max(40, reply.length / 4));
                                }
                                case EMPTY ->
                                    "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                                            .getBytes(ISO_8859_1);
                                case SILENCE -> {
                                    silenced.add(client);
                                    yield client.getInputStream().readAllBytes();
                                }
                            });
            return fault;
        }
    }

    private byte[] forward(String request) throws IOException {
        try (Socket store = new Socket(InetAddress.getLoopbackAddress(), storePort)) {
            store.getOutputStream().write((request + "Connection: close\r\n\r\n").getBytes(ISO_8859_1));
            // SeaweedFS does not always close the connection when it is asked to.
            InputStream reply = new BufferedInputStream(store.getInputStream());
            String head = readThrough(reply, "\r\n\r\n");
            Matcher length = CONTENT_LENGTH.matcher(head);
            String body = "";
            if (!request.startsWith("HEAD")) {
                body = length.find()
                        ? new String(reply.readNBytes(Integer.parseInt(length.group(1))), ISO_8859_1)
                        : readThrough(reply, "\r\n0\r\n\r\n");
            }
            return (head + body).getBytes(ISO_8859_1);
        }
    }

    private static String readThrough(InputStream input, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = input.read(); next >= 0; next = input.read()) {
            if (text.append((char) next).indexOf(end, text.length() - end.length()) >= 0) {
                break;
            }
        }
        return text.toString();
    }

    /** Like the real ones, its message quotes the credentials. */
    private static byte[] error(String request, int status, String code) {
        String body = request.startsWith("HEAD")
                ? ""
                : "<Error><Code>" + code + "</Code><Message>" + Emulator.SECRET + "</Message></Error>";
        return ("HTTP/1.1 " + status + " No\r\nx-ms-error-code: " + code
                        + "\r\nContent-Type: application/xml\r\nContent-Length: " + body.length()
                        + "\r\nConnection: close\r\n\r\n" + body)
                .getBytes(ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
