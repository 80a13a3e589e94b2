package io.lakeport.storage.objects;

import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bucket or container. Each call is one request, tried once, and fails as {@link StoreFailures} says. */
public interface ObjectStore {
    /**
     * One page of the files and folders right under a prefix, named by their whole keys; a folder's ends in a slash.
     *
     * @param from a key before which the store may leave entries out, or an empty string
     */
    Page list(String prefix, String from, @Nullable String token, int most) throws IOException;

    Status head(String key) throws IOException;

    /** @param tag if given, the store refuses to read any other version of the file */
    Reply read(String key, long offset, int length, @Nullable String tag) throws IOException;

    /** Whether a folder can exist with nothing in it. */
    boolean hasRealFolders();

    /** @param next the token for the next page; even an empty page can have one */
    record Page(List<Entry> entries, @Nullable String next) {}

    /** A body and its headers, not yet checked against each other. */
    record Reply(
            byte[] bytes,
            @Nullable Long contentLength,
            @Nullable String contentRange,
            @Nullable String tag) {}
}
