package io.lakeport.delta.parquet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * The parts of a footer that decide how its file is read.
 *
 * @param splitColumns the top-level columns with fixed-length values in the encoding BYTE_STREAM_SPLIT
 * @param lzoColumns those that are compressed with LZO
 * @param julianDates whether dates and 64-bit timestamps are in the hybrid Julian calendar of Spark 2
 * @param julianInt96 the same for INT96 timestamps
 * @param writerZone the time zone in which Julian timestamps were counted
 */
record FileForm(
        List<SchemaElement> schema,
        Set<String> splitColumns,
        Set<String> lzoColumns,
        boolean julianDates,
        boolean julianInt96,
        String writerZone) {
    private static final String SPARK = "org.apache.spark.";

    static FileForm of(FileMetaData footer) {
        for (SchemaElement element : footer.getSchema()) {
            // An annotation that is newer than this reader leaves the physical type.
            if (element.isSetLogicalType() && !element.getLogicalType().isSet()) {
                element.unsetLogicalType();
            }
        }
        Set<String> split = new HashSet<>();
        Set<String> lzo = new HashSet<>();
        for (RowGroup group : footer.getRow_groups()) {
            for (ColumnChunk chunk : group.getColumns()) {
                ColumnMetaData column = chunk.getMeta_data();
                if (column.getType() == Type.FIXED_LEN_BYTE_ARRAY
                        && column.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT)) {
                    split.add(column.getPath_in_schema().get(0));
                }
                if (column.getCodec() == CompressionCodec.LZO) {
                    lzo.add(column.getPath_in_schema().get(0));
                }
            }
        }
        Map<String, String> keys = new HashMap<>();
        if (footer.isSetKey_value_metadata()) {
            footer.getKey_value_metadata()
                    .forEach(pair -> keys.put(pair.getKey(), Objects.toString(pair.getValue(), "")));
        }
        String spark = keys.getOrDefault(SPARK + "version", "");
        return new FileForm(
                footer.getSchema(),
                split,
                lzo,
                Stream.of("0.", "1.", "2.").anyMatch(spark::startsWith) || keys.containsKey(SPARK + "legacyDateTime"),
                Stream.of("0.", "1.", "2.", "3.0.").anyMatch(spark::startsWith)
                        || keys.containsKey(SPARK + "legacyINT96"),
                keys.getOrDefault(SPARK + "timeZone", "UTC"));
    }
}
