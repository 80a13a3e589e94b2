package io.lakeport.lakehouse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.testing.VectorFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.roaringbitmap.RoaringBitmap;

/** Makes a random history: appends, overwrites, deleted rows, restored files, and new, renamed and widened columns. */
final class RandomTable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, String> VALUES = Map.of(
            "integer", "(h % 2001)::INT - 1000",
            "long", "(h >> 1)::BIGINT",
            "decimal(9,2)", "((h % 100000)::INT * 0.01)::DECIMAL(9, 2)",
            "double", "(h % 1000)::DOUBLE / 7",
            "string", "['a', 'A ', 'é/😀', 'x=y%20'][1 + (h % 4)::INT]",
            "date", "DATE '2024-02-27' + (h % 4)::INT",
            "timestamp", "TIMESTAMPTZ '2024-03-01 00:00:00Z' + to_microseconds((h % 100000000000)::BIGINT)",
            "boolean", "h % 2 = 0");
    private static final List<String> TYPES = VALUES.keySet().stream().sorted().toList();

    private final Random random;
    private final Path folder;
    private final DeltaWriter staging;
    private final boolean mapped;
    private final List<Column> columns = new ArrayList<>();
    private final List<Column> partitions = new ArrayList<>();
    private final List<ObjectNode> live = new ArrayList<>();
    private final List<ObjectNode> removed = new ArrayList<>();
    private final List<String> pending = new ArrayList<>();
    private int mostRows = 12;
    private int names;
    private int version = -1;

    private static final class Column {
        final int id;
        final String physicalName;
        String name;
        String type;

        Column(int id, String type) {
            this.id = id;
            this.type = type;
            physicalName = "c" + id;
            name = physicalName;
        }
    }

    /** @param staging writes the data files, which then move into the table */
    RandomTable(long seed, Path folder, DeltaWriter staging) throws IOException {
        random = new Random(seed);
        mapped = seed % 2 == 0;
        this.folder = Files.createDirectories(folder.resolve("_delta_log")).getParent();
        TYPES.forEach(type -> columns.add(new Column(++names, type)));
        for (String type : List.of("string", "date", "boolean")) {
            if (random.nextInt(3) == 0) {
                partitions.add(columns.get(TYPES.indexOf(type)));
            }
        }
        this.staging = staging.partitionedBy(
                partitions.stream().map(column -> column.physicalName).toArray(String[]::new));
        List<String> features = List.of("deletionVectors", "columnMapping", "typeWidening");
        log(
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
        define();
    }

    RandomTable appendingUpTo(int rows) {
        mostRows = rows;
        return this;
    }

    /** The present names of the columns of these Delta types. */
    List<String> columnsOf(String... types) {
        return columns.stream()
                .filter(column -> List.of(types).contains(column.type))
                .map(column -> column.name)
                .toList();
    }

    /** Commits that many appends at once. */
    void grow(int appends) throws IOException {
        for (int i = 0; i < appends; i++) {
            append();
        }
        publish();
    }

    /** Returns the new version. */
    int commit() throws IOException {
        switch (live.isEmpty() ? 0 : random.nextInt(10)) {
            case 1 -> remove();
            case 2 -> {
                while (!live.isEmpty()) {
                    remove();
                }
                append();
            }
            case 3, 4, 5 -> deleteRows(remove().deepCopy());
            case 6, 7 -> changeSchema();
            case 8 -> restore();
            default -> append();
        }
        return publish();
    }

    private int publish() throws IOException {
        Path draft = Files.write(folder.resolve("draft"), pending);
        pending.clear();
        Files.move(draft, folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", ++version)));
        return version;
    }

    private void append() throws IOException {
        StringJoiner values = new StringJoiner(", ");
        for (Column column : columns) {
            String value = "CASE WHEN h % 7 > 0 THEN " + VALUES.get(column.type) + " END";
            values.add(value.replaceAll("\\bh\\b", "hash(i, " + random.nextInt(1000) + ")") + " AS "
                    + column.physicalName);
        }
        long staged =
                staging.append("SELECT " + values + " FROM range(" + (1 + random.nextInt(mostRows)) + ") AS r(i)");
        Path commit = staging.folder().resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", staged));
        for (String line : Files.readAllLines(commit)) {
            if (JSON.readTree(line).get("add") instanceof ObjectNode file) {
                String name = file.get("path").asText();
                Files.move(staging.folder().resolve(name), folder.resolve(name));
                add(file);
            }
        }
    }

    private void deleteRows(ObjectNode file) throws IOException {
        int stored = JSON.readTree(file.get("stats").asText()).get("numRecords").asInt();
        RoaringBitmap rows = RoaringBitmap.bitmapOf(random.ints(2, 0, stored).toArray());
        file.set("deletionVector", VectorFile.write(folder.resolve("vector-" + ++names), rows));
        add(file);
    }

    private void changeSchema() throws IOException {
        Column column = columns.get(random.nextInt(columns.size()));
        if (mapped && !partitions.contains(column) && random.nextBoolean()) {
            columns.remove(column);
        } else if (mapped) {
            column.name = "renamed" + ++names;
        }
        columns.stream().filter(narrow -> narrow.type.equals("integer")).forEach(narrow -> narrow.type = "long");
        columns.add(new Column(++names, TYPES.get(random.nextInt(TYPES.size()))));
        define();
        append();
    }

    private void restore() throws IOException {
        for (ObjectNode old : removed) {
            if (live.stream().noneMatch(file -> file.get("path").equals(old.get("path")))) {
                add(old);
                return;
            }
        }
        append();
    }

    private void add(ObjectNode file) {
        live.add(file);
        log("add", file);
    }

    private ObjectNode remove() {
        ObjectNode file = live.remove(random.nextInt(live.size()));
        removed.add(file);
        log("remove", file);
        return file;
    }

    private void define() {
        ObjectNode schema = JSON.createObjectNode().put("type", "struct");
        ArrayNode fields = schema.putArray("fields");
        for (Column column : columns) {
            ObjectNode notes = fields.addObject()
                    .put("name", column.name)
                    .put("type", column.type)
                    .put("nullable", true)
                    .putObject("metadata");
            if (mapped) {
                notes.put("delta.columnMapping.id", column.id)
                        .put("delta.columnMapping.physicalName", column.physicalName);
            }
        }
        ObjectNode metadata = JSON.createObjectNode().put("id", "random").put("schemaString", schema.toString());
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.putObject("configuration").put("delta.columnMapping.mode", mapped ? "name" : "none");
        ArrayNode partitionNames = metadata.putArray("partitionColumns");
        partitions.forEach(column -> partitionNames.add(column.name));
        log("metaData", metadata);
    }

    private void log(String action, Object content) {
        JsonNode line = JSON.valueToTree(Map.of(action, content));
        pending.add(line.toString());
    }
}
