package io.lakeport.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Shallow clones, as the Delta protocol allows them: a new table whose log names another's files by their full address. */
public final class Clones {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String FIRST_COMMIT = "_delta_log/00000000000000000000.json";

    private Clones() {}

    /** @param through the folder by which the clone's log reaches the files of the source's first version */
    public static void write(Path source, Path through, Path clone) throws IOException {
        StringBuilder log = new StringBuilder();
        for (String line : Files.readAllLines(source.resolve(FIRST_COMMIT))) {
            JsonNode action = JSON.readTree(line);
            if (action.get("add") instanceof ObjectNode add) {
                add.put(
                        "path",
                        through.resolve(add.get("path").asText()).toUri().toString());
            } else if (action.get("metaData") instanceof ObjectNode metadata) {
                metadata.put("id", UUID.randomUUID().toString());
            }
            log.append(action).append('\n');
        }
        Files.createDirectories(clone.resolve("_delta_log"));
        Files.writeString(clone.resolve(FIRST_COMMIT), log);
    }
}
