package io.lakeport.catalog.checks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.lakeport.plan.VariantText;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a run found, as they are stored: a line of JSON for the columns, and one for each row. */
public final class FoundRows {
    private static final int MOST_ROWS = 100_000;
    private static final int MOST_CHARACTERS = 8 << 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** @param total how many rows the run found, which may be more than were kept */
    public record Table(List<Column> columns, List<List<Value>> rows, long total) {}

    private final List<TsqlType> types;
    private final StringBuilder lines;
    private int count;
    private boolean isFull;

    public FoundRows(List<Column> columns) {
        types = columns.stream().map(Column::type).toList();
        ArrayNode heading = JSON.createArrayNode();
        Column.withDistinctNames(columns)
                .forEach(column -> heading.addArray().add(column.name()).add(encode(column.type())));
        lines = new StringBuilder(heading.toString());
    }

    /** Keeps the first rows, up to the limits. */
    public void add(RowChunk chunk) {
        for (int i = 0; i < chunk.size() && !isFull; i++) {
            int index = i;
            int room = MOST_CHARACTERS - lines.length();
            isFull = count == MOST_ROWS
                    || chunk.columns().stream()
                            .anyMatch(column -> column.hasLengths() && column.lengthAt(index) > room);
            if (!isFull) {
                ArrayNode row = JSON.createArrayNode();
                chunk.row(i, types).forEach(value -> row.add(encode(value.content())));
                String line = row.toString();
                isFull = line.length() >= room;
                if (!isFull) {
                    lines.append('\n').append(line);
                    count++;
                }
            }
        }
    }

    public int count() {
        return count;
    }

    public String stored() {
        return lines.toString();
    }

    static Table read(String stored, long total) {
        try (MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(JSON.createParser(stored))) {
            List<Column> columns = new ArrayList<>();
            lines.nextValue()
                    .forEach(column -> columns.add(new Column(column.get(0).asText(), type(column.get(1)), true)));
            HeldRows rows = new HeldRows(columns.stream().map(Column::type).toList());
            while (lines.hasNextValue()) {
                JsonNode row = lines.nextValue();
                rows.add(IntStream.range(0, columns.size())
                        .mapToObj(i -> value(columns.get(i).type(), row.get(i)))
                        .toList());
            }
            return new Table(columns, rows.rows(), total);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode encode(TsqlType type) {
        return JSON.createArrayNode()
                .add(type.kind().name())
                .add(type.length())
                .add(type.precision())
                .add(type.scale())
                .add(type.collation().name());
    }

    private static TsqlType type(JsonNode stored) {
        return new TsqlType(
                        TypeKind.valueOf(stored.get(0).asText()),
                        stored.get(1).asInt(),
                        stored.get(2).asInt(),
                        stored.get(3).asInt(),
                        Collation.BINARY,
                        Collation.Strength.DEFAULT)
                .collated(
                        Collations.find(stored.get(4).asText()).orElse(Collation.BINARY), Collation.Strength.IMPLICIT);
    }

    private static JsonNode encode(@Nullable Object content) {
        JsonNodeFactory nodes = JSON.getNodeFactory();
        if (content == null) {
            return nodes.nullNode();
        } else if (content instanceof Value variant) {
            return nodes.arrayNode().add(encode(variant.type())).add(encode(variant.content()));
        }
        return nodes.textNode(
                content instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : content.toString());
    }

    private static Value value(TsqlType type, JsonNode stored) {
        String text = stored.asText();
        return new Value(
                type,
                stored.isNull()
                        ? null
                        : switch (type.family()) {
                            case BYTES -> Base64.getDecoder().decode(text);
                            case VARIANT -> value(type(stored.get(0)), stored.get(1));
                            default -> VariantText.parse(type, text);
                        });
    }
}
