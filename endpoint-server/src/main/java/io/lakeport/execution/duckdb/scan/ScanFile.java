package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.DeletionVector;
import io.lakeport.delta.type.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file to read.
 *
 * @param within if present, only the rows that this vector marks are read
 * @param extraValues columns besides the partition columns that have one value in the whole file
 */
record ScanFile(DataFile data, @Nullable DeletionVector within, Map<Field, Object> extraValues) {
    enum Rows {
        ALL,
        UNMARKED,
        MARKED
    }

    static ScanFile of(DataFile data) {
        return new ScanFile(data, null, Map.of());
    }

    Rows rows() {
        if (within != null) {
            return Rows.MARKED;
        }
        return data.deletionVector() == null ? Rows.ALL : Rows.UNMARKED;
    }

    @Nullable
    Object value(Field column) {
        Object extra = extraValues.get(column);
        return extra == null ? data.partitionValue(column) : extra;
    }
}
