package io.lakeport.plan.functions.library.binary;

import io.lakeport.tsql.collation.CodePage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The weights that {@code CHECKSUM} combines for {@code varchar} under {@code SQL_Latin1_General_CP1_CI_AS}: a
 * character's place in the order, and above that the place of its accent.
 */
final class SortOrder52 {
    static final int ID = 52;
    private static final int ACCENT = 256;
    private static final String AFTER_SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyzðþ";

    /** A letter, then its forms; the first form of a and e is the one inside æ. */
    private static final List<String> ACCENTS =
            List.of("a_àáâãäå", "cç", "e_èéêë", "iìíîï", "nñ", "oòóôõöø", "uùúûü", "yýÿ");

    private static final Map<Integer, Integer> WEIGHTS = new HashMap<>();

    static {
        CodePage western = CodePage.numbered(1252);
        IntStream symbols = IntStream.range(0, 256)
                .filter(code -> !Character.isLetterOrDigit(code) || (code >= 0x80 && code < 0xC0))
                .map(western::character);
        IntStream.concat(symbols, AFTER_SYMBOLS.chars()).forEach(character -> WEIGHTS.put(character, WEIGHTS.size()));
        for (String forms : ACCENTS) {
            for (int i = 1; i < forms.length(); i++) {
                WEIGHTS.putIfAbsent((int) forms.charAt(i), weight(forms.charAt(0)) + i * ACCENT);
            }
        }
    }

    private SortOrder52() {}

    /** @param character in lower case; one that the code page lacks is its own weight */
    static IntStream weights(int character) {
        return switch (character) {
            case 'æ' -> IntStream.of(weight('a') + ACCENT, weight('e') + ACCENT);
            case 'ß' -> IntStream.of(weight('s') + ACCENT, weight('s') + ACCENT);
            default -> IntStream.of(weight(character));
        };
    }

    private static int weight(int character) {
        return WEIGHTS.getOrDefault(character, character);
    }
}
