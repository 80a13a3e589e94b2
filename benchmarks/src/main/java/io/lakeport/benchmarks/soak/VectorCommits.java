package io.lakeport.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.benchmarks.data.VectorFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/** Publishes the commits of a staged table, with a deletion vector over the first rows of each file. */
final class VectorCommits {
    /** Rows to put first in each file. They would spoil every total. */
    static final String DELETED_ROWS =
            "SELECT -1 - id AS id, 1000000 + id AS batch, 'deleted' AS note FROM range(10) AS r(id)";

    private static final int DELETED_COUNT = 10;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path staged;
    private final Path table;
    private final Map<String, JsonNode> vectors = new HashMap<>();

    VectorCommits(Path staged, Path table) {
        this.staged = staged;
        this.table = table;
    }

    void publish(long version) throws IOException {
        String commit = String.format(Locale.ROOT, "_delta_log/%020d.json", version);
        Files.createDirectories(table.resolve("_delta_log"));
        List<String> lines = new ArrayList<>();
        for (String line : Files.readAllLines(staged.resolve(commit))) {
            JsonNode action = JSON.readTree(line);
            if (action.get("add") instanceof ObjectNode add) {
                hideFirstRows(add);
            } else if (action.get("remove") instanceof ObjectNode remove) {
                remove.set("deletionVector", vectors.remove(remove.path("path").asText()));
            }
            lines.add(action.has("protocol") ? VectorFile.PROTOCOL : action.toString());
        }
        Files.move(Files.write(table.resolve("_delta_log/.commit.tmp"), lines), table.resolve(commit));
    }

    private void hideFirstRows(ObjectNode add) throws IOException {
        String name = add.path("path").asText();
        Path file = Files.move(staged.resolve(name), table.resolve(name));
        JsonNode vector = VectorFile.write(file, RoaringBitmap.bitmapOfRange(0, DELETED_COUNT));
        vectors.put(name, vector);
        ObjectNode statistics = (ObjectNode) JSON.readTree(add.path("stats").asText());
        add.put("stats", statistics.put("tightBounds", false).toString()).set("deletionVector", vector);
    }
}
