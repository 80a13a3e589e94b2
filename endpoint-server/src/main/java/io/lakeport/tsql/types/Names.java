package io.lakeport.tsql.types;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** How names are matched (exactly, or else in another letter case) and how they are written into T-SQL. */
public final class Names {
    private Names() {}

    /** The candidates that the name stands for. More than one means that it is ambiguous. */
    public static <T> List<T> match(String name, Collection<T> candidates, Function<T, String> nameOf) {
        List<T> similar = candidates.stream()
                .filter(candidate -> nameOf.apply(candidate).equalsIgnoreCase(name))
                .toList();
        List<T> exact = similar.stream()
                .filter(candidate -> nameOf.apply(candidate).equals(name))
                .toList();
        return exact.isEmpty() ? similar : exact;
    }

    /** As {@code QUOTENAME} writes it. */
    public static String bracketed(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }
}
