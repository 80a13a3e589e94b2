package io.lakeport.catalog.state;

import java.util.List;

/** A security policy: security predicates that are switched on and off together. */
public record Policy(
        int id,
        String database,
        String schema,
        String name,
        boolean enabled,
        boolean schemaBound,
        List<Filter> filters,
        long created)
        implements Entity {

    /**
     * @param function the id of an inline function, which returns a row for each row that may be seen
     * @param arguments the function's arguments as typed, with their parentheses, over the table's columns
     * @param columns the columns that those name
     */
    public record Filter(Securable table, int function, String arguments, List<ColumnKey> columns) {}

    @Override
    public String key() {
        return Module.key(database, schema, name);
    }

    public Policy with(boolean isEnabled, List<Filter> newFilters) {
        return new Policy(id, database, schema, name, isEnabled, schemaBound, List.copyOf(newFilters), created);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
