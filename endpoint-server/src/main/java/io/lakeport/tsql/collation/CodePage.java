package io.lakeport.tsql.collation;

import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The bytes in which SQL Server stores a {@code varchar}. */
public final class CodePage {
    static final int WESTERN = 1252;
    private static final int CODES = 256;
    private static final int FIRST_BEYOND_CONTROLS = 0xA0;
    private static final char UNASSIGNED = 0xFFFD;
    private static final Map<Integer, CodePage> LOADED = new ConcurrentHashMap<>();

    private final Charset charset;
    private final boolean isSingleByte;

    /** The character of each byte. As on Windows, an unassigned byte among the control characters is one of those. */
    private final String characters;

    private CodePage(int number) {
        charset = Charset.forName(
                switch (number) {
                    case Collation.UTF8 -> "UTF-8";
                    case 437, 850 -> "IBM" + number;
                    default -> "windows-" + number;
                });
        isSingleByte = charset.newEncoder().maxBytesPerChar() == 1;
        char[] single = new char[CODES];
        for (int code = 0; code < CODES; code++) {
            char character = new String(new byte[] {(byte) code}, charset).charAt(0);
            boolean isControl = character == UNASSIGNED && code < FIRST_BEYOND_CONTROLS && isSingleByte;
            single[code] = isControl ? (char) code : character;
        }
        characters = new String(single);
    }

    public static CodePage numbered(int number) {
        return LOADED.computeIfAbsent(number, CodePage::new);
    }

    public static CodePage of(Collation collation) {
        return numbered(collation.codePage());
    }

    /** That of {@code CHAR} and {@code ASCII}. In UTF-8 no single byte beyond ASCII is a character, so Windows-1252 stands in. */
    public static CodePage ofCodes(Collation collation) {
        return numbered(collation.codePage() == Collation.UTF8 ? WESTERN : collation.codePage());
    }

    /** The bytes of any string type. */
    public static byte[] bytes(String text, TsqlType type) {
        return type.isUnicode()
                ? text.getBytes(StandardCharsets.UTF_16LE)
                : of(type.collation()).encode(text);
    }

    public Charset charset() {
        return charset;
    }

    /** The character of a code from 0 to 255, or -1 if that byte alone is none. */
    public int character(int code) {
        return characters.charAt(code) == UNASSIGNED ? -1 : characters.charAt(code);
    }

    /** A character's bytes; none if the code page lacks it. */
    public byte[] code(int character) {
        int code = character == UNASSIGNED ? -1 : characters.indexOf(character);
        if (code >= 0 || isSingleByte) {
            return code >= 0 ? new byte[] {(byte) code} : new byte[0];
        }
        String text = Character.toString(character);
        byte[] bytes = text.getBytes(charset);
        return new String(bytes, charset).equals(text) ? bytes : new byte[0];
    }

    /** A character that the code page lacks gives its bytes in UTF-8, where SQL Server would have stored a question mark. */
    public byte[] encode(String text) {
        byte[] whole = text.getBytes(charset);
        if (new String(whole, charset).equals(text)) {
            return whole;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(whole.length);
        text.codePoints().forEach(character -> {
            byte[] code = code(character);
            bytes.writeBytes(
                    code.length > 0 ? code : Character.toString(character).getBytes(StandardCharsets.UTF_8));
        });
        return bytes.toByteArray();
    }

    /** Bytes that are no text, such as a hash, give one character each, so that different bytes stay different text. */
    public String decode(byte[] bytes) {
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            CodePage single = isSingleByte ? this : numbered(WESTERN);
            StringBuilder text = new StringBuilder(bytes.length);
            for (byte signed : bytes) {
                int code = Byte.toUnsignedInt(signed);
                text.append((char) (single.character(code) < 0 ? code : single.character(code)));
            }
            return text.toString();
        }
    }

    /** Text whose code points are in the order of the bytes. Characters that the code page lacks come last. */
    public String sortKey(String text) {
        StringBuilder key = new StringBuilder(text.length());
        text.codePoints().forEach(character -> {
            byte[] code = code(character);
            key.append(
                    code.length > 0
                            ? new String(code, StandardCharsets.ISO_8859_1)
                            : (char) CODES + Character.toString(character));
        });
        return key.toString();
    }
}
