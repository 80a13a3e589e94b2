package io.lakeport.catalog.security;

import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Securable;
import io.lakeport.delta.Snapshot;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The columns that a table or view has now, against which stored {@link ColumnKey}s are read. */
public record ColumnSet(List<ColumnKey> keys) {
    public static ColumnSet of(Snapshot snapshot) {
        return new ColumnSet(snapshot.schema().stream()
                .map(field -> new ColumnKey(field.name(), field.physicalName()))
                .toList());
    }

    public static ColumnSet of(List<Column> columns) {
        return new ColumnSet(columns.stream()
                .map(column -> new ColumnKey(column.name(), column.name()))
                .toList());
    }

    public Optional<ColumnKey> named(String name) {
        List<ColumnKey> found = Names.match(name, keys, ColumnKey::name);
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    /** The one column that a key means: it follows a rename, and else goes by its name. */
    public OptionalInt positionOf(ColumnKey key) {
        OptionalInt renamed = IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).physicalName().equals(key.physicalName()))
                .findFirst();
        return renamed.isPresent()
                ? renamed
                : named(key.name())
                        .map(found -> OptionalInt.of(keys.indexOf(found)))
                        .orElse(OptionalInt.empty());
    }

    /** Whether a protection of the key covers the column. In doubt it covers both the renamed one and its successor. */
    public boolean covers(ColumnKey key, int position) {
        return keys.get(position).mayBe(key);
    }

    /** Whether the rights include the permission on one column. */
    public boolean permits(Rights rights, Permission permission, Securable on, int position) {
        return rights.hasOnColumn(
                permission, on, key -> positionOf(key).equals(OptionalInt.of(position)), key -> covers(key, position));
    }
}
