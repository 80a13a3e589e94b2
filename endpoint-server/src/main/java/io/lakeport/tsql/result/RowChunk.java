package io.lakeport.tsql.result;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run of rows, by column. It is valid only during the call that it is passed to. */
public record RowChunk(int size, List<ColumnVector> columns) {
    /** The bytes of all its strings and binary values. */
    public long length() {
        return lengths().mapToLong(IntSummaryStatistics::getSum).sum();
    }

    /** No row's strings and binary values have more bytes than this. */
    public long longestRow() {
        return lengths().mapToLong(column -> Math.max(0, column.getMax())).sum();
    }

    private Stream<IntSummaryStatistics> lengths() {
        return columns.stream().filter(ColumnVector::hasLengths).map(column -> {
            IntSummaryStatistics lengths = new IntSummaryStatistics();
            for (int row = 0; row < size; row++) {
                lengths.accept(column.lengthAt(row));
            }
            return lengths;
        });
    }

    /** One row, as values of the columns' types. */
    public List<Value> row(int row, List<TsqlType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> new Value(types.get(i), columns.get(i).valueAt(row)))
                .toList();
    }
}
