package io.lakeport.tsql.syntax.tree;

import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A dotted name without its quotes; a part that was left out, as in {@code db..t}, is empty. Names with the same parts
 * are equal whatever their lines, so two trees are equal when they say the same.
 */
public record Name(List<String> parts, int line) implements Node {
    public Name {
        parts = List.copyOf(parts);
    }

    public static Name of(String part, int line) {
        return new Name(List.of(part), line);
    }

    public int size() {
        return parts.size();
    }

    public String last() {
        return fromEnd(0);
    }

    /** For an object: 0 is its own name, 1 its schema, 2 its database, 3 its server. Empty if not given. */
    public String fromEnd(int steps) {
        return steps < size() ? parts.get(size() - 1 - steps) : "";
    }

    /** All but the last part. */
    public Name qualifier() {
        return new Name(parts.subList(0, size() - 1), line);
    }

    /** Whether the last part names a {@code #temp} table or a {@code @table} variable. */
    public boolean isScratch() {
        return last().startsWith("#") || (size() == 1 && last().startsWith("@"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name name && parts.equals(name.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }

    /** With each part in brackets. A part that was left out stays empty. */
    public String bracketed() {
        return parts.stream()
                .map(part -> part.isEmpty() ? "" : Names.bracketed(part))
                .collect(Collectors.joining("."));
    }
}
