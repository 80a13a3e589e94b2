package io.lakeport.wire.tds;

import io.lakeport.wire.tds.packet.Packet;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A socket to a server on loopback that sends any bytes. A server that keeps it waiting is an exception. */
final class RawClient implements AutoCloseable {
    static final int LAST = 0x01;
    static final int RESET = 0x08;
    private static final int PATIENCE_MILLIS = 90_000;

    private final Socket socket;
    private final InputStream in;

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        // Else tens of thousands of closed sockets would use the ports up.
        socket.setSoLinger(true, 0);
        in = new BufferedInputStream(socket.getInputStream());
    }

    static byte[] packet(int type, int status, byte[] payload) {
        int size = Packet.HEADER_BYTES + payload.length;
        return ByteBuffer.allocate(size)
                .put((byte) type)
                .put((byte) status)
                .putShort((short) size)
                .putInt(0)
                .put(payload)
                .array();
    }

    /** The numbers of the ERROR tokens in a reply, found by their shape. */
    static List<Integer> errors(byte[] reply) {
        ByteBuffer bytes = ByteBuffer.wrap(reply).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> numbers = new ArrayList<>();
        for (int at = 0; at + 11 < reply.length; at++) {
            int length = bytes.getChar(at + 1);
            if (reply[at] == (byte) 0xAA && at + length < reply.length && 2 * bytes.getChar(at + 9) < length) {
                numbers.add(bytes.getInt(at + 3));
            }
        }
        return numbers;
    }

    /** The reply, or nothing if the server closed the connection. */
    Optional<byte[]> ask(byte[] packets) throws IOException {
        try {
            socket.getOutputStream().write(packets);
            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            for (byte[] header = header(); header.length == Packet.HEADER_BYTES; header = header()) {
                reply.writeBytes(in.readNBytes(ByteBuffer.wrap(header).getChar(2) - Packet.HEADER_BYTES));
                if ((header[1] & LAST) != 0) {
                    return Optional.of(reply.toByteArray());
                }
            }
            return Optional.empty();
        } catch (SocketException reset) {
            return Optional.empty();
        }
    }

    /** Sends the last bytes, and waits for the server to close its side too. */
    void leaveWith(byte[] bytes) throws IOException {
        try {
            socket.getOutputStream().write(bytes);
            socket.shutdownOutput();
            in.transferTo(OutputStream.nullOutputStream());
        } catch (SocketException reset) {
            // That is one way to close it.
        }
    }

    private byte[] header() throws IOException {
        return in.readNBytes(Packet.HEADER_BYTES);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
