package io.lakeport.config;

import io.lakeport.storage.EncodedText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads text as editors save it: UTF-8, or UTF-16 with a byte order mark. */
public final class TextFile {
    private static final int MAX_BYTES = 64 << 20;

    private TextFile() {}

    /** @throws StartException if the file cannot be read as text */
    public static String read(Path file) {
        return read(file, StandardCharsets.UTF_8, "Save it as UTF-8.");
    }

    /**
     * @param unmarked the encoding of a file that has no byte order mark
     * @param remedy what to do about a file in another one
     */
    public static String read(Path file, Charset unmarked, String remedy) {
        try (var in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new StartException("The file " + file + " is larger than 64 MiB.");
            }
            return EncodedText.decode(bytes, unmarked);
        } catch (NoSuchFileException e) {
            throw new StartException("The file " + file + " does not exist.", e);
        } catch (AccessDeniedException e) {
            throw new StartException("Cannot read " + file + ": permission denied.", e);
        } catch (EncodedText.Unreadable e) {
            throw new StartException("Cannot read " + file + ": " + e.getMessage() + ". " + remedy, e);
        } catch (IOException e) {
            throw new StartException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }
}
