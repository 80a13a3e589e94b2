package io.lakeport.delta.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.FileStatistics;
import io.lakeport.delta.action.LoggedPath;
import io.lakeport.delta.log.Actions.FileAction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/** Reads one Parquet file of a checkpoint: a whole one, a part, or a sidecar. */
final class CheckpointReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final ActionDecoder decoder;
    private final CheckpointColumns columns;
    private final Map<Map<?, ?>, Map<String, String>> partitions = new HashMap<>();

    CheckpointReader(ActionDecoder decoder, CheckpointColumns columns) {
        this.decoder = decoder;
        this.columns = columns;
    }

    void read(InputFile file, Actions into) throws IOException {
        ParquetReader.Builder<GenericRecord> builder =
                new ParquetReader.Builder<>(file, new PlainParquetConfiguration()) {
                    @Override
                    protected ReadSupport<GenericRecord> getReadSupport() {
                        return columns;
                    }
                };
        try (ParquetReader<GenericRecord> rows =
                builder.usePageChecksumVerification(true).build()) {
            for (GenericRecord row = rows.read(); row != null; row = rows.read()) {
                if (field(row, "add") instanceof GenericRecord add) {
                    into.files.add(new FileAction(dataFile(add), true, false));
                } else {
                    decoder.decode(json(row), into);
                }
            }
        }
    }

    /** Nearly every row is an add, so these skip the detour through JSON. */
    private DataFile dataFile(GenericRecord add) {
        return new DataFile(
                LoggedPath.decode(text(Objects.requireNonNull(field(add, "path")))),
                field(add, "size") instanceof Number size ? size.longValue() : 0,
                field(add, "modificationTime") instanceof Number time ? time.longValue() : 0,
                field(add, "partitionValues") instanceof Map<?, ?> values
                        ? partitions.computeIfAbsent(values, this::partition)
                        : Map.of(),
                statistics(add),
                ActionDecoder.deletionVector(json(field(add, "deletionVector"))));
    }

    private Map<String, String> partition(Map<?, ?> stored) {
        Map<String, String> values = new HashMap<>();
        stored.forEach((name, value) -> values.put(text(name), value == null ? "" : text(value)));
        return decoder.partition(values);
    }

    private FileStatistics statistics(GenericRecord add) {
        Object json = field(add, "stats");
        if (json != null) {
            return decoder.statistics().parse(text(json));
        }
        return field(add, StructStatistics.COLUMN) instanceof GenericRecord struct
                ? columns.structStatistics().pack(struct, decoder.statistics())
                : FileStatistics.NONE;
    }

    private static @Nullable Object field(GenericRecord record, String name) {
        Schema.Field field = record.getSchema().getField(name);
        return field == null ? null : record.get(field.pos());
    }

    private static String text(Object value) {
        return value instanceof ByteBuffer bytes
                ? StandardCharsets.UTF_8.decode(bytes).toString()
                : value.toString();
    }

    private static JsonNode json(@Nullable Object value) {
        if (value instanceof GenericRecord record) {
            ObjectNode object = NODES.objectNode();
            record.getSchema().getFields().forEach(field -> object.set(field.name(), json(record.get(field.pos()))));
            return object;
        }
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = NODES.objectNode();
            map.forEach((key, entry) -> object.set(text(key), json(entry)));
            return object;
        }
        if (value instanceof Collection<?> list) {
            ArrayNode array = NODES.arrayNode();
            list.forEach(element -> array.add(json(element)));
            return array;
        }
        if (value instanceof Number number) {
            return NODES.numberNode(number.longValue());
        }
        return value == null ? NODES.nullNode() : NODES.textNode(text(value));
    }
}
