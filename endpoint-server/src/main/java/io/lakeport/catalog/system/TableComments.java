package io.lakeport.catalog.system;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.delta.Snapshot;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Delta's comments, which show as the extended property {@code MS_Description} wherever none is stored. */
public final class TableComments {
    public static final String PROPERTY = "MS_Description";

    private static final ObjectMapper JSON = new ObjectMapper();

    private TableComments() {}

    /** That of the table, then one for each column. Most are empty. */
    public static List<String> of(Snapshot snapshot) {
        List<String> comments =
                new ArrayList<>(List.of(Objects.toString(snapshot.metadata().description(), "")));
        try {
            for (JsonNode field :
                    JSON.readTree(snapshot.metadata().schemaString()).path("fields")) {
                comments.add(field.at("/metadata/comment").asText(""));
            }
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        return comments;
    }
}
