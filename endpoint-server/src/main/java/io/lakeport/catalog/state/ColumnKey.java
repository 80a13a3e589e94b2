package io.lakeport.catalog.state;

/**
 * A column that a right, a filter or a mask names.
 *
 * @param physicalName Delta's name for it in the files, which a rename leaves alone
 */
public record ColumnKey(String name, String physicalName) {
    public static final ColumnKey NONE = new ColumnKey("", "");

    /** Whether both could be one column, before and after a rename or a rewrite. What is denied goes by this. */
    public boolean mayBe(ColumnKey other) {
        return physicalName.equals(other.physicalName) || name.equalsIgnoreCase(other.name);
    }
}
