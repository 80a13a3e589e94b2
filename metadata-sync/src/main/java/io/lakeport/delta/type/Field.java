package io.lakeport.delta.type;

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

    /** The number of characters to which values are padded with spaces. */
    public int paddedLength() {
        return isPadded ? declaredLength.orElse(0) : 0;
    }
}
