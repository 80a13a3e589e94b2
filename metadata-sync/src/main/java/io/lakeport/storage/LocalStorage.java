package io.lakeport.storage;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Local disks and mounts. */
public final class LocalStorage implements Storage {
    // A copy can keep size and modification time and get the same inode; it cannot keep the change time.
    private static final String ATTRIBUTES =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
                    ? "unix:isDirectory,size,lastModifiedTime,ctime,ino"
                    : "basic:isDirectory,size,lastModifiedTime,creationTime";

    @Override
    public List<Entry> list(Location folder, String from, Predicate<String> wanted) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path(folder))) {
            for (Path child : children) {
                String name = child.getFileName().toString();
                if (name.compareTo(from) >= 0 && wanted.test(name)) {
                    typeOf(child).ifPresent(type -> entries.add(new Entry(name, type)));
                }
            }
        } catch (NoSuchFileException | NotDirectoryException absent) {
            return List.of();
        } catch (DirectoryIteratorException failure) {
            throw failure.getCause();
        }
        return entries;
    }

    private static Optional<Entry.Type> typeOf(Path path) throws IOException {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (found.isSymbolicLink()) {
                return Optional.of(Entry.Type.LINK);
            }
            return Optional.of(found.isDirectory() ? Entry.Type.FOLDER : Entry.Type.FILE);
        } catch (NoSuchFileException deletedMeanwhile) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Status> status(Location location) throws IOException {
        Path path = path(location);
        Map<String, Object> found;
        try {
            found = Files.readAttributes(path, ATTRIBUTES);
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (FileSystemException failure) {
            // Nothing lies inside a file, but Java has no exception of its own for that.
            if (path.getParent() != null && Files.isRegularFile(path.getParent())) {
                return Optional.empty();
            }
            throw failure;
        }
        long size = (Long) Objects.requireNonNull(found.get("size"));
        FileTime modified = (FileTime) Objects.requireNonNull(found.get("lastModifiedTime"));
        FileTime changed = (FileTime) Objects.requireNonNull(found.getOrDefault("ctime", found.get("creationTime")));
        String tag = found.get("ino") + "/" + changed.to(TimeUnit.NANOSECONDS);
        return Optional.of(new Status(Boolean.TRUE.equals(found.get("isDirectory")), size, modified.toInstant(), tag));
    }

    @Override
    public boolean isFolder(Location location) throws IOException {
        return status(location).filter(Status::folder).isPresent();
    }

    @Override
    public SeekableByteChannel open(Location file) throws IOException {
        return Files.newByteChannel(path(file));
    }

    @Override
    public Location real(Location location) throws IOException {
        return Location.of(path(location).toRealPath());
    }

    @Override
    public LocalFiles fetch(List<LoggedFile> files, Set<String> columns, Demand demand) {
        return new LocalFiles(
                files.stream().map(file -> file.location().toString()).toList(), () -> {});
    }

    private static Path path(Location location) throws IOException {
        if (!location.isLocal()) {
            throw new IOException("only local folders and mounts can be read");
        }
        try {
            return Path.of(location.toString());
        } catch (InvalidPathException invalid) {
            throw new IOException(invalid.getReason(), invalid);
        }
    }
}
