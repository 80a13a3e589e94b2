package io.lakeport.sync;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A path below a lakehouse's {@code Files}. In a name, {@code *} stands for any characters; the name {@code **} stands
 * for any number of folders, or at the end for every file below.
 */
public record FilePattern(List<String> names) {
    static final String ANY_DEPTH = "**";

    /** Empty for a text that does not start with {@code /Files}, or that could lead out of it. */
    public static Optional<FilePattern> parse(String text) {
        List<String> names = Stream.of(text.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        boolean isInside = !names.isEmpty()
                && names.get(0).equalsIgnoreCase(Discovery.FILES)
                && !names.contains("..")
                && text.chars().noneMatch(character -> character == '\\' || Character.isISOControl(character));
        return isInside ? Optional.of(new FilePattern(names.subList(1, names.size()))) : Optional.empty();
    }

    public int wildcardCount() {
        return names.stream()
                .mapToInt(name -> name.equals(ANY_DEPTH) ? 1 : name.split("\\*", -1).length - 1)
                .sum();
    }

    /** What each {@code *} stands for, if the name fits. Each takes as little as it can, so no step is taken back. */
    static Optional<List<String>> match(String pattern, String name) {
        String[] parts = pattern.split("\\*", -1);
        List<String> wildcards = new ArrayList<>();
        int at = parts[0].length();
        for (int i = 1; i < parts.length; i++) {
            int next = i < parts.length - 1 ? name.indexOf(parts[i], at) : name.length() - parts[i].length();
            if (next < at || !name.startsWith(parts[i], next)) {
                return Optional.empty();
            }
            wildcards.add(name.substring(at, next));
            at = next + parts[i].length();
        }
        return name.startsWith(parts[0]) && at == name.length() ? Optional.of(wildcards) : Optional.empty();
    }

    @Override
    public String toString() {
        return "/" + Discovery.FILES + "/" + String.join("/", names);
    }
}
