package io.lakeport.delta.type;

import java.util.List;
import java.util.OptionalInt;

/**
 * A column, or a field of a struct.
 *
 * @param physicalName its name in statistics, partition values and data files
 * @param id the Parquet field id, present only where data files are matched by id
 * @param declaredLength the n of a declared {@code varchar(n)} or {@code char(n)}
 * @param isPadded whether it is a {@code char(n)}, whose shorter values get spaces when they are read
 */
public record Field(
        String name,
        DeltaType type,
        boolean nullable,
        String physicalName,
        OptionalInt id,
        OptionalInt declaredLength,
        boolean isPadded) {

    /** A nullable column that is stored under its own name. */
    public static Field of(String name, DeltaType type) {
        return new Field(name, type, true, name, OptionalInt.empty(), OptionalInt.empty(), false);
    }

    /** Whether one of the fields reads everything from a data file that this one does. */
    public boolean isAmong(List<Field> fields) {
        return fields.stream()
                .anyMatch(other -> other.physicalName.equals(physicalName)
                        && other.id.equals(id)
                        && hasNoMoreParts(type, other.type));
    }

    private static boolean hasNoMoreParts(DeltaType type, DeltaType other) {
        if (type instanceof DeltaType.Struct ours && other instanceof DeltaType.Struct theirs) {
            return ours.fields().stream().allMatch(field -> field.isAmong(theirs.fields()));
        } else if (type instanceof DeltaType.Array ours && other instanceof DeltaType.Array theirs) {
            return hasNoMoreParts(ours.element(), theirs.element());
        } else if (type instanceof DeltaType.Mapping ours && other instanceof DeltaType.Mapping theirs) {
            return hasNoMoreParts(ours.key(), theirs.key()) && hasNoMoreParts(ours.value(), theirs.value());
        }
        return type.equals(other) || (!type.isNested() && !other.isNested());
    }

    /** The number of characters to which values are padded with spaces. */
    public int paddedLength() {
        return isPadded ? declaredLength.orElse(0) : 0;
    }
}
