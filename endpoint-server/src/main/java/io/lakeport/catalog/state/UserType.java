package io.lakeport.catalog.state;

import java.util.Map;

/**
 * An alias type or a table type. It never changes, so whatever uses it keeps a copy.
 *
 * @param definition what follows its name in {@code CREATE TYPE}, as typed
 * @param uses the alias types of its columns, by their names as typed
 */
public record UserType(
        int id, String database, String schema, String name, String definition, Map<String, UserType> uses)
        implements Entity {
    @Override
    public String key() {
        return Module.key(database, schema, name);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
