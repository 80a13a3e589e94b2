package io.lakeport.catalog.state;

/**
 * The type in which a Delta table's column is shown, in place of the one that follows from its log.
 *
 * @param type as T-SQL writes it, such as {@code varchar(20)}
 */
public record DeclaredType(Securable table, ColumnKey column, String type) implements Entity {
    public static final State.Index<Securable, DeclaredType> BY_TABLE =
            new State.Index<>(DeclaredType.class, DeclaredType::table);

    @Override
    public String key() {
        return Entity.key(table.key(), column.name(), column.physicalName());
    }
}
