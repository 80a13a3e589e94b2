package io.lakeport.catalog.state.store;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Makes files and folders that only their owner can read. */
final class PrivateFiles {
    private PrivateFiles() {}

    static Path file(Path file) throws IOException {
        if (!Files.exists(file) && hasPosixRights()) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        return file;
    }

    /** A new name in the state folder's {@code backups}. */
    static Path backup(Path stateFolder, String occasion, String extension) throws IOException {
        Path folder = Files.createDirectories(stateFolder).resolve("backups");
        if (hasPosixRights()) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        return Files.createDirectories(folder)
                .resolve("state-" + occasion + "-" + System.currentTimeMillis() + extension);
    }

    private static boolean hasPosixRights() {
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    }
}
