package io.lakeport.tsql.collation;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.ULocale;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Which characters a language takes for letters of their own, and which for forms of others. */
final class Alphabet {
    /** What Windows takes for two or three letters, unless the language has it as a letter. */
    private static final String LIGATURES = "ßss æae ÆAE œoe ŒOE þth ÞTH ĳij ĲIJ ﬀff ﬁfi ﬂfl ﬃffi ﬄffl ﬆst";

    private static final String UMLAUTS = " äae ÄAE öoe ÖOE üue ÜUE";

    /** No character from here on has an accent. */
    private static final int END_OF_ACCENTS = 0x3100;

    private static final Map<Integer, Alphabet> LOADED = new ConcurrentHashMap<>();

    private final RuleBasedCollator collator;
    private final Collator ofLetters;
    private final Map<Integer, String> expansions = new HashMap<>();

    /** Filled as characters are met. Threads that race here write the same value. */
    private final char[] unaccented = new char[END_OF_ACCENTS];

    private Alphabet(int lcid) {
        String locale = CollationFamily.withLcid(lcid).get(0).locale();
        collator = (RuleBasedCollator) Collator.getInstance(ULocale.forLanguageTag(locale));
        // On Windows, Latin comes first in every language, and punctuation counts.
        collator.setReorderCodes(Collator.ReorderCodes.NONE);
        collator.setAlternateHandlingShifted(false);
        ofLetters = collator.cloneAsThawed();
        ofLetters.setStrength(Collator.PRIMARY);
        ofLetters.freeze();
        collator.freeze();
        boolean isPhoneBook = lcid == Folding.GERMAN_PHONE_BOOK;
        UnicodeSet own = collator.getTailoredSet();
        for (String entry : (isPhoneBook ? LIGATURES + UMLAUTS : LIGATURES).split(" ", -1)) {
            if (isPhoneBook || !own.contains(entry.charAt(0))) {
                expansions.put(entry.codePointAt(0), entry.substring(1));
            }
        }
    }

    static Alphabet of(int lcid) {
        return LOADED.computeIfAbsent(lcid, Alphabet::new);
    }

    RuleBasedCollator newCollator() {
        return collator.cloneAsThawed();
    }

    /** The letters that a ligature stands for; empty for any other character. */
    String expansion(int character) {
        return expansions.getOrDefault(character, "");
    }

    /** The letter without its accent: {@code e} for {@code é}, but {@code å} itself in Swedish. 0 for an accent alone. */
    int unaccented(int character) {
        if (character >= END_OF_ACCENTS) {
            return character;
        } else if (unaccented[character] == 0) {
            unaccented[character] = (char) (findUnaccented(character) + 1);
        }
        return unaccented[character] - 1;
    }

    private int findUnaccented(int character) {
        String text = Character.toString(character);
        if (!Character.isLetter(character)) {
            return Character.getType(character) == Character.NON_SPACING_MARK && ofLetters.equals(text, "")
                    ? 0
                    : character;
        }
        int base = Normalizer.normalize(text, Normalizer.Form.NFD).charAt(0);
        int a = Character.isUpperCase(character) ? 'A' : 'a';
        // Unicode does not take ø and ł apart.
        return IntStream.concat(IntStream.of(base).filter(first -> first != character), IntStream.range(a, a + 26))
                .filter(letter -> ofLetters.equals(text, Character.toString(letter)))
                .findFirst()
                .orElse(character);
    }
}
