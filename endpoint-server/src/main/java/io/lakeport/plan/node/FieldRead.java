package io.lakeport.plan.node;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import java.util.List;

/**
 * A field that a scan reads as a column of its own.
 *
 * @param path from the table's column down to the field. If the column is an array, the value is a list.
 * @param asText whether it is wanted as text, and not in its own type
 */
public record FieldRead(List<Field> path, boolean asText) {
    public DeltaType type() {
        return path.get(path.size() - 1).type();
    }

    public boolean isList() {
        return path.get(0).type() instanceof DeltaType.Array;
    }
}
