package io.lakeport.wire.tds.login;

import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.token.LoginAck;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The first message, which settles encryption (MS-TDS 2.2.6.5). */
public record Prelogin(Encryption encryption, Set<Integer> asked, boolean wantsMars) {
    private static final int VERSION = 0;
    private static final int ENCRYPTION = 1;
    private static final int INSTANCE = 2;
    private static final int THREAD = 3;
    private static final int MARS = 4;
    private static final int FEDERATED_AUTHENTICATION = 6;
    private static final int END = 0xFF;
    private static final int OPTION_BYTES = 5;

    public enum Encryption {
        /** Only the login is encrypted, if the other side agrees. */
        OFF(0),
        ON(1),
        NOT_SUPPORTED(2),
        REQUIRED(3);

        private final int code;

        Encryption(int code) {
            this.code = code;
        }

        /** The server's answer to a client that says this. */
        public Encryption answer(boolean serverInsists) {
            return switch (this) {
                case ON, REQUIRED -> ON;
                case OFF, NOT_SUPPORTED -> serverInsists ? REQUIRED : this;
            };
        }
    }

    public static Prelogin decode(MessageReader in) {
        Encryption encryption = Encryption.NOT_SUPPORTED;
        Set<Integer> asked = new HashSet<>();
        boolean wantsMars = false;
        for (int option = in.uint8(); option != END; option = in.uint8()) {
            MessageReader data = new MessageReader(in.at(bigEndian(in)).bytes(bigEndian(in)));
            if (option == ENCRYPTION) {
                // The higher bits concern client certificates.
                encryption = Encryption.values()[data.uint8() & 0x03];
            }
            wantsMars |= option == MARS && data.uint8() == 1;
            asked.add(option);
        }
        return new Prelogin(encryption, asked, wantsMars);
    }

    /** Some clients fail on an option that they did not send. */
    public void writeAnswer(ByteBuf out, Encryption answer) {
        Map<Integer, ByteBuf> options = new TreeMap<>();
        options.put(VERSION, Unpooled.buffer().writeInt(LoginAck.SERVER_VERSION).writeShort(0));
        options.put(ENCRYPTION, Unpooled.buffer().writeByte(answer.code));
        options.put(INSTANCE, Unpooled.buffer().writeByte(0));
        options.put(THREAD, Unpooled.buffer());
        options.put(MARS, Unpooled.buffer().writeBoolean(wantsMars));
        options.put(FEDERATED_AUTHENTICATION, Unpooled.buffer().writeByte(1));
        options.keySet().removeIf(option -> option > ENCRYPTION && !asked.contains(option));
        int offset = options.size() * OPTION_BYTES + 1;
        for (Map.Entry<Integer, ByteBuf> option : options.entrySet()) {
            int length = option.getValue().readableBytes();
            out.writeByte(option.getKey()).writeShort(offset).writeShort(length);
            offset += length;
        }
        out.writeByte(END);
        options.values().forEach(out::writeBytes);
    }

    private static int bigEndian(MessageReader in) {
        return in.uint8() << 8 | in.uint8();
    }
}
