package io.lakeport.tsql.result;

import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Rows that are kept on the heap. They count against the memory context in which this was made. */
public final class HeldRows implements Consumer<RowChunk> {
    private final MemoryContext memory = MemoryContext.current();
    private final List<TsqlType> types;
    private final List<List<Value>> rows = new ArrayList<>();

    public HeldRows(List<TsqlType> types) {
        this.types = types;
    }

    public List<List<Value>> rows() {
        return rows;
    }

    @Override
    public void accept(RowChunk chunk) {
        for (int row = 0; row < chunk.size(); row++) {
            add(chunk.row(row, types));
        }
    }

    public void add(List<Value> row) {
        memory.add(Sizes.of(row));
        rows.add(row);
    }
}
