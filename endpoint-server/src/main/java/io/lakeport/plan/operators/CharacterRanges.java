package io.lakeport.plan.operators;

import com.ibm.icu.text.Collator;
import com.ibm.icu.util.ULocale;
import io.lakeport.tsql.types.Collation;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The characters that a range such as {@code [a-z]} stands for: those that the collation sorts between its ends. */
final class CharacterRanges {
    private CharacterRanges() {}

    static void add(int low, int high, Collation collation, BitSet members) {
        // The dictionary gives control characters no order, and is loaded for the first plane alone.
        if (collation.binary() || high < ' ' || Math.max(low, high) > Character.MAX_VALUE) {
            members.set(low, Math.max(low, high + 1));
            return;
        }
        for (int rank = Dictionary.RANKS[low]; rank <= Dictionary.RANKS[high]; rank++) {
            members.set(Dictionary.CHARACTERS[rank]);
        }
    }

    /** The order of {@link Keys#order}. It is sorted on first use. */
    private static final class Dictionary {
        static final int[] CHARACTERS = sorted();
        static final int[] RANKS = new int[Character.MAX_VALUE + 1];

        static {
            for (int rank = 0; rank < CHARACTERS.length; rank++) {
                RANKS[CHARACTERS[rank]] = rank;
            }
        }

        private static int[] sorted() {
            Collator collator = Collator.getInstance(ULocale.ENGLISH);
            return IntStream.rangeClosed(0, Character.MAX_VALUE)
                    .filter(unit -> !Character.isSurrogate((char) unit))
                    .mapToObj(unit -> collator.getCollationKey(Character.toString(unit)))
                    .sorted()
                    .mapToInt(key -> key.getSourceString().charAt(0))
                    .toArray();
        }
    }
}
