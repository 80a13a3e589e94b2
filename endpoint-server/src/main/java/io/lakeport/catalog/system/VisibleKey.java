package io.lakeport.catalog.system;

import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A declared key whose tables the caller sees, with its columns as they are now.
 *
 * @param target the key that a foreign key refers to
 */
public record VisibleKey(
        Constraint declared,
        SchemaObject object,
        SchemaObject table,
        List<ObjectColumn> columns,
        Optional<VisibleKey> target,
        List<ObjectColumn> targetColumns) {

    /** One of a key's columns, counted from 1. */
    public record Part(VisibleKey key, int ordinal) {
        public ObjectColumn column() {
            return key.columns.get(ordinal - 1);
        }

        public ObjectColumn targetColumn() {
            return key.targetColumns.get(ordinal - 1);
        }
    }

    public String name() {
        return declared.name();
    }

    public boolean isPrimary() {
        return declared.kind() == Constraint.Kind.PRIMARY_KEY;
    }

    public boolean isForeign() {
        return target.isPresent();
    }

    public VisibleKey referenced() {
        return target.orElseThrow();
    }

    public List<Part> parts() {
        return IntStream.rangeClosed(1, columns.size())
                .mapToObj(ordinal -> new Part(this, ordinal))
                .toList();
    }

    public static List<Part> parts(List<VisibleKey> keys) {
        return keys.stream().flatMap(key -> key.parts().stream()).toList();
    }
}
