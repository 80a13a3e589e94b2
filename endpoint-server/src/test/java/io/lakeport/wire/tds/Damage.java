package io.lakeport.wire.tds;

import io.lakeport.wire.tds.packet.Packet;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;

/** Spoils messages at random. */
record Damage(Random random) {
    private static final int[] EDGES = {0x00, 0x01, 0x7F, 0x80, 0xFE, 0xFF};

    /** Never the same bytes. */
    byte[] of(byte[] bytes) {
        byte[] damaged = bytes;
        while (Arrays.equals(damaged, bytes) || random.nextInt(4) == 0) {
            damaged = once(damaged);
        }
        return damaged;
    }

    /** The message in one packet or two. */
    byte[] packets(int type, byte[] payload) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int split = random.nextInt(4) == 0 ? random.nextInt(payload.length + 1) : 0;
        if (split > 0) {
            out.writeBytes(RawClient.packet(type, 0, Arrays.copyOf(payload, split)));
        }
        out.writeBytes(RawClient.packet(type, RawClient.LAST, Arrays.copyOfRange(payload, split, payload.length)));
        return out.toByteArray();
    }

    /** The message in one packet, which is cut short or has a wrong type, status or length. */
    byte[] ofPacket(int type, byte[] payload) {
        byte[] packet = RawClient.packet(type, RawClient.LAST, payload);
        if (random.nextInt(4) == 0) {
            return Arrays.copyOf(packet, random.nextInt(packet.length));
        }
        packet[random.nextInt(4)] ^= (byte) (1 + random.nextInt(random.nextBoolean() ? 31 : 255));
        return packet;
    }

    /** Whether the bytes are exactly one message, so that the server owes an answer. */
    static boolean isWhole(byte[] packets) {
        int at = 0;
        while (at + Packet.HEADER_BYTES <= packets.length) {
            int size = (packets[at + 2] & 0xFF) << 8 | packets[at + 3] & 0xFF;
            if (size < Packet.HEADER_BYTES || (packets[at + 1] & RawClient.LAST) != 0) {
                return at + size == packets.length;
            }
            at += size;
        }
        return false;
    }

    private byte[] once(byte[] bytes) {
        if (bytes.length == 0) {
            return new byte[] {(byte) random.nextInt()};
        }
        // Types and values are at the end, behind much text.
        int at = bytes.length - 1 - random.nextInt(random.nextBoolean() ? bytes.length : Math.min(24, bytes.length));
        int end = Math.min(bytes.length, at + (1 << random.nextInt(4)));
        byte[] damaged = bytes.clone();
        switch (random.nextInt(8)) {
            case 0 -> damaged = Arrays.copyOf(bytes, at);
            case 1 -> damaged = joined(bytes, at, end);
            case 2 -> damaged = joined(bytes, end, at);
            case 3, 4 -> Arrays.fill(damaged, at, end, (byte) EDGES[random.nextInt(EDGES.length)]);
            case 5 -> damaged[at] ^= (byte) (1 << random.nextInt(8));
            default -> damaged[at] = (byte) random.nextInt();
        }
        return damaged;
    }

    private static byte[] joined(byte[] bytes, int upTo, int from) {
        byte[] joined = Arrays.copyOf(bytes, upTo + bytes.length - from);
        System.arraycopy(bytes, from, joined, upTo, bytes.length - from);
        return joined;
    }
}
