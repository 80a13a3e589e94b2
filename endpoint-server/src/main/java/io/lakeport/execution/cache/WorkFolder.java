package io.lakeport.execution.cache;

import io.lakeport.storage.FolderTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder of one running server's own, which only its owner can read. It goes when the server does, or at a later start. */
public final class WorkFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkFolder.class);
    private static final String PREFIX = "lakeport-work-";
    private static final String LOCK = "lock";

    /** Closing any channel to a file drops the process's lock on it, so these must not be tried. */
    private static final Set<Path> OWN = new HashSet<>();

    private final Path path;
    private final FileChannel lock;

    private WorkFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static WorkFolder in(Path parent) throws IOException {
        Path real = Files.createDirectories(parent).toRealPath();
        synchronized (OWN) {
            try (DirectoryStream<Path> earlier = Files.newDirectoryStream(real, PREFIX + "*")) {
                earlier.forEach(WorkFolder::deleteIfAbandoned);
            }
            Path path = Files.createTempDirectory(real, PREFIX);
            FileChannel lock =
                    FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            lock.lock();
            OWN.add(path);
            return new WorkFolder(path, lock);
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        lock.close();
        synchronized (OWN) {
            OWN.remove(path);
            deleteIfAbandoned(path);
        }
    }

    private static void deleteIfAbandoned(Path folder) {
        try {
            if (!OWN.contains(folder) && isUnlocked(folder)) {
                FolderTree.delete(folder);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("The folder {} could not be deleted: {}", folder, e.toString());
        }
    }

    private static boolean isUnlocked(Path folder) throws IOException {
        try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
            return lock.tryLock() != null;
        } catch (NoSuchFileException stillBeingMade) {
            return false;
        }
    }
}
