package io.lakeport.session.cursor;

import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;

/** A result that a driver fetches block by block. */
public final class ServerCursor {
    /** Drivers expect this after a cursor's own columns. It tells whether a row still exists, which here each does. */
    private static final Column ROW_STATUS = new Column("ROWSTAT", TsqlType.INT, false);

    private final CursorRows stored;
    private final CursorKind kind;
    private Block block = Block.BEFORE_FIRST;

    ServerCursor(CursorRows stored, CursorKind kind) {
        this.stored = stored;
        this.kind = kind;
    }

    public static List<Column> withRowStatus(List<Column> columns) {
        List<Column> all = new ArrayList<>(columns);
        all.add(ROW_STATUS);
        return all;
    }

    public long size() {
        return stored.size();
    }

    public Block block() {
        return block;
    }

    /** Whether the driver asked for it to close by itself, and the time has come. */
    public boolean isSpent(long lastCount) {
        return kind.closesAtEnd() && block.length() < lastCount;
    }

    public void move(Fetch fetch, long row, long count) {
        block = block.moved(fetch, row, count, size());
    }

    /** The rows of the present block, each with its status. */
    public Relation rows() {
        RelNode range = stored.range(block.start(), block.length(), RelFieldCollation.Direction.ASCENDING);
        List<Expr> values = Plans.columns(range);
        values.set(stored.columns().size(), Expr.constant(TsqlType.INT, 1L));
        return new Relation(Plans.project(range, values), withRowStatus(stored.columns()));
    }

    void close() {
        stored.close();
    }
}
