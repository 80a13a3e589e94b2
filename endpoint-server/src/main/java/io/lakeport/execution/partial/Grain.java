package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The rows of a fact table that a query can tell apart, or that a rollup keeps apart.
 *
 * @param columns those of the fact table whose own values matter
 * @param dimensions for each join on a foreign key that is not among those, the dimension's columns that matter
 */
record Grain(ImmutableBitSet columns, Map<Dimension, ImmutableBitSet> dimensions) {
    static final Grain NONE = new Grain(ImmutableBitSet.of(), Map.of());

    /** The order of the dimensions is kept, as it is that of a rollup's columns. */
    Grain {
        Map<Dimension, ImmutableBitSet> needed = new LinkedHashMap<>(dimensions);
        needed.keySet().removeIf(dimension -> columns.get(dimension.column()));
        dimensions = Collections.unmodifiableMap(needed);
    }

    Grain and(Grain other) {
        Map<Dimension, ImmutableBitSet> both = new LinkedHashMap<>(dimensions);
        other.dimensions.forEach((dimension, attributes) -> both.merge(dimension, attributes, ImmutableBitSet::union));
        return new Grain(columns.union(other.columns), both);
    }

    boolean includes(Grain other) {
        return and(other).equals(this);
    }

    /** Each column and attribute as a grain of its own. */
    List<Grain> items() {
        List<Grain> items = new ArrayList<>();
        columns.forEach(column -> items.add(new Grain(ImmutableBitSet.of(column), Map.of())));
        dimensions.forEach((dimension, attributes) -> attributes.forEach(attribute ->
                items.add(new Grain(ImmutableBitSet.of(), Map.of(dimension, ImmutableBitSet.of(attribute))))));
        return items;
    }

    /** The fact table's columns that stand for their classes. */
    ImmutableBitSet foreignKeys() {
        return ImmutableBitSet.of(
                dimensions.keySet().stream().map(Dimension::column).toList());
    }

    /** With other versions of its dimensions. Empty if one has none. */
    Optional<Grain> at(Function<Snapshot, Optional<Snapshot>> version) {
        Map<Dimension, ImmutableBitSet> moved = new LinkedHashMap<>();
        for (Map.Entry<Dimension, ImmutableBitSet> join : dimensions.entrySet()) {
            Optional<Snapshot> table = version.apply(join.getKey().table());
            if (table.isEmpty()) {
                return Optional.empty();
            }
            moved.merge(join.getKey().at(table.get()), join.getValue(), ImmutableBitSet::union);
        }
        return Optional.of(new Grain(columns, moved));
    }
}
