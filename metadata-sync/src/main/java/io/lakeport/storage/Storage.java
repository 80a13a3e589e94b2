package io.lakeport.storage;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All I/O on lakehouses passes here, and none of it writes. Tests wrap it to inject faults. */
public interface Storage {
    /**
     * The folder's entries whose names are wanted and do not sort before {@code from}, in any order; none if there is no such folder. Links are not
     * followed, so a target that hangs does not hold up the listing.
     */
    List<Entry> list(Location folder, String from, Predicate<String> wanted) throws IOException;

    /** The same, but a store that lists in pages may stop after the one that goes beyond the name {@code until}. */
    default List<Entry> list(Location folder, String from, @Nullable String until, Predicate<String> wanted)
            throws IOException {
        return list(folder, from, wanted);
    }

    /** What is at the location, following links. In an object store it finds only files. */
    Optional<Status> status(Location location) throws IOException;

    boolean isFolder(Location location) throws IOException;

    SeekableByteChannel open(Location file) throws IOException;

    /** The location with every link resolved. For an object store it only settles the spelling, with no request. */
    Location real(Location location) throws IOException;

    /** Makes these top-level columns of the Parquet files readable on the local disk. */
    LocalFiles fetch(List<LoggedFile> files, Set<String> columns, Demand demand) throws IOException;

    /** Deletes the local copies of files that fail the test, by their location and their logged time. */
    default void retainFetched(BiPredicate<Location, Long> isCurrent) {}

    /**
     * A data file, with the size and the time that a log gives it.
     *
     * @param action stands, by its identity, for this mention in a log: a copy is checked once for each
     */
    record LoggedFile(Location location, long size, long time, Object action) {}

    /** @param status of a file, where listings tell it */
    record Entry(String name, Type type, @Nullable Status status) {
        public Entry(String name, Type type) {
            this(name, type, null);
        }

        public enum Type {
            FILE,
            FOLDER,
            LINK
        }
    }

    /** What is known of a file without reading it. The tag changes whenever the file is rewritten or replaced. */
    record Status(boolean folder, long size, Instant modified, String tag) {}

    /** Local paths, in the order asked for, that stay readable until {@code release} runs. */
    record LocalFiles(List<String> paths, Runnable release) {}
}
