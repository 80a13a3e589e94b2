package io.lakeport.catalog.state;

/** @param function as typed, such as {@code email()} */
public record Mask(Securable table, ColumnKey column, String function) implements Entity {
    @Override
    public String key() {
        return Entity.key(table.key(), column.name(), column.physicalName());
    }
}
