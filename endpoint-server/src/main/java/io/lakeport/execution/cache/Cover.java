package io.lakeport.execution.cache;

import io.lakeport.delta.action.DataFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Pieces that together stand for some of a scan's files, each file once, and the files that none stands for. Files are
 * told apart as objects: a version keeps those of the one before, and whatever is added again is another.
 */
public record Cover<T extends FileSetResult>(List<T> pieces, List<DataFile> rest) {
    /** Takes the largest pieces first, and returns them in that order. */
    public static <T extends FileSetResult> Cover<T> of(List<DataFile> files, List<T> candidates) {
        if (candidates.isEmpty()) {
            return new Cover<>(List.of(), files);
        }
        Set<DataFile> open = setOf(files);
        List<T> chosen = new ArrayList<>();
        for (T piece : candidates.stream()
                .sorted(Comparator.comparingLong(one -> -bytes(one.files())))
                .toList()) {
            if (open.containsAll(piece.files())) {
                piece.files().forEach(open::remove);
                chosen.add(piece);
            }
        }
        return new Cover<>(
                chosen,
                open.isEmpty()
                        ? List.of()
                        : files.stream().filter(open::contains).toList());
    }

    public static Set<DataFile> setOf(List<DataFile> files) {
        Set<DataFile> set = Collections.newSetFromMap(new IdentityHashMap<>(files.size()));
        set.addAll(files);
        return set;
    }

    public static long bytes(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::size).sum();
    }

    /** Exact where the log counts them. */
    public static long rows(List<DataFile> files) {
        return files.stream().mapToLong(Cover::rows).sum();
    }

    public static long rows(DataFile file) {
        return file.rowCount().orElse(file.size() / 20);
    }
}
