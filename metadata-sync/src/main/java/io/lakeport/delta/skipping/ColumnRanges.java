package io.lakeport.delta.skipping;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.FileStatistics;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One column's range in each file of a block. */
final class ColumnRanges<T> {
    /** In place of a file's position: all files together. */
    static final int WHOLE = -1;

    private final ValueRange<T> whole;
    private final Field column;
    private final Domain<T> domain;
    private final List<ValueRange<T>> ranges = new ArrayList<>();

    ColumnRanges(Field column, Domain<T> domain, boolean partition, List<DataFile> files) {
        this.column = column;
        this.domain = domain;
        Map<Map<String, String>, ValueRange<T>> partitions = new HashMap<>();
        for (DataFile file : files) {
            ranges.add(
                    partition
                            ? partitions.computeIfAbsent(file.partitionValues(), values -> ofPartition(file))
                            : ofStatistics(file.statistics()));
        }
        whole = ranges.stream().reduce((one, other) -> one.union(other, domain)).orElseThrow();
    }

    ValueRange<T> at(int file) {
        return file == WHOLE ? whole : ranges.get(file);
    }

    private ValueRange<T> ofPartition(DataFile file) {
        Object value = file.partitionValue(column);
        return value == null
                ? new ValueRange<>(null, null, true, false)
                : new ValueRange<>(domain.boundOf(value, false), domain.boundOf(value, true), false, true);
    }

    /**
     * A count of no nulls is never believed: delta-rs logs it where a footer has no count, and a file that lacks the
     * column reads as all null. Statistics that contradict themselves count as none.
     */
    private ValueRange<T> ofStatistics(FileStatistics statistics) {
        // Deleting rows can leave the count stale, but "all" stays true.
        String nulls = column.type().isNested() ? null : statistics.get(Measure.NULL_COUNT, column.physicalName());
        boolean allNull = statistics.rowCount() > 0
                && Long.toString(statistics.rowCount()).equals(nulls);
        T min = bound(statistics, Measure.MIN);
        T max = bound(statistics, Measure.MAX);
        boolean contradictory =
                allNull ? min != null || max != null : min != null && max != null && domain.compare(min, max) > 0;
        return contradictory ? new ValueRange<>(null, null, true, true) : new ValueRange<>(min, max, true, !allNull);
    }

    private @Nullable T bound(FileStatistics statistics, Measure measure) {
        String logged = statistics.get(measure, column.physicalName());
        try {
            return logged == null ? null : domain.bound(logged, measure == Measure.MAX);
        } catch (IllegalArgumentException | ArithmeticException unreadable) {
            return null;
        }
    }
}
