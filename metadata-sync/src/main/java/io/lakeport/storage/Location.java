package io.lakeport.storage;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The absolute address of a file or folder. Nothing in it is percent-encoded.
 *
 * @param store scheme and authority, as {@link StoreUrls} spells them; empty for the local file system
 * @param path starts with a slash, and holds no {@code .} or {@code ..}
 */
public record Location(String store, String path) {
    private static final Pattern URL = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+:(?://[^/]*)?)(/.*)?", Pattern.DOTALL);

    /** A URL, or a local path that may be relative to the working directory. */
    public static Location of(String text) {
        return of(Path.of("")).resolve(text);
    }

    public static Location of(Path path) {
        return new Location(
                "", normal(PathSyntax.HERE.read(path.toAbsolutePath().toString())));
    }

    /** The text without the shared access signature in which a URL may end. */
    public static String unsigned(String text) {
        return text.contains("://") ? StoreUrls.unsigned(text) : text;
    }

    /** Reads a URL, an absolute path, or a path relative to this folder. */
    public Location resolve(String text) {
        Matcher url = URL.matcher(text);
        if (text.indexOf(':') > 0 && url.matches()) {
            String named = url.group(1);
            if (named.contains("://") && !named.startsWith("file:")) {
                int colon = text.indexOf(':');
                StoreUrls.Parts parts =
                        StoreUrls.read(text.substring(0, colon), text.substring(colon + "://".length()));
                return new Location(parts.store(), normal(parts.path()));
            }
            String rest = Objects.requireNonNullElse(url.group(2), "/");
            Optional<String> local = named.startsWith("file:")
                    ? PathSyntax.HERE.readUrl(named.replaceFirst("file:(//)?", ""), rest)
                    : Optional.empty();
            return new Location(local.isPresent() ? "" : named, normal(local.orElse(rest)));
        }
        String named = isLocal() ? PathSyntax.HERE.read(text) : text;
        return new Location(store, normal(named.startsWith("/") ? named : path + "/" + named));
    }

    /** The entry of this folder with exactly this name. */
    public Location child(String name) {
        return new Location(store, path.length() == 1 ? path + name : path + "/" + name);
    }

    public Location parent() {
        return resolve("..");
    }

    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public boolean isLocal() {
        return store.isEmpty();
    }

    public boolean isWithin(Location folder) {
        int length = folder.path.length();
        return store.equals(folder.store)
                && path.startsWith(folder.path)
                && (length == 1 || path.length() == length || path.charAt(length) == '/');
    }

    private static String normal(String path) {
        if (!path.contains("/.") && !path.contains("//") && !path.endsWith("/")) {
            return path;
        }
        Deque<String> names = new ArrayDeque<>();
        for (String name : path.split("/", -1)) {
            if (name.equals("..")) {
                names.pollLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.addLast(name);
            }
        }
        return "/" + String.join("/", names);
    }

    /** A URL, or a local path as the operating system writes it. */
    @Override
    public String toString() {
        return isLocal() ? PathSyntax.HERE.write(path) : store + path;
    }
}
