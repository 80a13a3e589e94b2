package io.lakeport.session.cursor;

import io.lakeport.execution.QueryPipeline;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelNode;

/** Gives a cursor's rows one at a time. It keeps a few on the heap, as a query for each row would be slow. */
public final class ReadAhead implements AutoCloseable {
    private static final long MOST_ROWS = 2048;

    /** As the scratch store counts them. */
    private static final long BYTES_TO_READ = 128 << 10;

    /** Rows may be far larger than their average. */
    private static final long BYTES_TO_KEEP = 1 << 20;

    private final CursorRows source;
    private final QueryPipeline pipeline;
    private final MemoryContext memory;

    /** From the row at {@code first} on, forwards or backwards as {@code step} says. */
    private final List<List<Value>> rows = new ArrayList<>();

    private long first;
    private int step = 1;
    private long bytes;

    public ReadAhead(CursorRows source, QueryPipeline pipeline, MemoryContext session) {
        this.source = source;
        this.pipeline = pipeline;
        memory = session.child();
    }

    public CursorRows source() {
        return source;
    }

    /** @param position from 1 to the number of rows */
    public List<Value> row(long position, Cancellation cancellation) {
        long index = (position - first) * step;
        if (index >= 0 && index < rows.size()) {
            return rows.get((int) index);
        }
        read(position, position < first, cancellation);
        return rows.get(0);
    }

    private void read(long position, boolean backwards, Cancellation cancellation) {
        rows.clear();
        memory.add(-bytes);
        bytes = 0;
        first = position;
        step = backwards ? -1 : 1;
        long count = Math.min(MOST_ROWS, 1 + BYTES_TO_READ / source.bytesPerRow());
        RelNode plan = backwards
                ? source.range(position - count + 1, count, Direction.DESCENDING)
                : source.range(position, count, Direction.ASCENDING);
        List<TsqlType> types = source.columns().stream().map(Column::type).toList();
        pipeline.run(plan, cancellation, chunk -> {
            for (int row = 0; row < chunk.size() && bytes < BYTES_TO_KEEP; row++) {
                keep(chunk.row(row, types));
            }
        });
    }

    private void keep(List<Value> row) {
        long size = Sizes.of(row);
        memory.add(size);
        bytes += size;
        rows.add(row);
    }

    @Override
    public void close() {
        memory.close();
        source.close();
    }
}
