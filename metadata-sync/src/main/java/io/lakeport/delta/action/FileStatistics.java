package io.lakeport.delta.action;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the log says of a data file's top-level columns (Delta protocol, Per-file Statistics). Values stay text, as the
 * writer gave them, because a column's type can widen later. A table has many files, so all values of one share a
 * string, and files with the same columns share their names.
 */
public final class FileStatistics {
    public static final long UNKNOWN = -1;
    public static final FileStatistics NONE = new FileStatistics(UNKNOWN, Map.of(), "");

    public enum Measure {
        MIN,
        MAX,
        NULL_COUNT;

        public static final Map<String, Measure> BY_LOGGED_NAME =
                Map.of("minValues", MIN, "maxValues", MAX, "nullCount", NULL_COUNT);
    }

    public record Slot(Measure measure, String column) {}

    private final long rowCount;
    private final Map<Slot, Integer> positions;
    /** Each value follows one character that holds its length. */
    private final String values;

    FileStatistics(long rowCount, Map<Slot, Integer> positions, String values) {
        this.rowCount = rowCount;
        this.positions = positions;
        this.values = values;
    }

    /** The rows stored in the file, deleted ones too, or {@link #UNKNOWN}. */
    public long rowCount() {
        return rowCount;
    }

    public @Nullable String get(Measure measure, String physicalName) {
        Integer position = positions.get(new Slot(measure, physicalName));
        if (position == null) {
            return null;
        }
        int start = 0;
        for (int skipped = 0; skipped < position; skipped++) {
            start += 1 + values.charAt(start);
        }
        return values.substring(start + 1, start + 1 + values.charAt(start));
    }
}
