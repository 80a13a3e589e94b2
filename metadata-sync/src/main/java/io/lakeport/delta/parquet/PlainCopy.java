package io.lakeport.delta.parquet;

import io.lakeport.storage.Demand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.BsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * Writes some columns of a file again, row for row, without the rare forms that DuckDB refuses or misreads: the
 * annotations BSON and INTERVAL, a logical type without its converted type, a map without values or with its old
 * annotation, and fixed-length values in the encoding BYTE_STREAM_SPLIT.
 */
public final class PlainCopy {
    private static final long ROW_GROUP_BYTES = 16 << 20;

    private PlainCopy() {}

    /** The copy has the named columns, in the file's order. */
    public static void write(ParquetSource file, FileLayout layout, Set<String> names, Path target, Demand demand)
            throws IOException {
        List<Type> columns = layout.schema().getFields().stream()
                .filter(column -> names.contains(column.getName()))
                .toList();
        MessageType stored = new MessageType("stored", columns);
        PlainParquetConfiguration configuration = new PlainParquetConfiguration();
        try (ParquetFileReader reader = ParquetFileReader.open(
                        file, ParquetReadOptions.builder(configuration).build());
                ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(target))
                        .withConf(configuration)
                        .withType(new MessageType("plain", plain(columns)))
                        .withStatisticsEnabled(false)
                        .withRowGroupSize(ROW_GROUP_BYTES)
                        .build()) {
            reader.setRequestedSchema(stored);
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                RecordReader<Group> rows = new ColumnIOFactory()
                        .getColumnIO(stored)
                        .getRecordReader(pages, new GroupRecordConverter(stored));
                for (long row = 0; row < pages.getRowCount(); row++) {
                    demand.throwIfCancelled();
                    writer.write(rows.read());
                }
                pages.close();
            }
        }
    }

    /** One rare form keeps DuckDB from opening the file, whichever columns it is asked for. */
    static boolean isPlain(MessageType schema, List<SchemaElement> elements) {
        return schema.getFields().stream().allMatch(PlainCopy::isPlain)
                && elements.stream().noneMatch(PlainCopy::lacksConvertedType);
    }

    private static boolean isPlain(Type type) {
        if (type.isPrimitive()) {
            return !isOpaque(type);
        }
        List<Type> fields = type.asGroupType().getFields();
        if (StoredTypes.isMap(type)) {
            fields = fields.get(0).asGroupType().getFields();
            if (fields.size() == 1 || type.getLogicalTypeAnnotation() instanceof MapKeyValueTypeAnnotation) {
                return false;
            }
        }
        return fields.stream().allMatch(PlainCopy::isPlain);
    }

    private static boolean lacksConvertedType(SchemaElement element) {
        LogicalType type = element.getLogicalType();
        return type != null
                && !element.isSetConverted_type()
                && (type.isSetDECIMAL()
                        || type.isSetDATE()
                        || type.isSetSTRING()
                        || type.isSetENUM()
                        || type.isSetJSON()
                        || type.isSetLIST()
                        || type.isSetMAP()
                        || (type.isSetINTEGER() && !type.getINTEGER().isIsSigned()));
    }

    private static boolean isOpaque(Type type) {
        return type.getLogicalTypeAnnotation() instanceof BsonLogicalTypeAnnotation
                || type.getLogicalTypeAnnotation() instanceof IntervalLogicalTypeAnnotation;
    }

    private static List<Type> plain(List<Type> fields) {
        return fields.stream().map(PlainCopy::plain).toList();
    }

    private static Type plain(Type type) {
        if (type.isPrimitive()) {
            return isOpaque(type) ? type.asPrimitiveType().withLogicalTypeAnnotation(null) : type;
        }
        GroupType group = type.asGroupType();
        if (!StoredTypes.isMap(group)) {
            return group.withNewFields(plain(group.getFields()));
        }
        List<Type> entry = plain(group.getType(0).asGroupType().getFields());
        return Types.buildGroup(group.getRepetition())
                .as(entry.size() == 1 ? LogicalTypeAnnotation.listType() : LogicalTypeAnnotation.mapType())
                .addField(new GroupType(Type.Repetition.REPEATED, "entry", entry))
                .named(group.getName());
    }
}
