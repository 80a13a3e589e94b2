package io.lakeport.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Turns a file that a person saved into text. */
public final class EncodedText {
    /** The bytes are no text in the encoding. */
    public static final class Unreadable extends IOException {
        private static final long serialVersionUID = 1L;

        private Unreadable(Charset charset, String textBefore) {
            super("line " + (textBefore.chars().filter(c -> c == '\n').count() + 1) + " is not " + charset + " text");
        }
    }

    private EncodedText() {}

    /** @param unmarked the encoding of a file that has no byte order mark */
    public static String decode(byte[] file, Charset unmarked) throws IOException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setByteArray(file)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = Charset.forName(Objects.requireNonNullElse(in.getBOMCharsetName(), unmarked.name()));
            ByteBuffer bytes = ByteBuffer.wrap(in.readAllBytes());
            String start =
                    charset.decode(bytes.slice(0, Math.min(2, bytes.limit()))).toString();
            // UTF-16 without its mark is mostly valid UTF-8, with a NUL beside each letter.
            if (start.indexOf('\0') >= 0) {
                throw new Unreadable(charset, "");
            }
            try {
                return charset.newDecoder().decode(bytes).toString();
            } catch (CharacterCodingException malformed) {
                throw new Unreadable(charset, charset.decode(bytes.flip()).toString());
            }
        }
    }
}
