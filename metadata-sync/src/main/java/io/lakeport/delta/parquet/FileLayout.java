package io.lakeport.delta.parquet;

import io.lakeport.delta.parquet.StoredType.Group;
import io.lakeport.delta.parquet.StoredType.ListOf;
import io.lakeport.delta.parquet.StoredType.MapOf;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.VariantLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * What a data file's footer says about reading it. Files with equal layouts can be read alike.
 *
 * @param parquetSchema tells apart what the columns do not, such as widths of integers
 * @param julianDates whether dates and 64-bit timestamps are in the hybrid Julian calendar of Spark 2
 * @param julianInt96 the same for INT96 timestamps
 * @param writerZone the time zone in which Julian timestamps were counted
 */
public record FileLayout(
        Group columns, String parquetSchema, boolean julianDates, boolean julianInt96, String writerZone) {
    private static final String SPARK = "org.apache.spark.";
    private static final ParquetReadOptions SCHEMA_ONLY = ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
            .build();

    public static FileLayout read(ParquetSource file) {
        try (SeekableInputStream bytes = file.newStream()) {
            FileMetaData footer =
                    ParquetFileReader.readFooter(file, SCHEMA_ONLY, bytes).getFileMetaData();
            Map<String, String> keys = footer.getKeyValueMetaData();
            String spark = keys.getOrDefault(SPARK + "version", "");
            return new FileLayout(
                    group(footer.getSchema()),
                    footer.getSchema().toString(),
                    spark.matches("[0-2]\\..*") || keys.containsKey(SPARK + "legacyDateTime"),
                    spark.matches("([0-2]|3\\.0)\\..*") || keys.containsKey(SPARK + "legacyINT96"),
                    keys.getOrDefault(SPARK + "timeZone", "UTC"));
        } catch (IOException | RuntimeException malformed) {
            throw LakehouseException.within(malformed)
                    .orElseGet(() -> Kind.CORRUPT_DATA.because(
                            "the data file " + file + " is damaged or is not Parquet", malformed));
        }
    }

    private static Group group(GroupType group) {
        List<Member> members = group.getFields().stream()
                .map(field -> new Member(
                        field.getName(),
                        field.getId() == null
                                ? OptionalInt.empty()
                                : OptionalInt.of(field.getId().intValue()),
                        field(field)))
                .toList();
        return new Group(members, group.getLogicalTypeAnnotation() instanceof VariantLogicalTypeAnnotation);
    }

    private static StoredType field(Type field) {
        return field.isRepetition(Type.Repetition.REPEATED) ? new ListOf(value(field)) : value(field);
    }

    /** Parquet format, Logical Types: Nested Types, with its rules for older files. */
    private static StoredType value(Type type) {
        if (type.isPrimitive()) {
            return scalar(type.asPrimitiveType());
        }
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (meaning instanceof MapLogicalTypeAnnotation || meaning instanceof MapKeyValueTypeAnnotation) {
            GroupType entry = type.asGroupType().getType(0).asGroupType();
            return new MapOf(field(entry.getType(0)), field(entry.getType(1)));
        }
        if (meaning instanceof ListLogicalTypeAnnotation) {
            Type repeated = type.asGroupType().getType(0);
            boolean isElement = repeated.isPrimitive()
                    || repeated.asGroupType().getFieldCount() > 1
                    || repeated.getName().equals("array")
                    || repeated.getName().equals(type.getName() + "_tuple");
            return new ListOf(
                    isElement ? value(repeated) : field(repeated.asGroupType().getType(0)));
        }
        return group(type.asGroupType());
    }

    private static StoredType scalar(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return new StoredType.Scalar(new DeltaType.Decimal(decimal.getPrecision(), decimal.getScale()));
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation time) {
            return new StoredType.Scalar(time.isAdjustedToUTC() ? Primitive.TIMESTAMP : Primitive.TIMESTAMP_NTZ);
        }
        return switch (type.getPrimitiveTypeName()) {
            case INT96 -> new StoredType.Int96();
            case BOOLEAN -> new StoredType.Scalar(Primitive.BOOLEAN);
            case INT32 ->
                new StoredType.Scalar(
                        meaning instanceof DateLogicalTypeAnnotation ? Primitive.DATE : Primitive.INTEGER);
            case INT64 -> new StoredType.Scalar(Primitive.LONG);
            case FLOAT -> new StoredType.Scalar(Primitive.FLOAT);
            case DOUBLE -> new StoredType.Scalar(Primitive.DOUBLE);
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                new StoredType.Scalar(meaning == null ? Primitive.BINARY : Primitive.STRING);
        };
    }
}
