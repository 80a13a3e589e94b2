package io.lakeport.session.cursor;

import io.lakeport.bind.Relation;
import io.lakeport.engine.Job;
import io.lakeport.engine.ScratchStore;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.result.Column;
import io.lakeport.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;

/**
 * A result that a driver fetches block by block. Its rows wait in the engine's scratch store, which keeps their order
 * and puts on disk what does not fit in memory.
 */
public final class ServerCursor {
    /** Drivers expect this after a cursor's own columns. It tells whether a row still exists, which here each does. */
    private static final Column ROW_STATUS = new Column("ROWSTAT", TsqlType.INT, false);

    private final ScratchStore store;
    private final String storage;
    private final List<Column> columns;
    private final CursorKind kind;
    private final long size;
    private Block block = Block.BEFORE_FIRST;

    /** Runs the query to its end. */
    ServerCursor(ScratchStore store, Relation result, CursorKind kind, Job job) {
        this.store = store;
        this.kind = kind;
        columns = result.columns();
        storage = store.create(result.types());
        try {
            size = store.write(ScratchStore.Write.insert(storage, result.plan()), null, job);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public static List<Column> withRowStatus(List<Column> columns) {
        List<Column> all = new ArrayList<>(columns);
        all.add(ROW_STATUS);
        return all;
    }

    public long size() {
        return size;
    }

    public Block block() {
        return block;
    }

    /** Whether the driver asked for it to close by itself, and the time has come. */
    public boolean isSpent(long lastCount) {
        return kind.closesAtEnd() && block.length() < lastCount;
    }

    public void move(Fetch fetch, long row, long count) {
        block = block.moved(fetch, row, count, size);
    }

    /** The rows of the present block, each with its status. */
    public Relation rows() {
        int width = columns.size();
        List<TsqlType> types =
                new ArrayList<>(columns.stream().map(Column::type).toList());
        types.add(TsqlType.BIGINT);
        RelNode stored = new Plans().leaf(new RowSource.Scratch(storage, width), types);
        List<Expr> values = Plans.columns(stored);
        Expr inBlock = Expr.sql(
                TsqlType.BIT,
                "({0} >= {1} AND {0} < {2})",
                values.get(width),
                Expr.constant(TsqlType.BIGINT, block.start() - 1),
                Expr.constant(TsqlType.BIGINT, block.start() - 1 + block.length()));
        RelNode ordered = Plans.sort(
                Plans.filter(stored, inBlock), List.of(new RelFieldCollation(width)), 0, OptionalLong.empty());
        values.set(width, Expr.constant(TsqlType.INT, 1L));
        return new Relation(Plans.project(ordered, values), withRowStatus(columns));
    }

    void close() {
        store.drop(storage);
    }
}
