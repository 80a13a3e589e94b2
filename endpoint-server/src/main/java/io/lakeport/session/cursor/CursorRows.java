package io.lakeport.session.cursor;

import io.lakeport.bind.scope.Relation;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelNode;

/** A cursor's rows. They wait in the engine's scratch store, which keeps their order and spills them to disk. */
public final class CursorRows implements AutoCloseable {
    private final ScratchStore store;
    private final List<Column> columns;
    private final MemoryContext memory;
    private final String storage;
    private final long size;

    /** Runs the query to its end. */
    public CursorRows(
            ScratchStore store, Relation result, ToLongFunction<ScratchStore.Write> writer, MemoryContext session) {
        this.store = store;
        columns = result.columns();
        storage = store.create(result.types());
        memory = session.child();
        try {
            memory.add(ScratchStore.BYTES_PER_TABLE + Sizes.of(columns));
            size = writer.applyAsLong(ScratchStore.Write.insert(storage, result.plan()));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public List<Column> columns() {
        return columns;
    }

    public long size() {
        return size;
    }

    long bytesPerRow() {
        return store.sizeOf(storage) / Math.max(1, size);
    }

    /**
     * A plan for a run of rows, in their order or against it. Each row ends with one more column, a {@code bigint}.
     *
     * @param start from 1
     */
    RelNode range(long start, long count, Direction direction) {
        int width = columns.size();
        List<TsqlType> types =
                new ArrayList<>(columns.stream().map(Column::type).toList());
        types.add(TsqlType.BIGINT);
        RelNode stored = new Plans().leaf(new RowSource.Scratch(storage, width), types);
        Expr inRange = Expr.sql(
                TsqlType.BIT,
                "({0} >= {1} AND {0} < {2})",
                Plans.columns(stored).get(width),
                Expr.constant(TsqlType.BIGINT, start - 1),
                Expr.constant(TsqlType.BIGINT, start - 1 + count));
        return Plans.sort(
                Plans.filter(stored, inRange),
                List.of(new RelFieldCollation(width, direction)),
                0,
                OptionalLong.empty());
    }

    @Override
    public void close() {
        memory.close();
        store.drop(storage);
    }
}
