package io.lakeport.delta.action;

import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.delta.type.TextValue;
import io.lakeport.storage.LakehouseException.Kind;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table (Delta protocol, Add File).
 *
 * @param path decoded; relative to the table, or absolute
 * @param partitionValues by physical name; a null value is left out
 */
public record DataFile(
        String path,
        long size,
        long modificationTime,
        Map<String, String> partitionValues,
        FileStatistics statistics,
        @Nullable DeletionVector deletionVector) {

    /** The folder's name for NULL, which early versions of delta-rs logged too. To Spark it is a valid string. */
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

    /** A logical file: the same path with another deletion vector is another one. */
    public record Key(String path, String deletionVectorId) {
        public static Key of(String path, @Nullable DeletionVector vector) {
            return new Key(path, vector == null ? "" : vector.uniqueId());
        }
    }

    public Key key() {
        return Key.of(path, deletionVector);
    }

    public long deletedRows() {
        return deletionVector == null ? 0 : deletionVector.cardinality();
    }

    /** The rows that still count, if the log tells. */
    public OptionalLong rowCount() {
        long stored = statistics.rowCount();
        return stored == FileStatistics.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(stored - deletedRows());
    }

    /** The value of a partition column, in the classes of {@link TextValue#parse}. */
    public @Nullable Object partitionValue(Field column) {
        String text = partitionValues.get(column.physicalName());
        if (text == null) {
            // Spark matches these names in any letter case.
            text = partitionValues.entrySet().stream()
                    .filter(entry -> entry.getKey().equalsIgnoreCase(column.physicalName()))
                    .map(Map.Entry::getValue)
                    .findAny()
                    .orElse(null);
        }
        if (text == null || (text.equals(HIVE_NULL) && column.type() != Primitive.STRING)) {
            return null;
        }
        try {
            int missing = column.paddedLength() - text.codePointCount(0, text.length());
            return TextValue.parse(missing > 0 ? text + " ".repeat(missing) : text, column.type());
        } catch (IllegalArgumentException invalid) {
            throw Kind.BAD_PARTITION_VALUE.because(
                    "the partition value of the file " + path + " does not fit the type of column '" + column.name()
                            + "'",
                    invalid);
        }
    }
}
