package io.lakeport.tsql.collation;

import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.text.Normalizer;

/** Takes out of a string the differences that a collation ignores. Two strings are equal if they fold to the same. */
public final class Folding {
    static final int GERMAN_PHONE_BOOK = 0x10407;
    private static final int TURKISH = 0x41F;
    private static final int AZERI = 0x42C;
    private static final int FIRST_BEYOND_ASCII = 0x80;
    private static final int FIRST_COMBINING = 0x300;

    private final Collation collation;
    private final boolean expands;
    private final boolean ignoresKana;
    private final boolean ignoresWidth;

    private Folding(TsqlType type) {
        collation = type.collation();
        expands = !collation.binary() && !type.hasSqlSortOrder();
        ignoresKana = collation.ignoresKana();
        ignoresWidth = collation.ignoresWidth();
    }

    public static Folding of(TsqlType type) {
        return new Folding(type);
    }

    /** Whether the language pairs {@code I} with {@code ı}, and {@code İ} with {@code i}. */
    public static boolean hasDotlessI(Collation collation) {
        return collation.lcid() == TURKISH || collation.lcid() == AZERI;
    }

    /** Whether letters that differ in their accents never fold to the same. */
    public static boolean keepsAccents(Collation collation) {
        return !collation.ignoresAccents() && collation.lcid() != GERMAN_PHONE_BOOK;
    }

    /** With ligatures spelled out, and letters joined with their accents. */
    public String fold(String text) {
        String composed = collation.binary() || isBelow(text, FIRST_COMBINING) ? text : composed(text);
        StringBuilder folded = new StringBuilder(composed.length());
        for (int at = 0; at < composed.length(); ) {
            int character = composed.codePointAt(at);
            append(character, folded);
            at += Character.charCount(character);
        }
        return folded.toString();
    }

    /** Every character stays one, so that positions stay as they are. */
    public String foldEach(String text) {
        StringBuilder folded = new StringBuilder(text.length());
        text.codePoints().forEach(character -> folded.appendCodePoint(foldOne(character)));
        return folded.toString();
    }

    /** Appends what one character folds to: several for a ligature, and none for an accent that is ignored. */
    public void append(int character, StringBuilder folded) {
        int one = foldOne(character);
        if (character < FIRST_BEYOND_ASCII || collation.binary()) {
            folded.appendCodePoint(one);
        } else if (expands && !alphabet().expansion(one).isEmpty()) {
            folded.append(alphabet().expansion(one));
        } else if (!collation.ignoresAccents() || alphabet().unaccented(one) != 0) {
            folded.appendCodePoint(one);
        }
    }

    public int foldOne(int character) {
        int one = character < FIRST_COMBINING ? character : ofOneKana(ofOneWidth(character));
        if (collation.ignoresCase()) {
            one = one == 'I' && hasDotlessI(collation) ? 'ı' : one == 'ς' ? 'σ' : Character.toLowerCase(one);
        }
        int plain = collation.ignoresAccents() && one >= FIRST_BEYOND_ASCII
                ? alphabet().unaccented(one)
                : 0;
        return plain == 0 ? one : plain;
    }

    private String composed(String text) {
        StringBuilder narrow = new StringBuilder(text.length());
        text.codePoints().forEach(character -> narrow.appendCodePoint(ofOneWidth(character)));
        return Normalizer.normalize(narrow, Normalizer.Form.NFC);
    }

    private int ofOneWidth(int character) {
        boolean hasOtherWidth = character == 0x3000 || (character >= 0xFF01 && character <= 0xFF9F);
        return ignoresWidth && hasOtherWidth
                ? Normalizer.normalize(Character.toString(character), Normalizer.Form.NFKC)
                        .charAt(0)
                : character;
    }

    private int ofOneKana(int character) {
        return ignoresKana && character >= 'ァ' && character <= 'ヶ' ? character - 'ァ' + 'ぁ' : character;
    }

    private Alphabet alphabet() {
        return Alphabet.of(collation.lcid());
    }

    private static boolean isBelow(String text, int limit) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= limit) {
                return false;
            }
        }
        return true;
    }
}
