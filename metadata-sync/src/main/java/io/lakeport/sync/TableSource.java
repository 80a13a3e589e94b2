package io.lakeport.sync;

import io.lakeport.storage.EncodedText;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The way from {@code Tables} to a folder. It is followed anew each time, since any step can be a shortcut that has
 * been pointed elsewhere.
 *
 * @param parent null for {@code Tables} itself
 */
record TableSource(@Nullable TableSource parent, String entry, boolean shortcut) {
    static final String SHORTCUT_SUFFIX = ".shortcut";
    private static final int LONGEST_SHORTCUT = 16_384;

    /** The folder's real location. */
    Location resolve(Sandbox storage) {
        Location location =
                parent == null ? Location.of(entry) : parent.resolve(storage).child(entry);
        try {
            return storage.real(isShortcutFile() ? target(storage, location) : location);
        } catch (LakehouseException failure) {
            if (failure.kind() != Kind.MISSING_FILE) {
                throw failure;
            }
            if (parent == null) {
                // A mount that has gone must not look as if its tables had been dropped.
                throw Kind.UNAVAILABLE.because("the lakehouse folder " + location + " does not exist", failure);
            }
            throw shortcut && !storage.list(location.parent(), entry::equals).isEmpty()
                    ? Kind.BAD_SHORTCUT.because("the target of the shortcut " + location + " does not exist", failure)
                    : Kind.TABLE_GONE.because("the folder " + location + " does not exist", failure);
        }
    }

    /** The way itself, with no link resolved. */
    Location path() {
        return parent == null ? Location.of(entry) : parent.path().child(entry);
    }

    /** Whether {@code Tables} is on the local disk. */
    boolean isLocal() {
        return parent == null ? Location.of(entry).isLocal() : parent.isLocal();
    }

    /** The name that the entry stands for. */
    String name() {
        return isShortcutFile() ? entry.substring(0, entry.length() - SHORTCUT_SUFFIX.length()) : entry;
    }

    static boolean hasShortcutSuffix(String name) {
        int start = name.length() - SHORTCUT_SUFFIX.length();
        return name.regionMatches(true, start, SHORTCUT_SUFFIX, 0, SHORTCUT_SUFFIX.length());
    }

    private boolean isShortcutFile() {
        return shortcut && hasShortcutSuffix(entry);
    }

    private static Location target(Sandbox storage, Location file) {
        byte[] bytes = storage.read(file, 0, LONGEST_SHORTCUT + 1);
        String text;
        try {
            // Explorer's "Copy as path" adds the quotes.
            text = EncodedText.decode(bytes, StandardCharsets.UTF_8).strip().replaceFirst("^\"(.*)\"$", "$1");
        } catch (IOException notText) {
            throw Kind.BAD_SHORTCUT.because(
                    "the shortcut " + file + " must hold one location, and be saved as UTF-8", notText);
        }
        if (bytes.length > LONGEST_SHORTCUT || text.isEmpty() || text.chars().anyMatch(Character::isISOControl)) {
            throw Kind.BAD_SHORTCUT.because("the shortcut " + file + " must hold one location on one line");
        }
        return file.parent().resolve(text);
    }
}
