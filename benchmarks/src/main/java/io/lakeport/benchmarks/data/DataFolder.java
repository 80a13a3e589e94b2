package io.lakeport.benchmarks.data;

import io.lakeport.storage.FolderTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Keeps the cases' data between runs. */
public record DataFolder(Path root) {
    public interface Maker {
        void fill(Path folder) throws IOException;
    }

    /** The folder of this name, which is made whole or not at all. */
    public Path get(String name, Maker maker) throws IOException {
        Path folder = root.resolve(name);
        if (!Files.exists(folder)) {
            Path draft = root.resolve(name + ".draft");
            delete(draft);
            maker.fill(Files.createDirectories(draft));
            Files.move(draft, folder);
        }
        return folder;
    }

    /** A copy to commit to, until the next call. Its files are hard links, as no commit changes one. */
    public Path scratchCopy(Path lakehouse) throws IOException {
        Path copy = root.resolve("scratch");
        delete(copy);
        try (Stream<Path> paths = Files.walk(lakehouse)) {
            for (Path path : paths.toList()) {
                Path twin = copy.resolve(lakehouse.relativize(path));
                if (Files.isDirectory(path)) {
                    Files.createDirectories(twin);
                } else {
                    Files.createLink(twin, path);
                }
            }
        }
        return copy;
    }

    /** The path in a query. */
    public static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            FolderTree.delete(folder);
        }
    }
}
