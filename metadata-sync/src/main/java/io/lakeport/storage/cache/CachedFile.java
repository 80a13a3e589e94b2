package io.lakeport.storage.cache;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.storage.Location;
import io.lakeport.storage.Storage.LoggedFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One version of a Parquet file, as a sparse local file that has its footer and some of its columns. A note beside it
 * says which, and is written only once they are on disk.
 */
final class CachedFile {
    /** Not {@code .parquet}: given a folder, DuckDB reads the files in it that are called so. */
    private static final String DATA = ".data";

    private static final String NOTE = ".note";
    private static final int NOTE_BYTES = 4096;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path data;
    private final Lock filling = new ReentrantLock();
    private final List<WeakReference<Object>> confirmedFor = new ArrayList<>();
    private volatile Note note;

    /**
     * @param tailStart from here to its end the file is whole, and that includes the footer
     * @param columns those that are whole, each with its bytes on disk
     */
    record Note(
            String store,
            String path,
            long loggedTime,
            String tag,
            long size,
            long tailStart,
            long footerStart,
            Map<String, Long> columns) {
        Note with(long time, Map<String, Long> wholeColumns) {
            return new Note(store, path, time, tag, size, tailStart, footerStart, wholeColumns);
        }

        long baseBytes() {
            return NOTE_BYTES + new ByteRange(tailStart, size).diskBytes();
        }
    }

    private CachedFile(Path data, Note note) {
        this.data = data;
        this.note = note;
    }

    /** A link in a local lakehouse could lead DuckDB here, but nobody can guess the name. */
    static CachedFile named(Path folder, Note note) {
        return new CachedFile(folder.resolve(UUID.randomUUID() + DATA), note);
    }

    /** Empty for anything but the note of a file that no write has touched since. */
    static Optional<CachedFile> restore(Path noteFile) {
        String name = noteFile.getFileName().toString();
        if (!name.endsWith(NOTE)) {
            return Optional.empty();
        }
        Path data = noteFile.resolveSibling(name.replace(NOTE, DATA));
        try {
            Note note = JSON.readValue(noteFile.toFile(), Note.class);
            boolean isWhole = Files.size(data) == note.size()
                    && Files.getLastModifiedTime(data).compareTo(Files.getLastModifiedTime(noteFile)) <= 0;
            return isWhole
                    ? Optional.of(new CachedFile(data, note.with(note.loggedTime(), Map.copyOf(note.columns()))))
                    : Optional.empty();
        } catch (IOException | RuntimeException damaged) {
            return Optional.empty();
        }
    }

    Path data() {
        return data;
    }

    Path noteFile() {
        return data.resolveSibling(data.getFileName().toString().replace(DATA, NOTE));
    }

    Note note() {
        return note;
    }

    Location location() {
        return new Location(note.store(), note.path());
    }

    /** Held by whoever fetches columns, so that each is fetched once. */
    Lock filling() {
        return filling;
    }

    boolean has(Set<String> columns) {
        return note.tailStart() == 0 || note.columns().keySet().containsAll(columns);
    }

    /** Whether the store has been seen to hold this version since the log named the file. */
    @SuppressWarnings("ReferenceEquality") // An equal action of a later commit may stand for other contents.
    synchronized boolean isConfirmedFor(LoggedFile file) {
        return confirmedFor.stream().anyMatch(action -> action.get() == file.action());
    }

    synchronized void confirmFor(LoggedFile file) {
        confirmedFor.removeIf(action -> action.get() == null);
        confirmedFor.add(new WeakReference<>(file.action()));
        note = note.with(file.time(), note.columns());
    }

    void create(byte[] tail) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(data.toFile(), "rw")) {
            file.seek(note.tailStart());
            file.write(tail);
        }
        add(Map.of());
    }

    /** It never creates the file: one that was deleted must not come back with holes for its columns. */
    void write(long offset, byte[] bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(data, StandardOpenOption.WRITE)) {
            ByteBuffer left = ByteBuffer.wrap(bytes);
            while (left.hasRemaining()) {
                channel.write(left, offset + left.position());
            }
        }
    }

    /** Marks columns as whole, once all their ranges have been written. */
    void add(Map<String, Long> columns) throws IOException {
        try (FileChannel channel = FileChannel.open(data, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
        Map<String, Long> all = new HashMap<>(note.columns());
        all.putAll(columns);
        Path draft = data.resolveSibling(UUID.randomUUID() + ".draft");
        try {
            Files.write(draft, JSON.writeValueAsBytes(note.with(note.loggedTime(), all)));
            Files.move(draft, noteFile(), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        synchronized (this) {
            note = note.with(note.loggedTime(), Map.copyOf(all));
        }
    }

    void delete() throws IOException {
        Files.deleteIfExists(noteFile());
        Files.deleteIfExists(data);
    }
}
