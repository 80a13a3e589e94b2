package io.lakeport.plan;

import java.util.List;
import java.util.Optional;

/**
 * An aggregate or window function with its modifiers.
 *
 * @param descending the direction of each key that orders its rows; those keys are its last arguments
 */
public record AggregateFunction(AggregateKind kind, boolean distinct, boolean ignoresNulls, List<Boolean> descending) {
    public static AggregateFunction of(AggregateKind kind) {
        return new AggregateFunction(kind, false, false, List.of());
    }

    public AggregateFunction withDistinct(boolean isDistinct) {
        return new AggregateFunction(kind, isDistinct, ignoresNulls, descending);
    }

    public AggregateFunction withIgnoreNulls(boolean ignores) {
        return new AggregateFunction(kind, distinct, ignores, descending);
    }

    public AggregateFunction withOrder(List<Boolean> directions) {
        return new AggregateFunction(kind, distinct, ignoresNulls, directions);
    }

    /** Whether it is of that kind, and has no modifier. */
    public boolean is(AggregateKind plain) {
        return equals(of(plain));
    }

    /** The function that combines this one's results over parts of the rows, if there is one. */
    public Optional<AggregateFunction> merge() {
        return is(kind) ? kind.merge().map(AggregateFunction::of) : Optional.empty();
    }

    /** Whether the result depends only on which values occur, and not on how often. */
    public boolean ignoresRepeats() {
        return distinct || kind.ignoresRepeats();
    }
}
