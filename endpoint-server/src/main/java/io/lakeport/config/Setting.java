package io.lakeport.config;

import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One value of the configuration file, which knows its place for error messages. Values are read from their text, so
 * YAML's own guesses never turn a password of {@code 0123} into a number.
 */
record Setting(Path file, Map<String, String> environment, String name, Node node) {
    private static final Pattern VARIABLE =
            Pattern.compile("\\$(\\$?)\\{(?:([A-Za-z_][A-Za-z0-9_]*)|file:([^}\\x00]+))}");
    private static final Pattern TIME = Pattern.compile("(\\d{1,6}) ?(ms|s|m|h|d|)");
    private static final Pattern SIZE = Pattern.compile("(\\d{1,7}(?:\\.\\d+)?) ?([KMGT])I?B");
    private static final Pattern URL = Pattern.compile("jdbc:.*|[A-Za-z][A-Za-z0-9+.-]+:/.*");

    /** The entries of a section, under names of the user's choice. */
    Map<String, Setting> entries() {
        Map<String, Setting> entries = new LinkedHashMap<>();
        if (isEmpty()) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw invalid("must hold keys with values, such as 'key: value'");
        }
        for (NodeTuple entry : mapping.getValue()) {
            String key = child(name, entry.getKeyNode()).text();
            String path = name.isEmpty() ? key : name + "." + key;
            if (entries.put(key, child(path, entry.getValueNode())) != null) {
                throw child(path, entry.getKeyNode()).invalid("is given twice");
            }
        }
        return entries;
    }

    /** This section, once it is known to hold no other keys. */
    Setting withKeys(String... known) {
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                Setting key = child(name, entry.getKeyNode());
                String text = key.text();
                if (!List.of(known).contains(text)) {
                    throw key.error("unknown key '" + text + "'. Did you mean '" + nearest(text, known) + "'?");
                }
            }
        }
        return this;
    }

    Optional<Setting> find(String key) {
        return Optional.ofNullable(entries().get(key)).filter(setting -> !setting.isEmpty());
    }

    Setting require(String key) {
        return find(key).orElseThrow(() -> invalid("needs '" + key + "'"));
    }

    /** The items of a list; a single value counts as a list of one. */
    List<Setting> items() {
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(item -> child(name, item)).toList()
                : List.of(this);
    }

    boolean isSingleValue() {
        return node instanceof ScalarNode && !isEmpty();
    }

    String text() {
        if (!(node instanceof ScalarNode scalar)) {
            throw invalid("must be a single value");
        }
        return VARIABLE.matcher(scalar.getValue()).replaceAll(match -> Matcher.quoteReplacement(substitute(match)));
    }

    /** The text, as its files have it at each use. */
    Supplier<String> secret() {
        return renewed(Setting::text);
    }

    <T> Supplier<T> renewed(Function<Setting, T> reader) {
        return new Renewed<>(() -> reader.apply(this));
    }

    private String substitute(MatchResult match) {
        if (!match.group(1).isEmpty()) {
            return match.group().substring(1);
        } else if (match.group(3) != null) {
            return contentOf(file.toAbsolutePath().resolveSibling(match.group(3).strip()));
        }
        String value = environment.get(match.group(2));
        if (value == null) {
            throw invalid("needs the environment variable " + match.group(2) + ", which is not set");
        }
        return value;
    }

    /** A file that is being written anew is empty for a moment. */
    private String contentOf(Path secret) {
        String content = TextFile.read(secret).replaceFirst("[\\r\\n]+\\z", "");
        if (content.isEmpty()) {
            throw invalid("needs the file " + secret + ", which is empty");
        }
        return content;
    }

    int integer(int least, int most) {
        String text = text();
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw invalid("must be a number from " + least + " to " + most + ", not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw invalid("must be true or false, not '" + text() + "'");
        };
    }

    long bytes() {
        Matcher size = SIZE.matcher(text().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw invalid("must be a size such as 512MB or 4GB, not '" + text() + "'");
        }
        return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * ("KMGT".indexOf(size.group(2)) + 1));
    }

    /** A bare number is of seconds. */
    Duration time() {
        Matcher time = TIME.matcher(text());
        if (!time.matches()) {
            throw invalid("must be a time such as 0, 500ms, 10s or 5m, not '" + text() + "'");
        }
        long count = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(count);
            case "m" -> Duration.ofMinutes(count);
            case "h" -> Duration.ofHours(count);
            case "d" -> Duration.ofDays(count);
            default -> Duration.ofSeconds(count);
        };
    }

    /** A relative path starts at the file's own folder. */
    Path path() {
        String text = text();
        if (text.isBlank() || text.indexOf('\0') >= 0) {
            throw invalid("must be a path");
        }
        return file.toAbsolutePath().resolveSibling(text).normalize();
    }

    /** A URL, or a path. */
    String location() {
        return URL.matcher(text()).matches() ? text() : path().toString();
    }

    StartException invalid(String problem) {
        return error((name.isEmpty() ? "the file" : "'" + name + "'") + " " + problem + ".");
    }

    private StartException error(String message) {
        return new StartException(file + ", line " + (node.getStartMark().getLine() + 1) + ": " + message);
    }

    private boolean isEmpty() {
        return node.getTag().equals(Tag.NULL);
    }

    private Setting child(String path, Node child) {
        return new Setting(file, environment, path, child);
    }

    private static String nearest(String key, String... known) {
        String lower = key.toLowerCase(Locale.ROOT);
        return List.of(known).stream()
                .min(Comparator.comparingInt(other -> editDistance(lower, other.toLowerCase(Locale.ROOT))))
                .orElseThrow();
    }

    /** Insertions and deletions only, so that two swapped letters stay close. */
    private static int editDistance(String a, String b) {
        int[] common = new int[b.length() + 1];
        for (int i = 0; i < a.length(); i++) {
            int[] before = common.clone();
            for (int j = 0; j < b.length(); j++) {
                common[j + 1] = a.charAt(i) == b.charAt(j) ? before[j] + 1 : Math.max(before[j + 1], common[j]);
            }
        }
        return a.length() + b.length() - 2 * common[b.length()];
    }
}
