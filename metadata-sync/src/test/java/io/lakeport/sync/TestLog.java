package io.lakeport.sync;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.storage.FolderTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** Writes a table's log by hand. Its data files are empty, and its checkpoints are Delta Kernel's. */
final class TestLog {
    static final Engine KERNEL = DefaultEngine.create(new Configuration());
    private static final ObjectMapper JSON = new ObjectMapper();

    final Path folder;
    long version = -1;

    TestLog(Path folder) {
        this.folder = folder;
    }

    /** A table of one column, with one commit for each file. */
    static TestLog create(Path folder, String... files) throws IOException {
        TestLog log = new TestLog(folder);
        log.commit(protocol(), metadata(List.of("id long"), List.of(), Map.of()), log.add(files[0]));
        for (int i = 1; i < files.length; i++) {
            log.commit(log.add(files[i]));
        }
        return log;
    }

    static Map<String, ?> protocol(String... features) {
        return Map.of(
                "protocol",
                Map.of(
                        "minReaderVersion",
                        3,
                        "minWriterVersion",
                        7,
                        "readerFeatures",
                        features,
                        "writerFeatures",
                        features));
    }

    /** Each column is a name and a type. */
    static Map<String, ?> metadata(List<String> columns, List<String> partitions, Map<String, String> properties) {
        List<?> fields = columns.stream()
                .map(column -> column.split(" "))
                .map(column -> Map.of("name", column[0], "type", column[1], "nullable", true, "metadata", Map.of()))
                .toList();
        return Map.of(
                "metaData",
                Map.of(
                        "id",
                        "the same for every table",
                        "format",
                        Map.of("provider", "parquet", "options", Map.of()),
                        "schemaString",
                        json(Map.of("type", "struct", "fields", fields)),
                        "partitionColumns",
                        partitions,
                        "configuration",
                        properties));
    }

    static Map<String, Object> file(String path, Map<String, ?> more) {
        Map<String, Object> file = new HashMap<>(Map.of(
                "path", path, "size", 1, "modificationTime", 1, "dataChange", true, "partitionValues", Map.of()));
        file.putAll(more);
        return file;
    }

    Map<String, ?> add(String path) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(folder.resolve(path), "");
        return Map.of("add", file(path, Map.of()));
    }

    static Map<String, ?> remove(String path) {
        return Map.of("remove", file(path, Map.of()));
    }

    void commit(Map<?, ?>... actions) throws IOException {
        Path pending = Files.createDirectories(folder.resolve("_delta_log")).resolve("." + UUID.randomUUID());
        Files.writeString(pending, Arrays.stream(actions).map(TestLog::json).collect(Collectors.joining("\n")));
        Files.move(pending, logFile(++version, "json"), StandardCopyOption.ATOMIC_MOVE);
    }

    Path checkpoint() throws IOException {
        Table.forPath(KERNEL, folder.toString()).checkpoint(KERNEL, version);
        return logFile(version, "checkpoint.parquet");
    }

    Path logFile(long ofVersion, String suffix) {
        return folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.%s", ofVersion, suffix));
    }

    void drop() throws IOException {
        FolderTree.delete(folder);
    }

    static List<String> paths(Snapshot snapshot) {
        return snapshot.files().stream().map(DataFile::path).sorted().toList();
    }

    static String json(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
