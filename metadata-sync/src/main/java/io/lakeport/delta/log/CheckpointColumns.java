package io.lakeport.delta.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroReadSupport;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.api.InitContext;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Has parquet-avro read only some columns of a checkpoint. */
final class CheckpointColumns extends AvroReadSupport<GenericRecord> {
    static final Map<String, Set<String>> OF_SNAPSHOT = Map.of(
            "add",
            Set.of("path", "partitionValues", "size", "modificationTime", "stats", "deletionVector"),
            "metaData",
            Set.of(
                    "id",
                    "name",
                    "description",
                    "format",
                    "schemaString",
                    "partitionColumns",
                    "configuration",
                    "createdTime"),
            "protocol",
            Set.of("minReaderVersion", "minWriterVersion", "readerFeatures", "writerFeatures"),
            "sidecar",
            Set.of("path"));
    private static final Set<String> OTHER_ACTIONS =
            Set.of("txn", "remove", "metaData", "protocol", "domainMetadata", "checkpointMetadata");
    private static final Map<String, String> AVRO_OPTIONS =
            Map.of("parquet.avro.add-list-element-records", "false", READ_INT96_AS_FIXED, "true");

    private final Map<String, Set<String>> fieldsByAction;
    private StructStatistics structStatistics = new StructStatistics(List.of());

    CheckpointColumns(Map<String, Set<String>> fieldsByAction) {
        super(GenericData.get());
        this.fieldsByAction = fieldsByAction;
    }

    StructStatistics structStatistics() {
        return structStatistics;
    }

    @Override
    public ReadContext init(InitContext context) {
        MessageType file = context.getFileSchema();
        if (file.containsField("add") && file.getType("add").asGroupType().containsField(StructStatistics.COLUMN)) {
            structStatistics = new StructStatistics(
                    file.getType("add", StructStatistics.COLUMN).asGroupType().getFields());
        }
        return new ReadContext(project(file, UnaryOperator.identity()));
    }

    @Override
    public RecordMaterializer<GenericRecord> prepareForRead(
            ParquetConfiguration configuration, Map<String, String> footer, MessageType file, ReadContext context) {
        // Avro matches by position, so it may be shown other names than the file's, which it would refuse.
        MessageType shown = project(file, StructStatistics::withAvroNames);
        return super.prepareForRead(
                new PlainParquetConfiguration(AVRO_OPTIONS), Map.of(), shown, new ReadContext(shown, Map.of()));
    }

    private MessageType project(MessageType file, UnaryOperator<GroupType> statistics) {
        List<Type> actions = new ArrayList<>();
        for (Type action : file.getFields()) {
            Set<String> wanted = fieldsByAction.get(action.getName());
            if (wanted != null) {
                List<Type> fields = new ArrayList<>(action.asGroupType().getFields());
                fields.removeIf(field -> !wanted.contains(field.getName()));
                if (wanted.contains("stats")) {
                    structStatistics.projection().map(statistics).ifPresent(fields::add);
                }
                actions.add(action.asGroupType().withNewFields(fields));
            }
        }
        if (actions.isEmpty()) {
            // A part may hold nothing that matters here, but Parquet needs a column to read.
            actions.add(file.getFields().stream()
                    .filter(action -> OTHER_ACTIONS.contains(action.getName()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("the file holds no Delta actions")));
        }
        return new MessageType("checkpoint", actions);
    }
}
