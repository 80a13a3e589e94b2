package io.lakeport.wire.tds.type;

import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A collation's five bytes (MS-TDS 2.2.5.1.2), which also tell how {@code varchar} is encoded. */
public final class WireCollation {
    public static final int BYTES = CollationFacts.BYTES;

    private final byte[] bytes;

    private WireCollation(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * For {@code varchar}, and for the connection, whose collation clients encode their parameters in. A code page
     * would lose characters, so a client that knows UTF-8 is told that.
     */
    public static WireCollation of(Collation collation, TdsDialect dialect) {
        return new WireCollation(new CollationFacts(collation).bytes(dialect.utf8()));
    }

    /** For values that are sent in that type. */
    static WireCollation of(TsqlType sent, TdsDialect dialect) {
        boolean inUtf8 = !sent.isUnicode() || sent.collation().codePage() == Collation.UTF8;
        return new WireCollation(new CollationFacts(sent.collation()).bytes(inUtf8 && dialect.utf8()));
    }

    /** Zeros stand for the connection's own collation. */
    static WireCollation read(MessageReader in, TdsDialect dialect) {
        byte[] read = in.bytes(BYTES);
        return Arrays.equals(read, new byte[BYTES]) ? of(Collation.BINARY, dialect) : new WireCollation(read);
    }

    public void writeTo(ByteBuf out) {
        out.writeBytes(bytes);
    }

    /** Text in an unknown code page is refused beyond ASCII. */
    String decode(byte[] text) {
        Charset charset = CollationFacts.read(bytes)
                .map(collation -> CodePage.of(collation).charset())
                .orElse(StandardCharsets.US_ASCII);
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(text)).toString();
        } catch (CharacterCodingException e) {
            throw charset.equals(StandardCharsets.US_ASCII)
                    ? ServerError.UNSUPPORTED.with("A varchar parameter in this code page (send it as nvarchar)")
                    : WireError.INVALID_PARAMETER.with("varchar in " + charset.name());
        }
    }
}
