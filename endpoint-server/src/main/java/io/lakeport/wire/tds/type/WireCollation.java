package io.lakeport.wire.tds.type;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** A collation's five bytes (MS-TDS 2.2.5.1.2), which also tell how {@code varchar} is encoded. */
public record WireCollation(int bits, int sortId) {
    public static final int BYTES = 5;
    private static final int LOCALE = 0xFFFFF;
    private static final int US_ENGLISH = 0x0409;
    private static final int IGNORE_CASE = 1 << 20;
    private static final int IGNORE_ACCENTS = 1 << 21;
    private static final int IGNORE_WIDTH = 1 << 22;
    private static final int IGNORE_KANA = 1 << 23;
    private static final int BINARY2 = 1 << 25;
    private static final int UTF8 = 1 << 26;
    private static final int VERSION_100 = 2 << 28;
    private static final Charset WESTERN = Charset.forName("windows-1252");

    public static WireCollation of(Collation collation, TdsDialect dialect) {
        int bits = US_ENGLISH | VERSION_100 | (dialect.utf8() ? UTF8 : 0);
        if (collation.binary()) {
            return new WireCollation(bits | BINARY2, 0);
        }
        String name = collation.name().toUpperCase(Locale.ROOT);
        bits |= (collation.ignoresCase() ? IGNORE_CASE : 0) | (collation.ignoresAccents() ? IGNORE_ACCENTS : 0);
        bits |= (name.contains("_WS") ? 0 : IGNORE_WIDTH) | (name.contains("_KS") ? 0 : IGNORE_KANA);
        return new WireCollation(bits, 0);
    }

    /** Zeros stand for the connection's own collation. */
    static WireCollation read(MessageReader in, TdsDialect dialect) {
        WireCollation read = new WireCollation((int) in.uint32(), in.uint8());
        return read.bits == 0 && read.sortId == 0 ? of(Collation.BINARY, dialect) : read;
    }

    public void writeTo(ByteBuf out) {
        out.writeIntLE(bits).writeByte(sortId);
    }

    /** Clients encode in the collation that the server named, so other code pages are refused beyond ASCII. */
    String decode(byte[] text) {
        boolean western = (bits & LOCALE) == US_ENGLISH && (sortId == 0 || (sortId >= 50 && sortId <= 54));
        Charset charset = (bits & UTF8) != 0 ? StandardCharsets.UTF_8 : western ? WESTERN : StandardCharsets.US_ASCII;
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(text)).toString();
        } catch (CharacterCodingException e) {
            throw charset.equals(StandardCharsets.US_ASCII)
                    ? ServerError.UNSUPPORTED.with("A varchar parameter in this code page (send it as nvarchar)")
                    : WireError.INVALID_PARAMETER.with("varchar in " + charset.name());
        }
    }
}
