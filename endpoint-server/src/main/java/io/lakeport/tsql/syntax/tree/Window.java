package io.lakeport.tsql.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code OVER}.
 *
 * @param base the entry of the {@code WINDOW} clause that this one adds to
 */
public record Window(
        @Nullable String base,
        List<Expression> partitionBy,
        List<SortKey> orderBy,
        @Nullable Frame frame) implements Node {
    /** {@code ROWS} or else {@code RANGE}. A frame written with one bound ends at the current row. */
    public record Frame(boolean rows, Bound start, Bound end) implements Node {}

    /** The offset counts for {@code PRECEDING} and {@code FOLLOWING} alone. */
    public record Bound(BoundKind kind, long offset) implements Node {
        public boolean hasOffset() {
            return kind == BoundKind.PRECEDING || kind == BoundKind.FOLLOWING;
        }
    }

    public enum BoundKind {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }
}
