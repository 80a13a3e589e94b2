package io.lakeport.delta.parquet;

import io.lakeport.delta.action.FileStatistics;
import io.lakeport.delta.action.FileStatistics.Measure;
import io.lakeport.delta.action.FileStatistics.Slot;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Compares the statistics in a file's log entry with those of the row groups in its footer. */
final class FooterStatistics {
    private FooterStatistics() {}

    /** The null counts, and the extremes of integers, decimals and dates, on which the two agree. */
    static Set<Slot> confirmed(FileStatistics logged, FileLayout layout, List<RowGroup> groups) {
        Map<String, List<ColumnMetaData>> chunks = new HashMap<>();
        for (RowGroup group : groups) {
            for (ColumnChunk chunk : group.getColumns()) {
                List<String> path = chunk.getMeta_data().getPath_in_schema();
                if (path.size() == 1) {
                    chunks.computeIfAbsent(path.get(0), name -> new ArrayList<>())
                            .add(chunk.getMeta_data());
                }
            }
        }
        Set<Slot> confirmed = new HashSet<>();
        for (Member column : layout.columns().members()) {
            for (Measure measure : List.of(Measure.NULL_COUNT, Measure.MIN, Measure.MAX)) {
                String claim = logged.get(measure, column.name());
                if (claim != null
                        && agrees(claim, measure, column.type(), chunks.getOrDefault(column.name(), List.of()))) {
                    confirmed.add(new Slot(measure, column.name()));
                }
            }
        }
        return confirmed;
    }

    private static boolean agrees(String claim, Measure measure, StoredType stored, List<ColumnMetaData> chunks) {
        if (chunks.isEmpty() || !chunks.stream().allMatch(ColumnMetaData::isSetStatistics)) {
            return false;
        } else if (measure == Measure.NULL_COUNT) {
            long nulls = 0;
            for (ColumnMetaData chunk : chunks) {
                if (!chunk.getStatistics().isSetNull_count()) {
                    return false;
                }
                nulls += chunk.getStatistics().getNull_count();
            }
            return claim.equals(Long.toString(nulls));
        }
        try {
            BigDecimal unscaled = stored instanceof StoredType.Scalar scalar ? unscaled(claim, scalar.type()) : null;
            BigInteger extreme = unscaled == null ? null : extreme(chunks, measure == Measure.MAX);
            return extreme != null && new BigDecimal(extreme).compareTo(unscaled) == 0;
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException unreadable) {
            return false;
        }
    }

    /** The number that Parquet stores for a logged value. */
    private static @Nullable BigDecimal unscaled(String claim, DeltaType type) {
        if (type instanceof Decimal decimal) {
            return new BigDecimal(claim).scaleByPowerOfTen(decimal.scale());
        } else if (type == Primitive.DATE) {
            return BigDecimal.valueOf(LocalDate.parse(claim).toEpochDay());
        }
        return type == Primitive.INTEGER || type == Primitive.LONG ? new BigDecimal(claim) : null;
    }

    private static @Nullable BigInteger extreme(List<ColumnMetaData> chunks, boolean upper) {
        BigInteger best = null;
        for (ColumnMetaData chunk : chunks) {
            if (chunk.getStatistics().getNull_count() < chunk.getNum_values()) {
                BigInteger value = extreme(chunk.getStatistics(), chunk.getType(), upper);
                if (value == null) {
                    return null;
                }
                best = best == null ? value : upper ? best.max(value) : best.min(value);
            }
        }
        return best;
    }

    private static @Nullable BigInteger extreme(Statistics statistics, Type physical, boolean upper) {
        byte[] bytes = upper ? statistics.getMax_value() : statistics.getMin_value();
        if (physical != Type.INT32 && physical != Type.INT64) {
            return bytes == null ? null : new BigInteger(bytes);
        }
        // The deprecated fields are in the right order only for integers.
        bytes = bytes != null ? bytes : upper ? statistics.getMax() : statistics.getMin();
        if (bytes == null || bytes.length != (physical == Type.INT32 ? Integer.BYTES : Long.BYTES)) {
            return null;
        }
        ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return BigInteger.valueOf(physical == Type.INT32 ? number.getInt() : number.getLong());
    }
}
