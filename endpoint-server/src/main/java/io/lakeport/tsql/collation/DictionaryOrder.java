package io.lakeport.tsql.collation;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RawCollationKey;
import com.ibm.icu.text.RuleBasedCollator;
import io.lakeport.tsql.types.TsqlType;
import java.lang.ref.SoftReference;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The order of a collation that is not binary. ICU orders the letters of the language. It has another order than SQL
 * Server for punctuation, so it is shown a Braille pattern for each mark: those it sorts by number, before the digits.
 */
public final class DictionaryOrder {
    private static final char FIRST_PATTERN = 0x2800;

    /** Windows's word sort passes over these, unless two strings differ in nothing else: coop, co-op, cop. */
    private static final String PASSED_OVER = "'-\u00AD–—";

    private static final String WORD_SORT =
            "\u00A0\t\n\u000B\f\r!\"#$%&()*,./:;?@[\\]^ˆ_`{|}~¡¦¨¯´¸¿˜‘’‚“”„‹›+<=>±«»×÷¢£¤¥§©¬®°µ¶·†‡•…‰€";

    /** The SQL sort orders pass over nothing, and keep the order of the code page. */
    private static final String STRING_SORT =
            "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~€‚„…†‡ˆ‰‹‘’“”•–—˜™›\u00A0¡¢£¤¥¦§¨©ª«¬\u00AD®¯°±²³´µ¶·¸¹º»¼½¾¿×÷";

    private static final Map<Integer, DictionaryOrder> LOADED = new ConcurrentHashMap<>();

    private record Ranking(char[] characters, char[] ranks) {}

    private final boolean isStringSort;

    /** For each character up to the last mark, what ICU is shown in its place; 0 if it is shown as it is. */
    private final char[] patterns = new char['™' + 1];

    @SuppressWarnings(
            "ThreadLocalUsage") // Instances are few and last. A shared collator would take a lock for each key.
    private final ThreadLocal<Collator> collators;

    private volatile SoftReference<@Nullable Ranking> ranking = new SoftReference<>(null);

    private DictionaryOrder(int lcid, boolean isStringSort) {
        this.isStringSort = isStringSort;
        String marks = isStringSort ? STRING_SORT : WORD_SORT;
        for (int i = 0; i < marks.length(); i++) {
            patterns[marks.charAt(i)] = (char) (FIRST_PATTERN + i);
        }
        collators = ThreadLocal.withInitial(() -> {
            RuleBasedCollator collator = Alphabet.of(lcid).newCollator();
            collator.setUpperCaseFirst(isStringSort);
            return collator;
        });
    }

    public static DictionaryOrder of(TsqlType type) {
        int lcid = type.collation().lcid();
        boolean isStringSort = type.hasSqlSortOrder();
        return LOADED.computeIfAbsent(isStringSort ? -lcid : lcid, key -> new DictionaryOrder(lcid, isStringSort));
    }

    /**
     * Text whose code points are in this order. Different strings have different keys, so that only {@link Folding}
     * decides what is equal.
     */
    public String key(String folded) {
        StringBuilder shown = new StringBuilder(folded.length() + 1);
        StringBuilder passedOver = new StringBuilder();
        boolean isPlain = true;
        for (int i = 0; i < folded.length(); i++) {
            char unit = folded.charAt(i);
            isPlain &= unit >= ' ' && unit <= '~';
            if (unit < patterns.length && patterns[unit] != 0) {
                shown.append(patterns[unit]);
            } else {
                (isStringSort || PASSED_OVER.indexOf(unit) < 0 ? shown : passedOver).append(unit);
            }
        }
        // The shorter of two strings counts as padded with spaces, and a tab can sort before those.
        RawCollationKey weights =
                collators.get().getRawCollationKey(shown.append(' ').toString(), null);
        StringBuilder key = new StringBuilder(weights.size);
        for (int i = 0; i < weights.size; i++) {
            key.append((char) (Byte.toUnsignedInt(weights.bytes[i]) + 1));
        }
        return isPlain && passedOver.isEmpty()
                ? key.toString()
                : key.append(passedOver).append('\1').append(folded).toString();
    }

    /** Adds the characters of the first plane that sort from the one to the other, as {@code [a-z]} means them. */
    public void addRange(char low, char high, BitSet members) {
        Ranking known = ranking.get();
        if (known == null) {
            known = rank();
            ranking = new SoftReference<>(known);
        }
        for (int rank = known.ranks[low]; rank <= known.ranks[high]; rank++) {
            members.set(known.characters[rank]);
        }
    }

    private Ranking rank() {
        int[] sorted = IntStream.rangeClosed(0, Character.MAX_VALUE)
                .filter(unit -> !Character.isSurrogate((char) unit))
                .mapToObj(unit -> Map.entry(key(Character.toString(unit)), unit))
                .sorted(Comparator.comparing(Map.Entry::getKey))
                .mapToInt(Map.Entry::getValue)
                .toArray();
        Ranking made = new Ranking(new char[sorted.length], new char[Character.MAX_VALUE + 1]);
        for (int rank = 0; rank < sorted.length; rank++) {
            made.characters[rank] = (char) sorted[rank];
            made.ranks[sorted[rank]] = (char) rank;
        }
        return made;
    }
}
