package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.lakeport.wire.tds.type.WireCollation;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;

/**
 * Tells the client of a change in its session.
 *
 * @param values writes the new value, then the old one
 */
public record EnvironmentChange(int subject, Consumer<ByteBuf> values) implements TdsToken {
    public static final EnvironmentChange RESET = new EnvironmentChange(18, out -> out.writeZero(2));

    public static EnvironmentChange database(String from, String to) {
        return ofText(1, from, to);
    }

    public static EnvironmentChange language(String name) {
        return ofText(2, "", name);
    }

    public static EnvironmentChange packetSize(int from, int to) {
        return ofText(4, Integer.toString(from), Integer.toString(to));
    }

    public static EnvironmentChange collation(WireCollation collation) {
        return new EnvironmentChange(7, out -> {
            collation.writeTo(out.writeByte(WireCollation.BYTES));
            out.writeByte(0);
        });
    }

    public static EnvironmentChange transactionBegan(long descriptor) {
        return new EnvironmentChange(
                8, out -> out.writeByte(Long.BYTES).writeLongLE(descriptor).writeByte(0));
    }

    public static EnvironmentChange transactionEnded(long descriptor, boolean committed) {
        return new EnvironmentChange(
                committed ? 9 : 10,
                out -> out.writeByte(0).writeByte(Long.BYTES).writeLongLE(descriptor));
    }

    private static EnvironmentChange ofText(int subject, String from, String to) {
        return new EnvironmentChange(subject, out -> {
            Utf16.writeName(out, to);
            Utf16.writeName(out, from);
        });
    }

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        TdsToken.withLength(out, 0xE3, () -> values.accept(out.writeByte(subject)));
    }
}
