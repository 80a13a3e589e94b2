package io.lakeport.tsql.result;

import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link RowChunk}. The primitive getters spare the wire an object for each value; they are only for
 * rows that are not null.
 */
public interface ColumnVector {
    boolean isNull(int row);

    /** The value, in the class that its type's family names. */
    @Nullable
    Object valueAt(int row);

    /**
     * An integer; a bit as 0 or 1; money, or a decimal of at most 18 digits, unscaled; a date as days since 0001-01-01;
     * a time, or a date with a time and no offset, as 100-nanosecond ticks since midnight or 0001-01-01.
     */
    long longAt(int row);

    double doubleAt(int row);

    /** Binary data, or a string as UTF-8. */
    byte[] bytesAt(int row);

    /** Whether its values are strings or binary data, which can have any size. */
    boolean hasLengths();

    /** About how many bytes a value has, without reading it; 0 for a null. Only for a column that has lengths. */
    int lengthAt(int row);
}
