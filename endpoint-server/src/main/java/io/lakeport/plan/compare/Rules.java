package io.lakeport.plan.compare;

import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a comparison was asked for.
 *
 * @param keys the names or positions of the columns that identify a row
 * @param totals whether to add a row that counts each side
 */
public record Rules(List<String> keys, Tolerance tolerance, boolean ignoresCase, boolean totals) {
    private static final Pattern KEY =
            Pattern.compile("\\s*+(?:\\[((?:[^]]++|]])++)]|\"((?:[^\"]++|\"\")++)\"|([^,\\[\"][^,]*+))\\s*+(,|\\z)");

    /** From the arguments of {@code sys.compare} after the two queries; those left out are empty. */
    public static Rules of(String keys, String absolute, String relative, String options) {
        boolean ignoresCase = false;
        boolean totals = false;
        for (String option : options.split(",", -1)) {
            switch (option.strip().toLowerCase(Locale.ROOT)) {
                case "ignore case" -> ignoresCase = true;
                case "totals" -> totals = true;
                case "" -> {}
                default -> throw CompareError.UNKNOWN_OPTION.with(option.strip());
            }
        }
        return new Rules(keys(keys), Tolerance.of(absolute, relative), ignoresCase, totals);
    }

    /** An argument as text, empty for NULL. A number keeps all its digits, which T-SQL's conversion would round. */
    public static String text(Value argument) {
        Object content = argument.content();
        return content instanceof Number ? Numbers.canonical(content, argument.type()) : Objects.toString(content, "");
    }

    /** Reads a list such as {@code store_id, [sale date], 3}. */
    public static List<String> keys(String list) {
        List<String> keys = new ArrayList<>();
        Matcher key = KEY.matcher(list);
        for (boolean more = !list.isBlank(); more; key.region(key.end(), list.length())) {
            if (!key.lookingAt()) {
                throw CompareError.MALFORMED_KEY.with(list);
            } else if (key.group(1) != null) {
                keys.add(key.group(1).replace("]]", "]"));
            } else {
                keys.add(
                        key.group(2) != null
                                ? key.group(2).replace("\"\"", "\"")
                                : key.group(3).strip());
            }
            more = !key.group(4).isEmpty();
        }
        return keys;
    }
}
