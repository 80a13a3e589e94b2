package io.lakeport.storage.objects;

import io.lakeport.storage.Demand;
import io.lakeport.storage.Location;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import io.lakeport.storage.StoreException;
import io.lakeport.storage.objects.ObjectStore.Page;
import io.lakeport.storage.objects.ObjectStore.Reply;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An object store that can be relied on: listings are whole, reads are checked, and passing faults are retried. */
public final class Bucket {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");
    private static final int PAGE = 5000;

    /** To see whether a folder holds anything. One would do, but Azurite then reads its whole index for each blob. */
    private static final int GLANCE = 50;

    private final ObjectStore store;
    private final Backoff backoff;

    /** Some bytes of a file, and the size and the version of the whole. */
    public record Part(byte[] bytes, long fileSize, String tag) {}

    public Bucket(ObjectStore store, Duration retryFor) {
        this.store = store;
        backoff = new Backoff(retryFor);
    }

    /** The folder's entries, in any order. Those before {@code from} and after {@code until} may be left out. */
    public List<Entry> list(Location folder, String from, @Nullable String until) throws IOException {
        String prefix = prefix(folder);
        List<Entry> entries = new ArrayList<>();
        Predicate<List<Entry>> isEnough = listed -> until != null && hasPassed(listed, prefix.length(), until);
        for (Entry entry : keys(prefix, from.isEmpty() ? "" : prefix + from, PAGE, isEnough)) {
            // OneLake may spell the prefix in another letter case.
            if (!entry.name().regionMatches(true, 0, prefix, 0, prefix.length())) {
                throw new StoreException("the store listed a key outside the folder", false);
            }
            String name = entry.name().substring(prefix.length()).replaceFirst("/$", "");
            if (!name.isEmpty()) {
                entries.add(new Entry(name, entry.type(), entry.status()));
            }
        }
        // OneLake has been known to answer a listing that has a start with nothing at all.
        return entries.isEmpty() && !from.isEmpty() ? list(folder, "", until) : entries;
    }

    public boolean isFolder(Location location) throws IOException {
        return !keys(prefix(location), "", GLANCE, listed -> !listed.isEmpty()).isEmpty()
                || key(location).isEmpty()
                || (store.hasRealFolders()
                        && status(location, Demand.steady())
                                .filter(Status::folder)
                                .isPresent());
    }

    public Optional<Status> status(Location file, Demand demand) throws IOException {
        try {
            return Optional.of(backoff.retried(demand, () -> store.head(key(file))));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    /**
     * Exactly the bytes asked for, or as many of them as the file has.
     *
     * @throws Failures.Replaced if a tag is given, and the file has another
     */
    public Part read(Location file, long offset, int length, @Nullable String tag, Demand demand) throws IOException {
        Part part;
        try {
            part = backoff.retried(demand, () -> checked(store.read(key(file), offset, length, tag), offset, length));
        } catch (StoreFailures.PastTheEnd past) {
            Status status = status(file, demand).orElseThrow(() -> new NoSuchFileException(file.toString()));
            if (status.size() > offset) {
                throw new StoreFailures.Replaced();
            }
            part = new Part(new byte[0], status.size(), status.tag());
        }
        if (tag != null && !tag.equals(part.tag())) {
            throw new StoreFailures.Replaced();
        }
        return part;
    }

    /** Listings and headers differ in whether they put an ETag in quotes. */
    public static String tag(@Nullable String eTag) throws StoreException {
        if (eTag == null || eTag.isBlank()) {
            throw StoreFailures.incomplete();
        }
        return eTag.replace("\"", "");
    }

    private static Part checked(Reply reply, long offset, int length) throws StoreException {
        Matcher range = CONTENT_RANGE.matcher(String.valueOf(reply.contentRange()));
        boolean isRange = range.matches();
        long start = isRange ? Long.parseLong(range.group(1)) : 0;
        Long size = isRange ? Long.valueOf(range.group(2)) : reply.contentLength();
        if (size == null || start != offset || reply.bytes().length != Math.min(length, size - offset)) {
            throw StoreFailures.incomplete();
        }
        return new Part(reply.bytes(), size, tag(reply.tag()));
    }

    /** Whether files have come in the order of their names, and beyond this one. */
    private static boolean hasPassed(List<Entry> listed, int prefixLength, String name) {
        String last = "";
        for (Entry entry : listed) {
            if (entry.type() == Entry.Type.FILE && entry.name().length() > prefixLength) {
                String next = entry.name().substring(prefixLength);
                if (next.compareTo(last) < 0) {
                    return false;
                }
                last = next;
            }
        }
        return last.compareTo(name) > 0;
    }

    private List<Entry> keys(String prefix, String from, int pageSize, Predicate<List<Entry>> isEnough)
            throws IOException {
        List<Entry> entries = new ArrayList<>();
        String next = null;
        do {
            String token = next;
            Page page;
            try {
                page = backoff.retried(Demand.steady(), () -> store.list(prefix, from, token, pageSize));
            } catch (NoSuchFileException noSuchFolder) {
                return List.of();
            }
            entries.addAll(page.entries());
            next = page.next();
            if (next != null && next.equals(token)) {
                throw new StoreException("the store's listing does not end", false);
            }
        } while (next != null && !isEnough.test(entries));
        return entries;
    }

    private static String key(Location location) {
        return location.path().substring(1);
    }

    private static String prefix(Location folder) {
        return key(folder).isEmpty() ? "" : key(folder) + "/";
    }
}
