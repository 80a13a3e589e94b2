package io.lakeport.catalog.state;

/**
 * A column that was denied or masked after its table had lost it, for the sake of earlier versions. Any other protected
 * column that is missing may be there under a new name, and closes the table.
 */
public record DroppedColumn(Securable table, ColumnKey column) implements Entity {
    @Override
    public String key() {
        return Entity.key(table.key(), column.name(), column.physicalName());
    }
}
