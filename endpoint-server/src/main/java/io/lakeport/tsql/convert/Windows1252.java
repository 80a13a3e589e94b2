package io.lakeport.tsql.convert;

import java.nio.charset.Charset;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The code page of SQL Server's Latin-1 collations. As on Windows, its five unassigned bytes are control characters. */
public final class Windows1252 {
    private static final String CHARACTERS = IntStream.range(0, 256)
            .map(code -> {
                int character = new String(new byte[] {(byte) code}, Charset.forName("windows-1252")).charAt(0);
                return character == 0xFFFD ? code : character;
            })
            .mapToObj(Character::toString)
            .collect(Collectors.joining());

    private Windows1252() {}

    /** The character of a code from 0 to 255. */
    public static char character(int code) {
        return CHARACTERS.charAt(code);
    }

    /** The character's code, or -1 if the code page lacks it. */
    public static int code(int character) {
        return CHARACTERS.indexOf(character);
    }

    static String decode(byte[] bytes) {
        StringBuilder text = new StringBuilder(bytes.length);
        for (byte code : bytes) {
            text.append(character(Byte.toUnsignedInt(code)));
        }
        return text.toString();
    }
}
