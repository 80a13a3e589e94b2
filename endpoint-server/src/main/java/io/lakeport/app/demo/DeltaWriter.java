package io.lakeport.app.demo;

import static io.lakeport.app.demo.DuckParquetWriter.identifier;
import static io.lakeport.app.demo.DuckParquetWriter.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Writes plain Delta tables from DuckDB queries, for the demo, tests and benchmarks. The server never uses it. Each
 * call is one commit, and a query with other columns than the table's replaces the schema.
 */
public record DeltaWriter(DuckParquetWriter parquet, Path folder, List<String> partitionColumns) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public DeltaWriter(DuckParquetWriter parquet, Path folder) {
        this(parquet, folder, List.of());
    }

    public DeltaWriter partitionedBy(String... columns) {
        return new DeltaWriter(parquet, folder, List.of(columns));
    }

    /** Adds the query's rows, creating the table if need be, and returns the new version. */
    public long append(String query) {
        return appendEach(List.of(query));
    }

    /** Adds the rows of queries that have the same columns, each in files of its own, in one commit. */
    public long appendEach(List<String> queries) {
        return commit(queries, false, write("Append"));
    }

    /** Replaces all rows with the query's, and returns the new version. */
    public long overwrite(String query) {
        return commit(List.of(query), true, write("Overwrite"));
    }

    /** As {@link #overwrite}, but the history shows someone's {@code UPDATE}. */
    public long update(String query, String predicate, String user) {
        ObjectNode info = JSON.createObjectNode().put("operation", "UPDATE").put("userName", user);
        info.putObject("operationParameters").put("predicate", predicate);
        return commit(List.of(query), true, info);
    }

    boolean hasVersion(long version) {
        return Files.exists(commitFile(version));
    }

    private static ObjectNode write(String mode) {
        ObjectNode info = JSON.createObjectNode().put("operation", "WRITE");
        info.putObject("operationParameters").put("mode", mode);
        return info;
    }

    /** What the log says so far. */
    private static final class History {
        final Set<String> files = new LinkedHashSet<>();
        String id = UUID.randomUUID().toString();
        String schema = "";
        long nextVersion;
    }

    private long commit(List<String> queries, boolean overwrite, ObjectNode info) {
        try {
            Files.createDirectories(folder);
            History history = history();
            Map<String, String> columns = parquet.columns(queries.get(0));
            List<JsonNode> actions = new ArrayList<>();
            action(actions, "commitInfo")
                    .put("timestamp", System.currentTimeMillis())
                    .put("engineInfo", "Lakeport sample writer")
                    .setAll(info);
            String schema = DeltaTypes.struct(columns).toString();
            if (!schema.equals(history.schema)) {
                define(actions, history.id, schema);
            }
            for (String file : overwrite ? history.files : Set.<String>of()) {
                action(actions, "remove")
                        .put("path", file)
                        .put("deletionTimestamp", System.currentTimeMillis())
                        .put("dataChange", true);
            }
            for (String query : queries) {
                if (partitionColumns.isEmpty()) {
                    addFile(actions, query, JSON.createObjectNode());
                } else {
                    addPartitions(actions, query, columns);
                }
            }
            Path draft =
                    Files.createDirectories(folder.resolve("_delta_log")).resolve("." + UUID.randomUUID() + ".tmp");
            Files.writeString(
                    draft, actions.stream().map(action -> action + "\n").collect(joining()));
            Files.move(draft, commitFile(history.nextVersion));
            return history.nextVersion;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void define(List<JsonNode> actions, String id, String schema) {
        boolean localTimestamps = schema.contains("\"timestamp_ntz\"");
        ObjectNode protocol = action(actions, "protocol")
                .put("minReaderVersion", localTimestamps ? 3 : 1)
                .put("minWriterVersion", localTimestamps ? 7 : 2);
        if (localTimestamps) {
            protocol.putArray("readerFeatures").add("timestampNtz");
            protocol.putArray("writerFeatures").add("timestampNtz");
        }
        ObjectNode metadata = action(actions, "metaData")
                .put("id", id)
                .put("schemaString", schema)
                .put("createdTime", System.currentTimeMillis());
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.putObject("configuration");
        metadata.set("partitionColumns", JSON.valueToTree(partitionColumns));
    }

    private void addPartitions(List<JsonNode> actions, String query, Map<String, String> columns) throws IOException {
        List<String> keys = partitionColumns.stream()
                .map(name -> DuckParquetWriter.text(identifier(name), requireNonNull(columns.get(name), name)))
                .toList();
        String names =
                partitionColumns.stream().map(DuckParquetWriter::identifier).collect(joining(", "));
        parquet.run("CREATE OR REPLACE TEMP TABLE staged AS " + query);
        for (List<String> values :
                parquet.run("SELECT DISTINCT " + String.join(", ", keys) + " FROM staged ORDER BY ALL")) {
            ObjectNode partition = JSON.createObjectNode();
            List<String> conditions = new ArrayList<>();
            for (int i = 0; i < keys.size(); i++) {
                partition.put(partitionColumns.get(i), values.get(i));
                conditions.add(keys.get(i) + " IS NOT DISTINCT FROM " + literal(values.get(i)));
            }
            addFile(
                    actions,
                    "SELECT * EXCLUDE (" + names + ") FROM staged WHERE " + String.join(" AND ", conditions),
                    partition);
        }
        parquet.run("DROP TABLE staged");
    }

    private void addFile(List<JsonNode> actions, String query, ObjectNode partition) throws IOException {
        String name = "part-" + UUID.randomUUID() + ".snappy.parquet";
        ObjectNode statistics = parquet.write(query, folder.resolve(name));
        action(actions, "add")
                .put("path", name)
                .put("size", Files.size(folder.resolve(name)))
                .put("modificationTime", System.currentTimeMillis())
                .put("dataChange", true)
                .put("stats", statistics.toString())
                .set("partitionValues", partition);
    }

    private History history() throws IOException {
        History history = new History();
        for (; Files.exists(commitFile(history.nextVersion)); history.nextVersion++) {
            for (String line : Files.readAllLines(commitFile(history.nextVersion))) {
                JsonNode action = JSON.readTree(line);
                if (action.has("add")) {
                    history.files.add(action.at("/add/path").asText());
                } else if (action.has("remove")) {
                    history.files.remove(action.at("/remove/path").asText());
                } else if (action.has("metaData")) {
                    history.id = action.at("/metaData/id").asText();
                    history.schema = action.at("/metaData/schemaString").asText();
                }
            }
        }
        return history;
    }

    private Path commitFile(long version) {
        return folder.resolve("_delta_log").resolve(String.format(Locale.ROOT, "%020d.json", version));
    }

    private static ObjectNode action(List<JsonNode> actions, String kind) {
        ObjectNode line = JSON.createObjectNode();
        actions.add(line);
        return line.putObject(kind);
    }
}
